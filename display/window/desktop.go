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
	"strings"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/display"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	// longestWait is how long a call for the main thread may have to wait.
	longestWait = 20 * time.Millisecond
	// wakeInterval is shorter than any screen saver's delay.
	wakeInterval = 20 * time.Second
)

// GLFW needs the main thread, and only an init function is sure to run on it.
func init() { runtime.LockOSThread() }

// Desktop is the connection to the window system.
type Desktop struct {
	calls chan func()
	input *reader // that of the open window; only the main thread touches it
}

// Run calls work on a locked thread of its own, and serves the desktop until it returns. The main goroutine calls it.
func Run(work func(*Desktop) error) error {
	if err := connect(); err != nil {
		return err
	}
	defer glfw.Terminate()
	desktop := &Desktop{calls: make(chan func(), 1)}
	done := make(chan error, 1)
	go func() {
		runtime.LockOSThread()
		done <- work(desktop)
	}()
	var woken units.Time
	for {
		select {
		case call := <-desktop.calls:
			call()
		case err := <-done:
			return err
		default:
		}
		woke := processEvents()
		if desktop.input != nil {
			desktop.input.flush(woke)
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

// Monitors lists the screens, the primary one first.
func (d *Desktop) Monitors() (monitors []display.Monitor) {
	d.onMainThread(func() {
		for i, monitor := range glfw.GetMonitors() {
			mode := monitor.GetVideoMode()
			widthMM, heightMM := monitor.GetPhysicalSize()
			monitors = append(monitors, display.Monitor{
				Name: monitor.GetName(), Primary: i == 0, WidthPx: mode.Width, HeightPx: mode.Height,
				WidthCM: float64(widthMM) / 10, HeightCM: float64(heightMM) / 10, RefreshHz: max(mode.RefreshRate, 0),
			})
		}
	})
	return monitors
}

// Monitor returns the screen of that name, or the primary one if the name is empty.
func (d *Desktop) Monitor(name string) (display.Monitor, error) {
	var names []string
	for _, monitor := range d.Monitors() {
		if name == "" || strings.EqualFold(name, monitor.Name) {
			return monitor, nil
		}
		names = append(names, monitor.Name)
	}
	return display.Monitor{}, fmt.Errorf("no monitor is named %q: plug it in, or set screen.monitor to one of %q", name, names)
}
