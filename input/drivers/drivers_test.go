package drivers

import (
	"slices"
	"testing"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/internal/devicefile/nodetest"
)

func TestOnlyASessionsUnsharedDeviceIsGrabbed(t *testing.T) {
	const askKeys, grab = 0x80604521, 0x40044590
	evdev := kinds()[slices.IndexFunc(kinds(), func(k kind) bool { return k.name == "evdev" })]
	for _, c := range []struct {
		role         string
		shared, want bool
	}{{input.Keyboard, false, true}, {input.Keyboard, true, false}, {"", false, false}} {
		grabbed := false
		keyboard := nodetest.New(t, func(request uint, buffer []byte) error {
			if grabbed = grabbed || request == grab; request == askKeys {
				buffer[0] = 0xFE
			}
			return nil
		})
		inputtest.Open(t, evdev.new(request{"event", c.role, input.Options{Shared: c.shared}, keyboard.Open}))
		if grabbed != c.want {
			t.Errorf("%+v: grabbed is %v", c, grabbed)
		}
	}
}
