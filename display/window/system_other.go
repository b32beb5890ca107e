//go:build cgo && !linux

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/units"
)

func driverStamps(*glfw.Window) func() units.Time { return nil }

// isComposited is true because these desktops always composite, and do not say when a full screen bypasses that.
func isComposited() bool { return true }

// keepAwake has nothing to add here: GLFW keeps a full-screen display on.
func keepAwake() {}
