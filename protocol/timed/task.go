package timed

import (
	"slices"

	"handeye/input"
	"handeye/model/belief"
	"handeye/protocol"
	"handeye/units"
)

type state int

const (
	reading state = iota // a text waits for a key
	resting              // the part of a rest that no key can end
	offered              // a trial is asked for, or waits to be started
	running
	feedback
	closing
)

const (
	stateTimer = iota // means something else in each state
	holdTimer
)

// Task is one session of a study.
type Task struct {
	study       *Study
	participant string
	agenda
	climbs []*climb
	belief *belief.Online
	tally  tally

	setup *protocol.Setup
	glass glass
	state state
	// since is the onset of the scene that waits, or 0 until it appears. Input from before it is stale.
	since units.Time
	// unread lists the texts still to be shown before the next trial.
	unread   []template
	restOwed bool
	repeated bool
	silence  protocol.Silence
	hand     hand

	values values
	climb  *climb
	rung   int
	script script
	attempt
	result result
	scores scores
}

// NewTask implements protocol.Protocol.
func (s *Study) NewTask(plan protocol.Plan) protocol.Task {
	t := &Task{study: s, participant: plan.Participant, agenda: newAgenda(s.schedule(plan)), values: make(values, len(s.variables))}
	t.tally.outcomes = map[*outcome][]float64{}
	if s.model != nil {
		t.belief = belief.NewOnline(s.layout(), s.model.alpha, len(s.design.groups))
		t.belief.StartBlock(t.slot.group)
	}
	return t
}

// Begin implements protocol.Task.
func (t *Task) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	t.abandon()
	t.hand = hand{}
	if setup != t.setup {
		t.setup, t.glass = setup, glassOf(setup)
		t.restOwed, t.unread = false, append([]template{t.study.texts.instructions}, t.blockTexts()...)
	}
	t.offerNext(protocol.Soonest, stage)
}

// abandon drops an unfinished trial, which will be run again.
func (t *Task) abandon() {
	t.repeated = t.repeated || t.state == running && t.opened() != 0
	t.state, t.since = reading, 0
}

// InTrial implements protocol.Task. The closing moments count too, so that a finished session is never left open.
func (t *Task) InTrial() bool { return t.state == running || t.finished() }

// Handle implements protocol.Task.
func (t *Task) Handle(e input.Event, stage protocol.Stage) {
	t.hand.follow(e, t.setup)
	goesOn := t.since != 0 && e.Time >= t.since && t.setup.GoesOn(e)
	switch {
	case t.state == offered || t.state == running:
		t.handleInTrial(e, stage)
	case e.Kind == input.Shown:
		t.appeared(e.Time, stage)
	case t.state == resting && e.Kind == input.Timer:
		t.restOwed, t.unread = false, slices.Insert(t.unread, 0, t.study.texts.restOver)
		t.offerNext(protocol.Soonest, stage)
	case t.state == reading && goesOn:
		t.unread = t.unread[1:]
		t.offerNext(protocol.Soonest, stage)
	case t.state == closing && (goesOn || e.Kind == input.Timer):
		stage.End(true, "every trial is done")
	}
}

// offerTrial asks for the first scene of the coming trial.
func (t *Task) offerTrial(at units.Time, stage protocol.Stage) {
	t.timeline.Halt(stage)
	if v := t.study.staircase(); v != nil && t.slot.block > 0 {
		t.climb = t.climbFor(v)
		t.rung = t.climb.next(v.stairs)
		t.values[v.index] = v.values[t.rung]
	}
	t.compose()
	t.state, t.attempt = offered, attempt{timeline: protocol.Timeline{Period: t.setup.Display.Period}}
	stage.AwaitSaved()
	t.play(0, at, stage)
}

func (t *Task) finishTrial(stage protocol.Stage) {
	t.endStretch(stage)
	t.judge()
	t.tally.add(&t.result, t.slot.block == 0)
	stage.Record(t.row())
	if d := &t.study.design; (t.result.outcome.redo || d.redoSpoiled && t.result.spoiled) && t.slot.block > 0 && t.slot.attempt < d.redoLimit {
		t.redo()
	}
	stage.Tell(t.status(), true)
	t.showFeedback(stage)

	if t.repeated = false; t.advance() {
		t.restOwed, t.unread = t.before.block > 0, t.blockTexts()
		if t.belief != nil {
			t.belief.StartBlock(t.slot.group)
		}
	}
	if t.study.mindsSilence() && t.silence.Add(t.result.outcome != t.study.outcomes.none, stage) {
		t.unread = slices.Insert(t.unread, 0, t.study.texts.noTouches)
	}
}

// mindsSilence is false where no response may well mean that nothing was seen, unless the file asks otherwise.
func (s *Study) mindsSilence() bool {
	return s.texts.noTouches != "" || len(s.response.keys) == 0 && s.staircase() == nil
}
