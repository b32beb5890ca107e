//go:build cgo

package window

import (
	"testing"

	"github.com/go-gl/glfw/v3.3/glfw"

	"handeye/input"
	"handeye/internal/robot"
)

// Only a window manager iconifies, and the test's screen has none: this reads what GLFW would ask of one.
func TestTheWindowDoesNotAskToBeIconifiedWhenFocusMoves(t *testing.T) {
	withSurface(t, 400, 300, func(s *Surface, _ *robot.Robot, _ <-chan input.Event) {
		var asks int
		s.window.desktop.onMainThread(func() { asks = s.window.Handle.GetAttrib(glfw.AutoIconify) })
		if asks != glfw.False {
			t.Error("it does, and Escape would then reach another window")
		}
	})
}
