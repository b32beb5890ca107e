//go:build cgo && !linux

package window

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/internal/clock"
	"handeye/units"
)

// system has no connection to lose, and is told of no change of mode: that is looked for from time to time.
type system struct{ looked units.Time }

func (*system) open() error        { return nil }
func (*system) close()             {}
func (*system) watch(*glfw.Window) {}
func (*system) ask()               {}
func isBroken() bool               { return false }

func (s *system) rearranged() bool {
	now := clock.Now()
	due := now.Sub(s.looked) > time.Second
	if due {
		s.looked = now
	}
	return due
}

// processEvents waits for events and runs their callbacks. It cannot tell when it woke for them.
func processEvents() waking {
	glfw.WaitEventsTimeout(longestWait.Seconds())
	return waking{}
}

func driverStamps(*glfw.Window) func() units.Time { return nil }

// isComposited is true because these desktops always composite, and do not say when a full screen bypasses that.
func isComposited() bool { return true }

// keepAwake has nothing to add here: GLFW keeps a full-screen display on.
func keepAwake() {}
