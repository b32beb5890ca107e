package timed

import (
	"slices"
	"time"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

const (
	mostContacts = 16
	// hovering stands for the contact of a mouse with no button down.
	hovering = -1
	// strayFor is how long the gaze may seem to be elsewhere, since trackers give stray samples.
	strayFor = 30 * time.Millisecond
	// longestGap between two samples still counts as a steady gaze.
	longestGap = 100 * time.Millisecond
)

// hand is all that is on the glass, or where the mouse is.
type hand struct {
	contacts [mostContacts]contact
	count    int
	latest   input.Event // the last to come down
}

type contact struct {
	id    int
	place units.Point
}

func (h *hand) follow(e input.Event, setup *protocol.Setup) {
	switch e.Kind {
	case input.Hover:
		e.ID = hovering
	case input.TouchDown:
		h.latest = e
	case input.TouchMove, input.TouchUp:
	default:
		return
	}
	h.count = len(slices.DeleteFunc(h.contacts[:h.count], func(c contact) bool { return c.id == e.ID || c.id == hovering }))
	if e.Kind != input.TouchUp && h.count < mostContacts {
		h.contacts[h.count] = contact{e.ID, setup.Place(e)}
		h.count++
	}
}

func (t *Task) isHome(p *phase) bool {
	return slices.ContainsFunc(t.hand.contacts[:t.hand.count], func(c contact) bool { return t.within(p, c.place) })
}

// watchHand times a hold, and then notices its end.
func (t *Task) watchHand(e input.Event, stage protocol.Stage) {
	if p := t.waiting; p != nil && p.until == untilHold {
		t.held = nil
		switch home := t.isHome(p); {
		case home && !t.holding:
			stage.SetTimer(holdTimer, max(e.Time, t.since).Add(ms(p.steady, t.values)))
			t.holding = true
		case !home && t.holding:
			stage.CancelTimer(holdTimer)
			t.holding = false
		}
		return
	}
	if t.held == nil || t.isHome(t.held) {
		return
	}
	if t.held = nil; t.decided() {
		return
	}
	if t.start, t.lifted = e, true; t.opened() == 0 || t.reaction(e) < 0 {
		t.end(t.study.outcomes.early, stage)
	}
}

// eye follows the gaze. A time is 0 while it is not so.
type eye struct{ onSince, offSince, latest units.Time }

// watchEye times a steady gaze, and then notices it leave. A blink restarts a wait, but is no look away.
func (t *Task) watchEye(e input.Event, stage protocol.Stage) {
	p, awaited := t.watched, t.waiting != nil && t.waiting.until == untilGaze
	if awaited {
		p = t.waiting
	}
	if p == nil || e.Source != input.Gaze || awaited && e.Time < t.since {
		return
	}
	// A sample whose time alone is in doubt still shows where the eye is.
	eye, seen := &t.eye, (!e.Invalid || e.Uncertain) && e.Vector[2] < 0
	if e.Time.Sub(eye.latest) > longestGap {
		eye.onSince, eye.offSince = 0, 0
	}
	eye.latest = e.Time
	scale := -t.glass.DistanceCM / e.Vector[2]
	switch on := seen && t.within(p, units.Point{X: scale * e.Vector[0], Y: scale * e.Vector[1]}); {
	case on || !seen && !awaited:
		if eye.offSince = 0; eye.onSince == 0 {
			eye.onSince = e.Time
		}
		if awaited && e.Time.Sub(eye.onSince) >= ms(p.steady, t.values) {
			if t.watched = nil; p.keep {
				t.watched = p
			}
			t.endWait(e, stage)
		}
	case eye.offSince == 0:
		eye.offSince = e.Time
	case e.Time.Sub(eye.offSince) < strayFor:
	case awaited:
		eye.onSince = 0
	default:
		t.end(t.study.outcomes.lookedAway, stage)
	}
}
