// Package responsebox reads serial response boxes and photodiodes: Cedrus XID devices, and boxes that send single bytes.
package responsebox

import "handeye/input"

// control is one button or light sensor.
type control struct {
	name    string
	isLight bool
	on      bool
}

func newControl(name string, options input.Options) control {
	return control{name: name, isLight: name == input.Light || name == options.Light}
}

// set reports a change of state. A repeat of the present state is none.
func (c *control) set(on bool, e input.Event, emit func(input.Event)) {
	if on == c.on {
		return
	}
	c.on = on
	switch {
	case c.isLight && on:
		e.Kind, e.Source = input.LightOn, input.Photodiode
	case c.isLight:
		e.Kind, e.Source = input.LightOff, input.Photodiode
	case on:
		e.Kind, e.Name = input.KeyDown, c.name
	default:
		e.Kind, e.Name = input.KeyUp, c.name
	}
	emit(e)
}
