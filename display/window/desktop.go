//go:build cgo

// Package window shows scenes full screen through GLFW, and reads the keyboard and the pointer.
//
// GLFW stamps nothing, so the main thread does nothing but wait for events, and drawing has a thread of its own.
package window

import (
	"errors"
	"fmt"
	"io"
	"log"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/internal/clock"
	"handeye/units"
)

const (
	// longestWait is how long a call for the main thread may have to wait.
	longestWait = 20 * time.Millisecond
	// wakeInterval is shorter than any screen saver's delay.
	wakeInterval = 5 * time.Second
	// partingLimit is how long anything is waited for that may be stuck on a desktop that has gone.
	partingLimit = 5 * time.Second
)

// On macOS GLFW needs the process's first thread, and only an init function is sure to run on it.
func init() { runtime.LockOSThread() }

// Desktop is the connection to the window system.
type Desktop struct {
	calls         chan func()
	connected     chan error
	stop, stopped chan struct{}
	// turns counts the main thread's, to show that it is not stuck.
	turns atomic.Int64
	// watched is set once a Watch answers for the desktop's going, and unusable when it has gone or hung.
	watched, unusable atomic.Bool

	// Only the main thread touches these. The reader is that of the open window.
	system system
	input  *reader
}

// Run calls work on a locked thread of its own, and serves the desktop until it returns. The main goroutine calls it.
func Run(work func(*Desktop) error) error {
	d := &Desktop{calls: make(chan func(), 1), connected: make(chan error, 1), stop: make(chan struct{}), stopped: make(chan struct{})}
	result := make(chan error, 1)
	go func() { result <- d.attend(work) }()
	if runtime.GOOS == "darwin" {
		d.serve()
	} else {
		go d.serve() // it never returns from a desktop that has gone, and Run must
	}
	return <-result
}

func (d *Desktop) attend(work func(*Desktop) error) error {
	if err := <-d.connected; err != nil {
		return err
	}
	defer d.part()
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		done <- work(d)
	}()
	ticker := time.NewTicker(partingLimit)
	defer ticker.Stop()
	for wasBroken := false; ; wasBroken = isBroken() && !d.watched.Load() {
		select {
		case err := <-done:
			return err
		case <-ticker.C:
			if wasBroken {
				d.unusable.Store(true)
				return errGone
			}
		}
	}
}

func (d *Desktop) part() {
	if close(d.stop); !d.unusable.Load() {
		select {
		case <-d.stopped:
		case <-time.After(partingLimit):
		}
	}
}

// serve is GLFW's main thread.
func (d *Desktop) serve() {
	runtime.LockOSThread()
	defer close(d.stopped)
	err := connect()
	if err == nil {
		defer glfw.Terminate()
		err = d.system.open()
	}
	if d.connected <- err; err != nil {
		return
	}
	defer d.system.close()
	for woken := units.Time(0); ; d.turns.Add(1) {
		select {
		case call := <-d.calls:
			call()
		case <-d.stop:
			if d.unusable.Load() {
				select {} // the window may be in use on a thread that has hung
			}
			return
		default:
		}
		woke := processEvents()
		if d.input != nil {
			d.input.flush(woke)
			d.input.lookAround(&d.system)
			if now := clock.Now(); now.Sub(woken) > wakeInterval {
				keepAwake()
				woken = now
			}
		}
	}
}

func connect() (err error) {
	// The binding only logs a failure to connect, and panics on the next call.
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() {
		if recover() != nil {
			err = errors.New("no screen can be opened: run this in a graphical session, or set DISPLAY; simulate needs no screen")
		}
	}()
	if err := glfw.Init(); err != nil {
		return fmt.Errorf("no screen can be opened: %w", err)
	}
	glfw.DefaultWindowHints()
	return nil
}

func (d *Desktop) onMainThread(call func()) {
	done := make(chan struct{})
	d.calls <- func() {
		defer close(done)
		call()
	}
	<-done
}
