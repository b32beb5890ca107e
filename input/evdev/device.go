package evdev

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"handeye/input"
	"handeye/internal/devicefile"
)

// The ioctls of linux/input.h.
const (
	getIdentifiers = 0x80004502
	getName        = 0x80004506
	getSocket      = 0x80004507
	getProperties  = 0x80004509
	getSlots       = 0x8000450A
	getKeys        = 0x80004518
	getAbilities   = 0x80004520 // plus an event type
	getAxis        = 0x80184540 // plus an axis
	setGrab        = 0x40044590
	setClock       = 0x400445A0
)

const nodes = "/dev/input/event*"

// Abilities are the codes that a device can send, and its properties: bitmaps with code 0 in the first byte's low bit.
type Abilities struct{ Keys, Axes, Properties []byte }

// Role returns input.Touch, input.Keyboard or input.Buttons, or "" for a device that suits none, such as a touchpad.
func (a Abilities) Role() string {
	keys, axes := bitmap(a.Keys), bitmap(a.Axes)
	const gameButtons = 0x120
	switch {
	case a.canTouch() && bitmap(a.Properties).has(propertyPointer):
		return ""
	case a.canTouch():
		return input.Touch
	case keys.has(keySpace):
		return input.Keyboard
	case keys.has(buttonFirst), keys.has(gameButtons), keys.has(gameButtons + 16), keys.has(buttonLeft) && !axes.has(axisX):
		return input.Buttons
	}
	return ""
}

func (a Abilities) slotted() bool {
	return bitmap(a.Axes).has(axisSlotX) && bitmap(a.Axes).has(axisTrackingID)
}

func (a Abilities) canTouch() bool {
	return a.slotted() || bitmap(a.Axes).has(axisX) && (bitmap(a.Keys).has(buttonTouch) || bitmap(a.Keys).has(buttonLeft))
}

// newState returns the state for a role or, for none, the one that suits the device.
func (a Abilities) newState(role string) (state, error) {
	switch {
	case role == input.Touch && !a.canTouch():
		return nil, errors.New("it is no touchscreen")
	case role == input.Touch || role == "" && a.canTouch():
		return newTouches(a.slotted()), nil
	case !anySet(a.Keys):
		return nil, errors.New("it has no keys or buttons")
	}
	return newKeys(), nil
}

func anySet(bits []byte) bool { return slices.ContainsFunc(bits, func(b byte) bool { return b != 0 }) }

// device asks an open node about itself.
type device struct{ devicefile.Node }

func identify(node devicefile.Node) string {
	return fmt.Sprintf("%x %s %s %x", devicefile.Fetch(node, getIdentifiers, 8), devicefile.Text(node, getName), devicefile.Text(node, getSocket), device{node}.abilities())
}

func (d device) abilities() Abilities {
	return Abilities{
		Keys:       devicefile.Fetch(d, getAbilities+typeKey, keyCount/8),
		Axes:       devicefile.Fetch(d, getAbilities+typeAbsolute, axisCount/8),
		Properties: devicefile.Fetch(d, getProperties, 8),
	}
}

// axis is struct input_absinfo.
type axis struct{ Value, Minimum, Maximum, Fuzz, Flat, Resolution int32 }

func (d device) axis(code int) (a axis, err error) {
	buffer := make([]byte, binary.Size(a))
	if err = d.Control(getAxis+uint(code), buffer); err == nil {
		_, err = binary.Decode(buffer, binary.NativeEndian, &a)
	}
	return a, err
}

func (d device) heldKeys() (bitmap, error) {
	held := make(bitmap, keyCount/8)
	return held, d.Control(devicefile.Sized(getKeys, len(held)), held)
}

func (d device) replayKeys(take func(raw)) error {
	held, err := d.heldKeys()
	for code := 0; code < keyCount && err == nil; code++ {
		take(raw{kind: typeKey, code: uint16(code), value: int32(held[code/8] >> (code % 8) & 1)})
	}
	return err
}

func (d device) replayAxes(take func(raw), codes ...int) error {
	for _, code := range codes {
		a, err := d.axis(code)
		if err != nil {
			return err
		}
		take(raw{kind: typeAbsolute, code: uint16(code), value: a.Value})
	}
	return nil
}

func (d device) replaySlots(take func(raw)) error {
	slots, err := d.axis(axisSlot)
	if err != nil || !bitmap(d.abilities().Axes).has(axisSlot) {
		return err // protocol A has no slots to ask about
	}
	count := int(min(max(slots.Maximum, 0), maxSlots-1)) + 1
	buffer := make([]byte, 4+4*count)
	for _, code := range []uint16{axisTrackingID, axisSlotX, axisSlotY, axisSlotDistance} {
		binary.NativeEndian.PutUint32(buffer, uint32(code))
		if err := d.Control(devicefile.Sized(getSlots, len(buffer)), buffer); err != nil {
			return err
		}
		for index := range count {
			take(raw{kind: typeAbsolute, code: axisSlot, value: int32(index)})
			take(raw{kind: typeAbsolute, code: code, value: int32(binary.NativeEndian.Uint32(buffer[4+4*index:]))})
		}
	}
	return nil
}
