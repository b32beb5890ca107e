//go:build cgo && !linux

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/units"
)

// processEvents waits for events and runs their callbacks. It cannot tell when it woke for them.
func processEvents() units.Time {
	glfw.WaitEventsTimeout(longestWait.Seconds())
	return 0
}

func driverStamps(*glfw.Window) func() units.Time { return nil }

// isComposited is true because these desktops always composite, and do not say when a full screen bypasses that.
func isComposited() bool { return true }

// keepAwake has nothing to add here: GLFW keeps a full-screen display on.
func keepAwake() {}
