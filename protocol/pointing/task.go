package pointing

import (
	"slices"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/model/belief"
	"handeye/model/reach"
	"handeye/protocol"
	"handeye/units"
)

type phase int

const (
	reading  phase = iota // a text waits for a key
	resting               // the part of a rest that no key can end
	fixating              // the fixation dot waits for the key
	running               // from the key until the trial is judged
	feedback
	closing
)

// The cues of a trial.
const (
	intermediateOn = iota
	intermediateOff
	targetOn
	targetOff
)

// The one timer means something else in each phase.
const phaseTimer = 0

// Task is one pointing session.
type Task struct {
	settings    *Settings
	participant string
	slots       []slot
	done        int // trials finished
	model       *belief.Online
	tally       tally

	tailor   tailor
	probes   []probe
	tailored *Tailored

	setup  *protocol.Setup
	places places
	phase  phase
	// since is the onset of the phase's scene, or 0 until it appears. A key from before it is stale.
	since units.Time
	// unread lists the texts still to be shown before the next trial.
	unread   []string
	restOwed bool

	scenes   scenes
	timeline protocol.Timeline
	key      input.Event
	touch    input.Event
	touched  bool
	gaveUp   bool
	// garbled means that the touch device lost data while the response was awaited.
	garbled  bool
	silence  protocol.Silence
	repeated bool
	row      Trial
	reach    reach.Recorder
}

// NewTask implements protocol.Protocol.
func (s *Settings) NewTask(plan protocol.Plan) protocol.Task {
	t := &Task{settings: s, participant: plan.Participant, slots: s.schedule(plan)}
	t.row.Belief = make([]float64, s.Layout.Targets)
	layout := belief.Arc(s.Layout.Targets, s.Layout.Spacing)
	if fixed := s.Model.Fixed; fixed != nil {
		t.model = belief.NewFixed(layout, s.Model.Alpha, belief.Parameters{Phi: fixed.Phi, Lambda: []float64{fixed.LambdaSequential, fixed.LambdaIndependent}})
	} else {
		t.model = belief.NewOnline(layout, s.Model.Alpha, len(conditions()))
	}
	t.timeline.Cues = []protocol.Cue{{Scene: &t.scenes.intermediate}, {Scene: &t.scenes.gap}, {Scene: &t.scenes.target}, {Scene: &t.scenes.blank}}
	t.startBlock()
	return t
}

func (t *Task) slot() slot { return t.slots[min(t.done, len(t.slots)-1)] }

func (t *Task) startBlock() { t.model.StartBlock(slices.Index(conditions(), t.slot().condition)) }

// Begin implements protocol.Task.
func (t *Task) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	t.abandon()
	if setup != t.setup {
		t.beginSitting(setup)
	}
	t.offerNext(protocol.Soonest, stage)
}

func (t *Task) beginSitting(setup *protocol.Setup) {
	t.setup, t.places = setup, t.settings.places(setup.Screen)
	t.reach.Reset()
	t.timeline.Period = setup.Display.Period
	t.timeline.Cues[intermediateOff].Frame = protocol.Frames(t.settings.Timeline.IntermediateOff.Duration(), setup.Display.Period)
	t.scenes.build(t.settings, t.places)
	if t.settings.Tailoring.HitRate > 0 {
		t.tailor, _ = newTailor(t.settings, setup.Display.Period, t.probes) // Suit has refused a display on which this fails
	}
	t.restOwed, t.unread = false, []string{t.settings.Text.Instructions}
	if t.slot().practice() {
		t.unread = append(t.unread, t.settings.Text.Practice)
	} else if t.practiceJustEnded() {
		t.unread = append(t.unread, t.settings.Text.PracticeOver)
	}
}

func (t *Task) practiceJustEnded() bool {
	return t.done > 0 && t.slots[t.done-1].practice() && !t.slot().practice()
}

// abandon drops an unfinished trial, which will be run again.
func (t *Task) abandon() {
	if t.phase == running {
		t.repeated = t.repeated || t.timeline.Cues[targetOn].Onset != 0
	}
	t.phase, t.since, t.touch = reading, 0, input.Event{}
}

// InTrial implements protocol.Task. The closing moments count too, so that a finished session is never left open.
func (t *Task) InTrial() bool { return t.phase == running || t.done == len(t.slots) }

// Handle implements protocol.Task.
func (t *Task) Handle(e input.Event, stage protocol.Stage) {
	t.reach.Add(e)
	if t.phase == running {
		t.handleInTrial(e, stage)
		return
	}
	switch {
	case e.Kind == input.Shown:
		t.appeared(e.Time, stage)
	case e.Kind == input.TouchDown:
		t.touch = e
	case e.Kind == input.Timer && t.phase == resting:
		t.restOwed, t.unread = false, append(t.unread, t.settings.Text.RestOver)
		t.offerNext(protocol.Soonest, stage)
	case e.Kind == input.Timer && t.phase == closing:
		stage.End(true, "every trial is done")
	case e.Kind == input.KeyDown && t.since != 0 && e.Time >= t.since:
		t.pressed(e, stage)
	}
}

func (t *Task) pressed(key input.Event, stage protocol.Stage) {
	switch {
	case t.phase == fixating && key.IsPress(t.setup.StartKey):
		t.startTrial(key, stage)
	case t.phase == reading && t.setup.GoesOn(key):
		t.unread = t.unread[1:]
		t.offerNext(protocol.Soonest, stage)
	case t.phase == closing && t.setup.GoesOn(key):
		stage.End(true, "every trial is done")
	}
}

func (t *Task) startTrial(key input.Event, stage protocol.Stage) {
	t.phase, t.key, t.touched, t.gaveUp, t.garbled = running, key, false, false, false
	t.timeline.Start(stage)
	stage.SetTimer(phaseTimer, key.Time.Add(t.settings.Timeline.GiveUp.Duration()+t.setup.Latency.Touch+protocol.Settle))
	if t.touch.Kind == input.TouchDown {
		t.consider(t.touch, stage) // a slow keyboard's key can arrive after a touch that followed it
	}
}

func (t *Task) handleInTrial(e input.Event, stage protocol.Stage) {
	switch e.Kind {
	case input.Shown:
		t.timeline.Advance(e.Time, stage)
	case input.TouchDown:
		t.consider(e, stage)
	case input.Timer:
		t.gaveUp = true
	case input.Notice, input.Overflow:
		t.garbled = t.garbled || !t.touched && (e.Source == input.Touch || e.Source == input.Window && e.Uncertain)
	case input.DeviceLost:
		if !t.touched && !t.gaveUp && (e.Source == input.Touch || e.Source == input.Display || e.Source == input.Window) {
			t.abandon()
			return
		}
	}
	if t.timeline.Done() && (t.touched || t.gaveUp) {
		t.finishTrial(stage)
	}
}

// consider takes the first new contact after the key as the response. One from before it was resting on the glass.
func (t *Task) consider(touch input.Event, stage protocol.Stage) {
	if after := t.sinceKey(touch); t.touched || after <= 0 || after > t.settings.Timeline.GiveUp.Duration() {
		return
	}
	t.touch, t.touched = touch, true
	if code := t.settings.Triggers.Touch; code != 0 {
		stage.Mark(display.Marker{Code: byte(code), Name: "touch", Time: touch.Time.Add(-t.setup.Latency.Touch)})
	}
}

func (t *Task) sinceKey(touch input.Event) time.Duration {
	return touch.Time.Sub(t.key.Time) - t.setup.Latency.Touch + t.setup.Latency.Key
}

func (t *Task) finishTrial(stage protocol.Stage) {
	stage.CancelTimer(phaseTimer)
	sound := t.judge()
	stage.Record(&t.row)
	t.tally.add(&t.row)
	stage.Tell(t.status(), true)
	if t.slot().tailoring {
		t.learnOnset(sound, stage)
	}
	t.showFeedback(stage)

	t.done, t.repeated, t.touch = t.done+1, false, input.Event{}
	if t.silence.Add(t.row.Outcome != None, stage) {
		t.unread = append(t.unread, t.settings.Text.NoTouches)
	}
	if t.done == len(t.slots) || t.slot().inBlock > 1 {
		return
	}
	t.startBlock()
	if t.practiceJustEnded() {
		t.unread = append(t.unread, t.settings.Text.PracticeOver)
	} else {
		t.restOwed = true
	}
}

// Briefing is what the instructions and the practice teach a participant, and how far the session has got.
// It says nothing of where a target will be.
type Briefing struct {
	Setup        *protocol.Setup
	Settings     *Settings
	Targets      []units.Point
	Block, Trial int
	Condition    string
}

// Briefing serves a simulated participant.
func (t *Task) Briefing() Briefing {
	return Briefing{t.setup, t.settings, t.places.targets, t.slot().block, t.done, t.slot().condition}
}
