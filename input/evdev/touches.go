package evdev

import (
	"slices"

	"handeye/input"
)

// touches is the state of a touchscreen. A multi-touch device also imitates a single-touch one, so only one of the
// two is heeded: the slots if there are any, unless the device speaks the obsolete protocol A.
type touches struct {
	slotted bool
	// settled is set once slots have been reported: it is then too late to find that they were not meant.
	settled bool

	single      slot
	touch, left bool

	slots   [maxSlots]slot
	current int32
	// changed lists the slots that this frame has touched, in order.
	changed []int32
}

// slot keeps its position after a lift, because the kernel sends only changes.
type slot struct {
	now, reported contact
	hovering      bool
}

type contact struct {
	down     bool
	id, x, y int32
}

func newTouches(slotted bool) *touches {
	return &touches{slotted: slotted, changed: make([]int32, 0, maxSlots)}
}

func (t *touches) take(e raw) {
	switch {
	case e.kind == typeSync && e.code == syncContact:
		t.slotted = t.slotted && t.settled
	case e.kind == typeKey && e.code == buttonTouch:
		t.touch = e.value != 0
	case e.kind == typeKey && e.code == buttonLeft:
		t.left = e.value != 0
	case e.kind != typeAbsolute:
	case e.code == axisX:
		t.single.now.x = e.value
	case e.code == axisY:
		t.single.now.y = e.value
	case e.code == axisSlot:
		t.current = e.value
	case t.current >= 0 && t.current < maxSlots:
		t.takeForSlot(e, &t.slots[t.current])
	}
}

func (t *touches) takeForSlot(e raw, s *slot) {
	switch e.code {
	case axisTrackingID:
		s.now.down, s.now.id = e.value >= 0, e.value
	case axisSlotX:
		s.now.x = e.value
	case axisSlotY:
		s.now.y = e.value
	case axisSlotDistance:
		s.hovering = e.value > 0
	default:
		return
	}
	if !slices.Contains(t.changed, t.current) {
		t.changed = append(t.changed, t.current)
	}
}

func (t *touches) report(e input.Event, emit func(input.Event)) {
	if t.slotted {
		t.settled = t.settled || len(t.changed) > 0
		for _, index := range t.changed {
			e.ID = int(index)
			t.slots[index].report(&e, emit)
		}
	} else {
		t.single.now.down = t.touch || t.left
		t.single.report(&e, emit)
	}
	t.changed = t.changed[:0]
}

func (s *slot) report(e *input.Event, emit func(input.Event)) {
	send := func(kind input.Kind, c contact) {
		e.Kind, e.X, e.Y = kind, float64(c.x), float64(c.y)
		emit(*e)
	}
	before, now := s.reported, s.now
	now.down = now.down && !s.hovering
	s.reported = now
	if before.down && now.down && before.id == now.id {
		if now != before {
			send(input.TouchMove, now)
		}
		return
	}
	if before.down {
		send(input.TouchUp, before)
	}
	if now.down {
		send(input.TouchDown, now)
	}
}

func (t *touches) reload(d device) error {
	if err := d.replayKeys(t.take); err != nil {
		return err
	}
	if t.slotted {
		if err := d.replaySlots(t.take); err != nil {
			return err
		}
	}
	return d.replayAxes(t.take, axisX, axisY, axisSlot)
}
