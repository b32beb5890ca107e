//go:build linux

package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestFaultWhatIsNoRecordingIsRefused(t *testing.T) {
	f := newFaults(t)
	for name, size := range map[string]int64{"huge": 100 << 30, "hollow": 1 << 30} {
		f.write(name, "")
		if err := os.Truncate(f.path(name), size); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Mkfifo(f.path("pipe"), 0o666); err != nil {
		t.Fatal(err)
	}
	f.write("count", "R: 1000000000000 05 0d\n")
	f.write("long", "R: 5000"+strings.Repeat(" a4", 5000)+"\n")
	f.write("report", "R: 12 75 ff 97 ff ff ff ff 09 30 81 02 c0\n")
	cases := [][2]string{
		{"evemu:huge", "is over 1 GiB"}, {"evemu:hollow", "has a line of over"}, {"evemu:/dev/zero", "is a device"},
		{"evemu:pipe", "holds no E: lines"}, {"evemu:.", "is a directory"}, {"hid-recording:count", "that many bytes"},
		{"hid-recording:long", "is over 4096 bytes"}, {"hid-recording:report", "declares a report of over"},
		{"elo:/dev/zero", "not a working serial port"}, {"evdev:pipe", "not an event device"}, {"hid:huge", "not a hidraw device"},
	}
	f.try("a file or device that is not what it is named as", len(cases), len(cases), func(round int) {
		f.refuses(cases[round][1], "listen", cases[round][0])
	})
}
