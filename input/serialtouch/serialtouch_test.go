package serialtouch

import (
	"bufio"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"handeye/input/inputtest"
	"handeye/input/serialline"
	"handeye/input/serialline/streamtest"
	"handeye/internal/ptytest"
)

// example is a format with a touching packet and a lift, both at one position.
type example struct {
	format      Format
	touch, lift []byte
	position    string
}

func examples() map[string]example {
	return map[string]example{
		"elo6":     {Elo6(), []byte{0xC1, 0x82, 0x7F, 0x3F, 0, 9}, []byte{0xC1, 0x82, 0x7F, 0x3F, 0, 0}, " 0 66 4095"},
		"elo4":     {Elo4(), []byte{0xC1, 0x82, 0x7F, 0x3F}, nil, " 0 66 4095"},
		"elo3":     {Elo3(), []byte{0x01, 0x81, 0x02}, []byte{0x81, 0x81, 0x02}, " 0 129 2"},
		"3m":       {MicroTouch(), []byte{0xC0, 0x01, 0x02, 0x0D, 0x00}, []byte{0x80, 0x01, 0x02, 0x0D, 0x00}, " 0 257 16370"},
		"egalax11": {EGalax(), []byte{0x81, 0x0F, 0x7F, 0x0A, 0x01}, []byte{0x80, 0x0F, 0x7F, 0x0A, 0x01}, " 0 16376 10248"},
		"egalax14": {EGalax(), []byte{0xC7, 0x7F, 0x7F, 0x00, 0x01, 0x40}, []byte{0xC6, 0x7F, 0x7F, 0x00, 0x01, 0x00}, " 0 16383 1"},
	}
}

func (x example) tapEvents() string {
	events := "down" + x.position + "; move" + x.position + "; up" + x.position
	if x.format.neverLifts {
		events += "?"
	}
	return events
}

func TestATapKeepsTheTimeOfItsFirstPacket(t *testing.T) {
	for name, x := range examples() {
		events := streamtest.Play(NewDecoder(x.format), x.touch, x.touch, x.lift)
		inputtest.Expect(t, events, x.tapEvents())
		if events[0].Time != 0 || events[1].Time.Sub(0) != time.Duration(len(x.touch))*time.Millisecond {
			t.Errorf("%s: got %+v", name, events)
		}
	}
}

func TestATornPacketCostsOnlyItself(t *testing.T) {
	for _, x := range examples() {
		inputtest.Expect(t, streamtest.Play(NewDecoder(x.format), x.touch, x.touch[:2], x.touch[:1], x.touch, x.lift), x.tapEvents())
	}
}

func TestNoiseInventsNoTouchAndDoesNotDeafen(t *testing.T) {
	noise := make([]byte, 1<<20) // 18 minutes of it at 9600 baud
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, x := range examples() {
		reads := append(slices.Collect(slices.Chunk(noise, 64)), nil, x.touch, x.touch, x.lift)
		inputtest.Expect(t, streamtest.Play(NewDecoder(x.format), reads...), x.tapEvents())
	}
}

func TestAStrayByteInventsNoTouch(t *testing.T) {
	for _, x := range examples() {
		for b := range 256 {
			inputtest.Expect(t, streamtest.Play(NewDecoder(x.format), []byte{byte(b)}, nil), "")
		}
	}
}

func TestSinglePointsAndLostLifts(t *testing.T) {
	here, there := []byte{1, 10, 10}, []byte{1, 200, 200}
	inputtest.Expect(t, streamtest.Play(NewDecoder(Elo3()), here, nil, here, nil, there, nil),
		"down 0 10 10; move 0 10 10; up 0 10 10?; down 0 200 200")
}

func TestMicroTouchIsSetUpAndReadThroughAPort(t *testing.T) {
	commands := make(chan string, 3)
	cable := ptytest.New(t, func(far *os.File) {
		for lines := bufio.NewReader(far); ; _, _ = far.WriteString("\x010\r") {
			command, err := lines.ReadString('\r')
			if err != nil {
				return
			}
			commands <- command
		}
	})
	x := examples()["3m"]
	driver := New(x.format, cable.Path, 0)
	if info := inputtest.Open(t, driver); len(info.Faults) > 0 || <-commands+<-commands+<-commands != "\x01Z\r\x01FT\r\x01MS\r" {
		t.Errorf("info is %+v", info)
	}
	cable.Send(slices.Concat(x.touch, x.touch, x.lift))
	inputtest.Expect(t, inputtest.Read(t, driver, 3), x.tapEvents())
	cable.Unplug()
	_ = inputtest.ReadUntilError(t, driver)
}

func TestEGalaxEchoesItsPingAndNoiseIsReported(t *testing.T) {
	cable := ptytest.New(t, func(far *os.File) { _, _ = bufio.NewReader(far).WriteTo(far) })
	driver := New(EGalax(), cable.Path, 0)
	if info := inputtest.Open(t, driver); len(info.Faults) > 0 {
		t.Errorf("info is %+v", info)
	}
	cable.Send([]byte("hello"))
	inputtest.Expect(t, inputtest.Read(t, driver, 1), "notice")
}

func fuzz(f *testing.F, name string) {
	x := examples()[name]
	streamtest.Fuzz(f, func() serialline.Decoder { return NewDecoder(x.format) }, slices.Concat(x.touch, x.touch, x.lift), x.format.ping)
}

func FuzzElo6(f *testing.F)       { fuzz(f, "elo6") }
func FuzzElo4(f *testing.F)       { fuzz(f, "elo4") }
func FuzzElo3(f *testing.F)       { fuzz(f, "elo3") }
func FuzzMicroTouch(f *testing.F) { fuzz(f, "3m") }
func FuzzEGalax(f *testing.F)     { fuzz(f, "egalax14") }

func TestDecodingAllocatesNothing(t *testing.T) {
	for _, x := range examples() {
		inputtest.NoAllocation(t, streamtest.Step(NewDecoder(x.format), x.touch, x.touch, x.lift))
	}
}

func BenchmarkFormats(b *testing.B) {
	for name, x := range examples() {
		packets := slices.DeleteFunc([][]byte{x.touch, x.touch, x.lift}, func(p []byte) bool { return p == nil })
		b.Run(name, func(b *testing.B) { inputtest.Rate(b, len(packets), streamtest.Step(NewDecoder(x.format), packets...)) })
	}
}
