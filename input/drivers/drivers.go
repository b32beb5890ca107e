// Package drivers finds the driver that a device string names.
package drivers

import (
	"fmt"
	"slices"

	"handeye/input"
	"handeye/input/elo"
	"handeye/input/evdev"
	"handeye/input/hid"
	"handeye/input/recording"
	"handeye/input/responsebox"
	"handeye/input/serialtouch"
	"handeye/internal/devicefile"
	"handeye/internal/tomlfile"
)

// request is all that a driver is made from. It has no role when the device is only being listened to.
type request struct {
	address, role string
	input.Options
	open devicefile.Opener
}

// kind is one driver of touchscreens, keyboards, response boxes or photodiodes.
type kind struct {
	name    string
	example string
	roles   []string
	new     func(request) input.Driver
}

func kinds() []kind {
	const port = "/dev/ttyS0"
	var (
		touch  = []string{input.Touch}
		boxes  = []string{input.Buttons, input.Photodiode}
		events = []string{input.Touch, input.Keyboard, input.Buttons}
	)
	serial := func(format serialtouch.Format) func(request) input.Driver {
		return func(r request) input.Driver { return serialtouch.New(format, r.address, r.Baud) }
	}
	return []kind{
		{"evdev", "/dev/input/event5", events, func(r request) input.Driver {
			// Listening never grabs: that could take the only keyboard that can stop it.
			return evdev.New(r.address, r.role, r.role != "" && !r.Shared, r.open)
		}},
		{"hid", "/dev/hidraw0", touch, func(r request) input.Driver { return hid.New(r.address, r.open) }},
		{"elo", port, touch, func(r request) input.Driver { return elo.New(r.address, r.Baud) }},
		{"elo-6byte", port, touch, serial(serialtouch.Elo6())},
		{"elo-4byte", port, touch, serial(serialtouch.Elo4())},
		{"elo-3byte", port, touch, serial(serialtouch.Elo3())},
		{"3m", port, touch, serial(serialtouch.MicroTouch())},
		{"egalax", port, touch, serial(serialtouch.EGalax())},
		{"xid", "/dev/ttyUSB0", boxes, func(r request) input.Driver { return responsebox.NewXID(r.address, r.role, r.Options) }},
		{"bytes", "/dev/ttyACM0", boxes, func(r request) input.Driver { return responsebox.NewBytes(r.address, r.role, r.Options) }},
		{"hid-recording", "panel.hid", touch, func(r request) input.Driver {
			return r.player(func() recording.Format { return &hid.Recording{} })
		}},
		{"evemu", "panel.ev", events, func(r request) input.Driver {
			return r.player(func() recording.Format { return &evdev.Recording{Role: r.role} })
		}},
	}
}

func (r request) player(format func() recording.Format) input.Driver {
	return &recording.Player{Path: r.address, NewFormat: format, FullSpeed: r.role == ""}
}

// New returns the unopened driver for "driver:address" in a role: input.Touch, Keyboard, Buttons or Photodiode.
// With no role it reports whatever the device sends, grabs nothing, and plays a recording at full speed.
func New(spec, role string, options input.Options) (input.Driver, error) {
	name, address := input.SplitDevice(spec)
	var suitable []string
	for _, k := range kinds() {
		switch {
		case role != "" && !slices.Contains(k.roles, role):
		case k.name != name:
			suitable = append(suitable, k.name)
		case address == "":
			return nil, fmt.Errorf("the device %q needs an address, as in %s:%s", spec, k.name, k.example)
		default:
			return k.new(request{address, role, options, devicefile.Open}), nil
		}
	}
	if role == "" {
		role, suitable = "known", append(suitable, input.TrackerDrivers()...)
	}
	return nil, fmt.Errorf("%q names no %s driver: %s (a device is written driver:address; `handeye devices` lists them)",
		spec, role, tomlfile.Suggest(name, suitable))
}
