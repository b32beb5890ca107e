package elo

import (
	"handeye/input"
	"handeye/units"
)

// Vendor is Elo's USB vendor ID.
const Vendor = 0x04E7

const product2700 = 0x0020

// MisdescribesItself reports whether a USB product sends SmartSet packets whatever its report descriptor says.
func MisdescribesItself(product uint16) bool {
	return product == 0x0009 || product == 0x0030 || product == product2700
}

// USB decodes the 8-byte reports of a SmartSet controller on USB: each is a packet less its lead-in and checksum.
type USB struct {
	Product uint16
	finger  finger
}

// Decode takes one report.
func (u *USB) Decode(report []byte, arrived units.Time, emit func(input.Event)) {
	const length, pressure = 8, 6
	if len(report) != length {
		return
	}
	body := [length]byte(report)
	if u.Product == product2700 {
		// Only its position and pressure are known to be where a SmartSet packet has them.
		body[0], body[1] = 'T', Lifted
		if report[pressure] > 0 && u.finger.down {
			body[1] = StillTouching
		} else if report[pressure] > 0 {
			body[1] = FirstContact
		}
	}
	u.finger.report(body[:], input.Event{Time: arrived, Arrived: arrived}, emit)
}

// Quiet does nothing: silence is no lift.
func (*USB) Quiet(units.Time, func(input.Event)) {}
