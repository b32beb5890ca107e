package responsebox

import (
	"os"
	"strings"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/serialline"
	"handeye/input/serialline/streamtest"
	"handeye/internal/ptytest"
)

const (
	padPress, padRelease = "k\x30\xFF\xFF\xFF\x7F", "k\x20\x04\x00\x00\x80"
	padLight             = "k\x72kkoo"
	trackerLight         = "oA\x001\x01\x00\x00\x00\x00"
)

func TestXIDEvents(t *testing.T) {
	for data, want := range map[string]string{
		padPress + padPress + padRelease:   "key_down button1; key_up button1",
		"k\x10\x00\x00\x00\x00":            "key_down button8",
		"k\x31\x00\x00\x00\x00":            "key_down port1_button1",
		"\x00k\x0C_x" + padLight:           "light_on",
		trackerLight + "oA\x000kkkk\x00":   "light_on; light_off",
		"oK\x021\x00\x00\x00\x00\x00_xid0": "key_down button2",
		padRelease + "oA\x002kkkk\x00":     "",
	} {
		inputtest.Expect(t, streamtest.Play(newXIDDecoder(input.Options{}), []byte(data)), want)
	}
	events := streamtest.Play(newXIDDecoder(input.Options{}), []byte(padPress+padRelease))
	if held := time.Duration(events[1].DeviceTime - events[0].DeviceTime); held != 5*time.Millisecond {
		t.Errorf("held for %v by the box's timer", held)
	}
}

const trackerSetUp = "_c1c10_d2_d3_d4e5iuA1iuK1"

// stimTracker answers a driver's set-up, hands over what it heard, and falls silent.
func stimTracker(t *testing.T) (*ptytest.Cable, <-chan string) {
	heard := make(chan string, 1)
	return ptytest.New(t, func(far *os.File) {
		answers := map[string]string{"_c1": "_xid3", "_d2": "S", "_d3": "1", "_d4": "2"}
		all := "   "
		defer func() { heard <- all[3:] }()
		for one := make([]byte, 1); len(all) < 3+len(trackerSetUp); {
			if _, err := far.Read(one); err != nil {
				return
			}
			all += string(one)
			_, _ = far.WriteString(answers[all[len(all)-3:]])
		}
	}), heard
}

func TestXIDIsDetectedAndSetUpAndItsSilenceNoticed(t *testing.T) {
	var (
		cable  *ptytest.Cable
		heard  <-chan string
		driver input.Driver
		info   input.Info
		err    error
	)
	// A stall of the machine makes an answer late.
	for try := range 10 {
		cable, heard = stimTracker(t)
		driver = NewXID(cable.Path, input.Buttons, input.Options{})
		began := time.Now()
		if info, err = driver.Open(); time.Since(began) < greetingLimit || try == 9 {
			break
		} else if err == nil {
			_ = driver.Close()
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = driver.Close() }()
	if got := <-heard; info.Name != "Cedrus StimTracker" || got != trackerSetUp {
		t.Errorf("sent %q to %+v", got, info)
	}
	cable.Send([]byte(trackerLight))
	if e := inputtest.Read(t, driver, 1)[0]; e.Kind != input.LightOn || e.Source != input.Photodiode {
		t.Errorf("got %+v", e)
	}
	driver.(input.Callable).Call()
	if err := inputtest.ReadUntilError(t, driver); !strings.Contains(err.Error(), "StimTracker on "+cable.Path+" has fallen silent") {
		t.Error(err)
	}
}

func TestAPortWithNoXIDIsRefused(t *testing.T) {
	t.Parallel()
	_, err := NewXID(ptytest.New(t, nil).Path, input.Buttons, input.Options{}).Open()
	if err == nil || !strings.Contains(err.Error(), "no device of that kind answers") {
		t.Error(err)
	}
}

func TestSingleBytes(t *testing.T) {
	custom := input.Options{Bytes: map[string][]int{"space": {200}, input.Light: {1, 0}}}
	for _, c := range []struct {
		role       string
		options    input.Options
		data, want string
	}{
		{input.Buttons, input.Options{}, "aAAH\r\nZa", "key_down button1; key_down button8; key_up button1"},
		{"", input.Options{}, "A\xC8", "key_down button1; key_down byte200; key_up byte200?"},
		{input.Photodiode, input.Options{}, "Cc", "light_on; light_off"},
		{input.Buttons, input.Options{Light: "button3"}, "AC", "key_down button1; light_on"},
		{input.Photodiode, custom, "A\xC8\xC8\x01\x00", "key_down space; key_up space?; key_down space; key_up space?; light_on; light_off"},
	} {
		inputtest.Expect(t, streamtest.Play(newBytesDecoder(c.role, c.options), []byte(c.data)), c.want)
	}
}

func TestSingleBytesThroughAPort(t *testing.T) {
	cable := ptytest.New(t, nil)
	driver := NewBytes(cable.Path, input.Buttons, input.Options{})
	inputtest.Open(t, driver)
	cable.Send([]byte("Bb"))
	inputtest.Expect(t, inputtest.Read(t, driver, 2), "key_down button2; key_up button2")
}

func FuzzXID(f *testing.F) {
	streamtest.Fuzz(f, func() serialline.Decoder { return newXIDDecoder(input.Options{}) }, []byte(padPress+trackerLight+"_xid0"))
}

func FuzzBytes(f *testing.F) {
	streamtest.Fuzz(f, func() serialline.Decoder { return newBytesDecoder(input.Buttons, input.Options{}) }, []byte("Aa\n"))
}

func steps() map[string]func() {
	return map[string]func(){
		"xid":   streamtest.Step(newXIDDecoder(input.Options{}), []byte(padPress+padRelease)),
		"bytes": streamtest.Step(newBytesDecoder(input.Buttons, input.Options{}), []byte("Aa")),
	}
}

func TestDecodingAllocatesNothing(t *testing.T) {
	for _, step := range steps() {
		inputtest.NoAllocation(t, step)
	}
}

func BenchmarkBoxes(b *testing.B) {
	for name, step := range steps() {
		b.Run(name, func(b *testing.B) { inputtest.Rate(b, 2, step) })
	}
}
