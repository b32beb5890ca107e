package serialport

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"handeye/internal/clock"
	"handeye/internal/devicefile"
	"handeye/internal/ptytest"
)

func mustOpen(t *testing.T, path string) *Port {
	port, err := Open(path, 9600)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = port.Close() })
	return port
}

func TestEveryByteComesBackUnchangedAndStamped(t *testing.T) {
	port := mustOpen(t, ptytest.New(t, func(far *os.File) { _, _ = io.Copy(far, far) }).Path)
	var sent, got []byte
	for b := range 256 {
		sent = append(sent, byte(b))
	}
	start := clock.Now()
	for err := port.Write(sent); len(got) < len(sent); {
		data, arrived, readErr := port.Read()
		if got = append(got, data...); err != nil || readErr != nil || arrived < start || arrived > clock.Now() {
			t.Fatal(err, readErr, arrived)
		}
	}
	if !bytes.Equal(got, sent) {
		t.Errorf("got %x", got)
	}
}

func TestAQuietPortIsToldFromADeadOne(t *testing.T) {
	cable := ptytest.New(t, nil)
	port := mustOpen(t, cable.Path)
	if data, _, err := port.Read(); data != nil || err != nil {
		t.Fatal(data, err)
	}
	cable.Unplug()
	for failures := 0; failures < 3; {
		if _, _, err := port.Read(); errors.Is(err, io.EOF) {
			t.Fatal("a dead port looks like the end of a recording")
		} else if err != nil {
			failures++
		}
	}
}

func TestRefusalsNameTheRemedy(t *testing.T) {
	taken := mustOpen(t, ptytest.New(t, nil).Path).Path
	for path, want := range map[string]string{taken: "is in use", taken + "2": "plug the device in", os.DevNull: "not a working serial port"} {
		if _, err := Open(path, 9600); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", path, err)
		}
	}
	for path, want := range map[string]string{"/dev/ttyUSB99": "usermod -aG dialout", "/dev/input/event99": "usermod -aG input", "/dev/hidraw99": "--udev-rule"} {
		if err := devicefile.Explain(path, syscall.EACCES); !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v", path, err)
		}
	}
}

func TestAnAdaptersLatencyIsReadBack(t *testing.T) {
	adapters := t.TempDir()
	timer := filepath.Join(adapters, "ttyUSB0", "latency_timer")
	if err := errors.Join(os.Mkdir(filepath.Dir(timer), 0o755), os.WriteFile(timer, []byte("16\n"), 0o644)); err != nil {
		t.Fatal(err)
	}
	slow := Port{Latency: latencyTimer(adapters, "/dev/ttyUSB0")}
	if problem, _ := slow.LatencyFault(); !strings.Contains(problem, "16ms") {
		t.Errorf("the problem is %q", problem)
	}
	if problem, _ := (&Port{Latency: time.Millisecond}).LatencyFault(); problem != "" || latencyTimer(adapters, "/dev/ttyS0") != 0 {
		t.Errorf("the problem is %q", problem)
	}
}
