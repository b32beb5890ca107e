// Package ptytest gives tests the far end of a serial cable, on a pseudo-terminal.
package ptytest

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/creack/pty"
	"golang.org/x/term"

	"handeye/internal/clock"
	"handeye/units"
)

// Cable is a serial port that can be unplugged, and plugged in again under the same name.
type Cable struct {
	// Path is the port that the program under test opens.
	Path string

	t         testing.TB
	serve     func(far *os.File)
	sending   sync.Mutex
	far, near *os.File
}

// New returns a cable that is plugged in. Unless nil, serve plays the device each time it is, until its reads fail.
func New(t testing.TB, serve func(far *os.File)) *Cable {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("needs Linux's pseudo-terminals")
	}
	c := &Cable{Path: filepath.Join(t.TempDir(), "tty"), t: t, serve: serve}
	c.Plug()
	t.Cleanup(c.Unplug)
	return c
}

// Plug makes the port appear.
func (c *Cable) Plug() {
	far, near, err := pty.Open()
	c.must(err)
	_, err = term.MakeRaw(int(near.Fd()))
	c.must(err)
	c.sending.Lock()
	defer c.sending.Unlock()
	c.far, c.near = interruptible(far), near
	c.must(os.Symlink(near.Name(), c.Path))
	if c.serve != nil {
		go c.serve(c.far)
	}
}

// Unplug makes the port vanish, as pulling out a USB adapter does.
func (c *Cable) Unplug() {
	_ = os.Remove(c.Path)
	_, _ = c.near.Close(), c.far.Close()
}

// Near returns the test's own descriptor of the port.
func (c *Cable) Near() *os.File { return c.near }

// Send delivers bytes all at once. What is sent while unplugged is lost.
func (c *Cable) Send(data []byte) {
	c.sending.Lock()
	defer c.sending.Unlock()
	_, _ = c.far.Write(data)
}

// Pace delivers each byte no sooner than a wire would, and returns when the first began.
func (c *Cable) Pace(data []byte, byteTime time.Duration) units.Time {
	c.sending.Lock()
	defer c.sending.Unlock()
	start := clock.Now()
	for i := range data {
		time.Sleep(start.Add(time.Duration(i+1) * byteTime).Sub(clock.Now()))
		_, _ = c.far.Write(data[i : i+1])
	}
	return start
}

func (c *Cable) must(err error) {
	if err != nil {
		c.t.Fatal(err)
	}
}
