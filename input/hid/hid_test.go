package hid

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"handeye/input/inputtest"
	"handeye/input/recording"
	"handeye/internal/hidraw/hidrawtest"
	"handeye/units"
)

// Pieces of report descriptors, all with fields of one byte.
const (
	screen      = "050d 0904 a101 8501 7508 9501 1500 25ff "
	tip, id     = "050d 0942 8102 ", "050d 0951 8102 "
	x, y        = "0501 0930 8102 ", "0501 0931 8102 "
	finger      = "a102 " + tip + id + x + y + "c0 "
	count, scan = "050d 0954 8102 ", "050d 0956 8102 "
	certificate = "8509 0600ff 09c5 b102 "
	inputMode   = "c0 050d 090e a101 8507 0952 0953 9502 b102 8508 0952 b102 "
	mouse       = "0501 0902 a101 8502 7508 9501 0509 1901 2903 8102 0501 0930 0931 9502 "
	twoFingers  = screen + finger + finger + count
)

func unhex(text string) []byte {
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	if err != nil {
		panic(err)
	}
	return data
}

// decode plays reports that are separated by commas. An empty one is a silence.
func decode(t *testing.T, descriptor, reports string) (events inputtest.Log) {
	t.Helper()
	decoder, err := NewDecoder(0, 0, unhex(descriptor))
	if err != nil {
		t.Fatal(err)
	}
	for i, report := range strings.Split(reports, ",") {
		if now := units.Time(i+1) * units.Time(10*time.Millisecond); report == "" {
			decoder.Quiet(now, events.Add)
		} else {
			decoder.Decode(unhex(report), now, events.Add)
		}
	}
	return events
}

func TestHabitsOfRealPanels(t *testing.T) {
	for name, c := range map[string]struct{ descriptor, reports, want string }{
		"stale blocks past the count": {twoFingers, "01 01050a0b 01060c0d 01", "down 5 10 11"},
		"a frame in two reports": {twoFingers, "01 01010101 01020202 03, 01 01030303 01020909 00",
			"down 1 1 1; down 2 2 2; down 3 3 3"},
		"a missing contact has not lifted": {twoFingers, "01 01010101 01020202 02, 01 01020202 00000000 01,, 01 01010101 00020000 02",
			"down 1 1 1; down 2 2 2; up 2 2 2"},
		"a lift with a count of 0":  {twoFingers, "01 01010101 00000000 01, 01 00010101 00000000 00, 01 01010101 00000000 00", "down 1 1 1; up 1 1 1"},
		"a frame that lost its end": {twoFingers, "01 01010101 01020202 03, 01 01010101 01020303 03", "down 1 1 1; down 2 2 2; move 2 3 3"},
		"no count, and blank blocks": {screen + finger + finger, "01 01000102 00000000, 01 01000102 00000000, 01 00000000 00000000",
			"down 0 1 2; up 0 1 2"},
		"one block, whatever the count": {screen + finger + count, "01 01010101 00, 01 01020202 00", "down 1 1 1; down 2 2 2"},
		"a centre after each point":     {screen + id + tip + x + x + y + y + id + tip + x + y + x + y, "01 0101 0a0b0c0d 0201 01020304", "down 1 10 12; down 2 1 2"},
		"a constant contact ID":         {screen + tip + "0951 8103" + x + y, "01 01070102", "down 7 1 2"},
		"push, pop and packed bits":     {screen + "0501 750c a4 050d 7501 0942 8102 7507 8103 b4 0930 0931 9502 8102", "01 01 23c1ab", "down 0 291 2748"},
		"signed axes and a long item":   {screen + tip + "fe0200ffff 1580 257f 0b30000100 8102" + y, "01 01ff80", "down 0 -1 -128"},
		"a page after its usages":       {screen + tip + "0930 0931 0501 9502 8102", "01 010304", "down 0 3 4"},
		"an absolute mouse":             {mouse + "8102", "02 010304, 02 000304", "down 0 3 4; up 0 3 4"},
		"a mouse beside the screen":     {mouse + "8102 c0" + screen + finger, "02 010304, 01 01000506", "down 0 5 6"},
		"a pen beside the screen":       {"050d 0902 a101 8503 7508 9501" + tip + x + y + "c0" + screen + finger, "03 010101", ""},
		"short and long reports":        {screen + finger, "01 010101, 01, 01 01020304ffff", "down 2 3 4"},
		"a certified panel's lost lift": {twoFingers + certificate, "01 01010101 00010505 02,, 01 01010707 00000000 01", "down 1 1 1; up 1 1 1?; down 1 7 7"},
	} {
		t.Run(name, func(t *testing.T) { inputtest.Expect(t, decode(t, c.descriptor, c.reports), c.want) })
	}
}

func TestScanTimeIsUnwrapped(t *testing.T) {
	events := decode(t, screen+finger+scan, "01 01000101 f0, 01 01000202 54")
	if gap := time.Duration(events[1].DeviceTime - events[0].DeviceTime); gap != 10*time.Millisecond {
		t.Errorf("the gap is %v", gap)
	}
}

func TestWhatIsNoTouchscreenIsRefused(t *testing.T) {
	for descriptor, want := range map[string]string{
		mouse + "8106":                      "no touchscreen",
		"050d 0905 a101 7508 9501" + finger: "no touchscreen",
		screen + "26ff":                     "cut short",
		screen + "97ffffffff 8102":          "over 16384 bytes",
	} {
		if _, err := NewDecoder(0, 0, unhex(descriptor)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", descriptor, err)
		}
	}
}

func TestALiveDeviceIsSetUpReadAndFoundAgain(t *testing.T) {
	device := hidrawtest.New(t, 0x1234, 0x5678, unhex(twoFingers+inputMode))
	driver := New("/dev/hidraw9", device.Open)
	info, err := driver.Open()
	if written := fmt.Sprintf("%x", device.Written()); err != nil || written != "[070200]" || info.Details["usb_id"] != "1234:5678" {
		t.Fatal(err, written, info)
	}
	device.Send(unhex("01 01010203 00000000 01"))
	inputtest.Expect(t, inputtest.Read(t, driver, 1), "down 1 2 3")
	device.Unplug()
	if err := inputtest.ReadUntilError(t, driver); !strings.Contains(err.Error(), "/dev/hidraw9 is gone") {
		t.Error(err)
	}
	_ = driver.Close()
	device.Product++
	if _, err := driver.Open(); err == nil {
		t.Fatal("another device was taken for the lost one")
	}
	device.Product--
	inputtest.Open(t, driver)
}

func TestAnEloIsReadDespiteItsDescriptor(t *testing.T) {
	device := hidrawtest.New(t, 0x04E7, 0x0009, unhex(mouse+"8102"))
	driver := New("/dev/hidraw9", device.Open)
	inputtest.Open(t, driver)
	device.Send([]byte("T\x81\x01\x00\x02\x00\xFF\x00"))
	inputtest.Expect(t, inputtest.Read(t, driver, 1), "down 0 1 2")
}

func recordedPair() string {
	line := func(descriptor string) string {
		return fmt.Sprintf("R: %d % x\n", len(unhex(descriptor)), unhex(descriptor))
	}
	return "D: 0\n" + line(mouse+"8106") + "D: 1\n" + line(screen+finger) + "N: panel\nI: 3 1 2\n" +
		"E: 1.5 5 01 01 00 01 02\nD: 0\nE: 1.6 5 01 01 01 01 02\nD: 1\nE: 0.0 5 01 00 00 01 02\n"
}

func TestARecordingOfSeveralDevicesPlaysItsTouchscreen(t *testing.T) {
	tape, err := recording.Parse("file", strings.NewReader(recordedPair()), &Recording{})
	if err != nil {
		t.Fatal(err)
	}
	var events inputtest.Log
	for i := range tape.Len() {
		tape.Play(i, 0, events.Add)
	}
	inputtest.Expect(t, events, "down 0 1 2; up 0 1 2")
}

func FuzzDescriptorAndReports(f *testing.F) {
	f.Add(unhex(twoFingers+scan+certificate+inputMode), unhex("01 01010101 01020202 03 00"), uint8(10))
	f.Add(unhex(mouse+"8102"), unhex("02 010304"), uint8(3))
	f.Fuzz(func(t *testing.T, descriptor, reports []byte, length uint8) {
		decoder, err := NewDecoder(0, 0, descriptor)
		if err != nil {
			return
		}
		orderly := inputtest.Orderly(t)
		for report := range slices.Chunk(reports, 1+int(length)) {
			decoder.Decode(report, 1, orderly)
		}
		decoder.Quiet(2, orderly)
	})
}

func FuzzRecording(f *testing.F) {
	f.Add([]byte(recordedPair()))
	f.Fuzz(func(t *testing.T, text []byte) {
		tape, err := recording.Parse("file", bytes.NewReader(text), &Recording{})
		for i, orderly := 0, inputtest.Orderly(t); err == nil && i < tape.Len(); i++ {
			tape.Play(i, 0, orderly)
		}
	})
}
