// Package evdev reads touchscreens, keyboards and button boxes through Linux's event devices.
package evdev

import (
	"handeye/input"
	"handeye/units"
)

// raw is one kernel event.
type raw struct {
	kind, code uint16
	value      int32
	at         units.Time
}

// state is the part of a decoder that knows one kind of device.
type state interface {
	// take notes an event. Nothing is reported before the frame ends, since a contact may come before its position.
	take(e raw)
	// report emits what the frame changed. The event supplies the stamps.
	report(e input.Event, emit func(input.Event))
	// reload passes the device's present state to take, as if it had been sent.
	reload(d device) error
}

// decoder cuts events into frames, and recovers when the kernel has dropped some.
type decoder struct {
	state state
	// discarding holds from SYN_DROPPED to the end of the frame; stale from then until the state is made good.
	discarding, stale bool
	// current is when the state was last reloaded. Earlier events are already part of it.
	current units.Time
}

func (d *decoder) decode(e raw, arrived units.Time, emit func(input.Event)) {
	isSync := e.kind == typeSync
	switch {
	case e.at < d.current:
	case isSync && e.code == syncDropped:
		d.discarding = true
		emit(input.Event{Kind: input.Overflow, Time: e.at, Arrived: arrived, ID: 1})
	case d.discarding:
		d.stale = isSync && e.code == syncReport
		d.discarding = !d.stale
	case isSync && e.code == syncReport:
		d.state.report(input.Event{Time: e.at, Arrived: arrived, Uncertain: d.stale}, emit)
		d.stale = false
	default:
		d.state.take(e)
	}
}

// keys is the state of a keyboard or a button box.
type keys struct {
	names *[keyCount]string
	down  [keyCount]bool
	// changed lists the frame's presses and releases in order.
	changed []raw
}

func newKeys() *keys { return &keys{names: keyNames(), changed: make([]raw, 0, keyCount)} }

func (k *keys) take(e raw) {
	const autoRepeat = 2
	if e.kind == typeKey && e.code < keyCount && e.value != autoRepeat && k.down[e.code] != (e.value != 0) {
		k.down[e.code] = e.value != 0
		k.changed = append(k.changed, e)
	}
}

func (k *keys) report(e input.Event, emit func(input.Event)) {
	for _, change := range k.changed {
		e.Kind, e.Name = input.KeyUp, k.names[change.code]
		if change.value != 0 {
			e.Kind = input.KeyDown
		}
		emit(e)
	}
	k.changed = k.changed[:0]
}

func (k *keys) reload(d device) error { return d.replayKeys(k.take) }
