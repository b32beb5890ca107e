package timed

import (
	"slices"
	"strings"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// attempt is what has happened so far on a trial. A stretch is the phases up to and with one that waits: its cues
// are timed from the first one's measured onset.
type attempt struct {
	timeline protocol.Timeline
	// first is the stretch's first cue.
	first int
	// waiting is the phase on screen, if it waits.
	waiting *phase
	late    bool // a cue of a finished stretch was
	missed  int

	// held and watched are phases whose hold or gaze must still be kept.
	held, watched *phase
	holding       bool
	eye           eye

	// armed is the moment after which a key or touch is the response.
	armed units.Time
	// start is what began the movement: a key, a touch, or the finger's leaving home.
	start, answer input.Event
	lifted        bool
	// garbled means that a device lost data while the response was awaited.
	garbled bool
	// ended is set once no response can come any more: it is early, looked_away or none.
	ended *outcome
}

// play begins the stretch that starts with a phase.
func (t *Task) play(from int, at units.Time, stage protocol.Stage) {
	phases, last := t.study.phases, from
	for phases[last].until == "" {
		last++
	}
	t.first, t.waiting, t.since = t.script.firstCue[from], nil, 0
	t.timeline.Cues = t.script.cues[t.first:t.script.firstCue[last+1]]
	t.timeline.StartAt(at, stage)
}

func (t *Task) endStretch(stage protocol.Stage) {
	t.late, t.missed = t.late || !t.timeline.OnTime(), t.missed+t.timeline.Missed()
	t.timeline.Halt(stage)
	stage.CancelTimer(stateTimer)
	stage.CancelTimer(holdTimer)
}

// opened returns the onset of the stimulus that is responded to, or 0 if it has not appeared.
func (t *Task) opened() units.Time { return t.script.cues[t.script.opening].Onset }

func (t *Task) handleInTrial(e input.Event, stage protocol.Stage) {
	switch e.Kind {
	case input.Frame:
		t.animate(e.Time, stage)
	case input.Shown:
		if t.timeline.Advance(e.Time, stage) {
			t.cueAppeared(t.first+t.timeline.Shown()-1, e.Time, stage)
		}
	case input.Timer:
		if e.ID == holdTimer {
			t.held = t.waiting
			t.endWait(e, stage)
		} else {
			t.end(t.study.outcomes.none, stage)
		}
	case input.KeyDown, input.TouchDown:
		t.pressed(e, stage)
		t.watchHand(e, stage)
	case input.TouchMove, input.TouchUp, input.Hover:
		t.watchHand(e, stage)
	case input.GazeSample:
		t.watchEye(e, stage)
	case input.Notice, input.Overflow:
		missed := e.Kind == input.Overflow || e.Uncertain
		t.garbled = t.garbled || missed && t.study.Edition >= 2 && t.state == running && t.answer.Kind == "" && t.study.response.comesFrom(e.Source)
	case input.DeviceLost:
		// A tracker is lost under its name in the rig file, so with a gaze to watch, any loss may be the eye tracker's.
		needed := [...]string{input.Touch, input.Keyboard, input.Buttons, input.Display, input.Window}
		if !t.decided() && (slices.Contains(needed[:], e.Source) || t.study.waitsFor(untilGaze)) {
			t.abandon()
		}
	}
	if t.state == running && t.decided() && (!t.study.response.playOut || t.timeline.Done()) {
		t.finishTrial(stage)
	}
}

func (t *Task) decided() bool { return t.ended != nil || t.answer.Kind != "" }

// end closes the response window. Before the trial proper, it only starts the waiting again.
func (t *Task) end(reason *outcome, stage protocol.Stage) {
	switch {
	case t.state == offered:
		t.endStretch(stage)
		t.offerNext(protocol.Soonest, stage)
	case !t.decided():
		t.ended = reason
	}
}

// animate shows the moving stimuli where they are at the time that the frame will appear.
func (t *Task) animate(frame units.Time, stage protocol.Stage) {
	next := t.script.shots[t.first+t.timeline.Next(frame)]
	for i, st := range next.shown {
		if st.moves() {
			next.scene.Items[i] = t.itemAt(st, frame)
		}
	}
	stage.Show(&next.scene, protocol.Soonest)
}

// itemAt returns a stimulus as it is at a moment on the display's clock, whether or not it can be seen then.
func (t *Task) itemAt(st *stimulus, moment units.Time) display.Item {
	var elapsed time.Duration
	if st.moves() && st.home != nil {
		if cue, delay := t.anchorOf(st); t.script.cues[cue].Onset != 0 {
			elapsed = max(moment.Sub(t.script.cues[cue].Onset)-delay, 0)
		}
	}
	return t.script.placed[st.index].after(elapsed)
}

func (t *Task) cueAppeared(cue int, onset units.Time, stage protocol.Stage) {
	s, c := t.study, &t.script
	p := c.shots[cue].phase
	c.shots[cue].scene.Trigger = 0 // a moving scene is shown many times
	if p.index >= s.lead() {
		t.state = running
	}
	if cue == 0 && s.lastWait() == nil {
		t.armed = onset
	}
	begins := p.waits() && cue == c.firstCue[p.index]
	if cue == c.opening || begins && t.state == running {
		lag := t.setup.Latency
		stage.SetTimer(stateTimer, onset.Add(ms(s.response.giveUp, t.values)+lag.Display+max(lag.Touch, lag.Key)+protocol.Settle))
	}
	if begins {
		t.waiting, t.since, t.holding, t.eye = p, onset, false, eye{}
		t.watchHand(input.Event{Time: onset}, stage)
	}
	if p.waits() && t.timeline.Done() {
		stage.DrawAhead(c.cues[cue+1].Scene)
	}
}

func (t *Task) pressed(e input.Event, stage protocol.Stage) {
	p := t.waiting
	switch {
	case p == nil:
		t.consider(e, stage)
	case e.Time < t.since:
	case p.until == untilKey && e.Kind == input.KeyDown && t.isAwaited(p, e.Name),
		p.until == untilTouch && e.Kind == input.TouchDown && t.within(p, t.setup.Place(e)):
		t.start = e
		t.endWait(e, stage)
		t.consider(t.hand.latest, stage) // a slow keyboard's key can arrive after a touch that followed it
	}
}

func (t *Task) isAwaited(p *phase, key string) bool {
	if p.awaited == (word{}) {
		return key == t.setup.StartKey
	}
	return strings.EqualFold(key, p.awaited.of(t.values))
}

// within reports whether a place is where a phase asks for.
func (t *Task) within(p *phase, place units.Point) bool {
	if p.on == nil {
		return true
	}
	item := t.itemAt(p.on, 0)
	return covers(&item, place, p.within, t.values, t.glass)
}

func (t *Task) endWait(cause input.Event, stage protocol.Stage) {
	p := t.waiting
	if t.decided() {
		return
	}
	if p == t.study.lastWait() {
		t.armed = t.acted(cause)
	}
	if p.index+1 >= t.study.lead() {
		t.state = running
	}
	t.endStretch(stage)
	t.play(p.index+1, protocol.Soonest, stage)
}

// acted returns when an event's act really took place, by the rig's known latencies.
func (t *Task) acted(e input.Event) units.Time {
	switch e.Kind {
	case input.KeyDown:
		return e.Time.Add(-t.setup.Latency.Key)
	case input.GazeSample:
		return e.Time
	}
	return e.Time.Add(-t.setup.Latency.Touch)
}

// reaction returns the time from the light of the stimulus, which must have appeared, to an act.
func (t *Task) reaction(e input.Event) time.Duration {
	return t.acted(e).Sub(t.opened()) - t.setup.Latency.Display
}

// consider takes the first listed key or new contact as the response.
func (t *Task) consider(e input.Event, stage protocol.Stage) {
	r := &t.study.response
	counts := e.Kind == input.TouchDown && r.touch || e.Kind == input.KeyDown && slices.Contains(r.keys, e.Name)
	if !counts || t.armed == 0 || t.acted(e) <= t.armed || t.decided() || t.opened() != 0 && t.reaction(e) > ms(r.giveUp, t.values) {
		return
	}
	if t.answer = e; r.trigger != 0 {
		stage.Mark(display.Marker{Code: r.trigger, Name: "response", Time: t.acted(e)})
	}
}
