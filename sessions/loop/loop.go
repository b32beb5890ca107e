// Package loop is the one loop that runs, simulates, verifies and resumes a task. Only its ends differ.
package loop

import (
	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/units"
)

// Loop carries a task through its sittings, live or replayed.
type Loop struct {
	stage       stage
	supervisor  supervisor
	newPrelude  func(*protocol.Setup) protocol.Task
	participant protocol.Participant
	agenda      agenda
	schedule    func(input.Event)

	event input.Event
	shown display.Scene
	step  journal.Step
}

// Options are the parts of a loop that a task may do without.
type Options struct {
	PauseText string
	// Columns, unless 0, is how many values each trial must have.
	Columns int
	// Prelude returns a task to open a sitting with, or nil.
	Prelude func(*protocol.Setup) protocol.Task
	// Participant is a simulated person, or nil.
	Participant protocol.Participant
}

// New returns a loop whose task has not begun.
func New(task protocol.Task, options Options) *Loop {
	l := &Loop{newPrelude: options.Prelude, participant: options.Participant}
	l.supervisor = supervisor{stage: &l.stage, main: task, pauseText: options.PauseText}
	l.stage.markers, l.stage.sounds = make([]display.Marker, 0, 8), make([]display.Sound, 0, 8)
	l.stage.job, l.stage.columns = newJob(), options.Columns
	l.schedule = l.agenda.add
	return l
}

// begin takes the first step of a sitting.
func (l *Loop) begin(now units.Time, setup *protocol.Setup) {
	var prelude protocol.Task
	if l.newPrelude != nil {
		prelude = l.newPrelude(setup)
	}
	l.stage.clear()
	l.agenda.clear()
	l.supervisor.begin(now, setup, prelude)
	l.step = journal.Step{Trials: l.stage.trials, Notes: l.stage.notes}
}

// advance feeds the task one event, which must last as long as l.step, and leaves what came of it in l.step and l.stage.
func (l *Loop) advance(e *input.Event) {
	l.stage.clear()
	l.step = journal.Step{Event: e}
	switch e.Kind {
	case input.Shown:
		l.shown.CopyFrom(&l.stage.wanted)
		l.step.Scene, l.step.Due, l.stage.pending = &l.shown, l.stage.due, false
	case input.Timer:
		l.stage.CancelTimer(e.ID)
	case input.Computed:
		l.step.Values, l.stage.job.function = l.stage.computed, nil
	}
	l.supervisor.handle(e)
	l.step.Trials, l.step.Notes = l.stage.trials, l.stage.notes
	if e.Kind == input.Shown && l.participant != nil {
		l.participant.See(&l.shown, e.Time, l.schedule)
	}
}
