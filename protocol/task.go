// Package protocol defines what a task is, and holds the parts that tasks share.
//
// A task is a pure, deterministic state machine. Events go in; scenes and results come out through a Stage. It reads
// no clock, device, file or global random source, so the same events always give the same results.
package protocol

import (
	"handeye/display"
	"handeye/input"
	"handeye/units"
)

// Task is one session's state. During a trial its methods allocate nothing.
type Task interface {
	// Begin starts the task, or takes it up again after a pause or in a new sitting. It abandons any unfinished
	// trial, forgets held keys and all earlier times, and shows a scene. No timer or scene is pending then.
	Begin(now units.Time, setup *Setup, stage Stage)
	// Handle takes one event. While the session is paused, the task gets none.
	Handle(e input.Event, stage Stage)
	// InTrial reports whether a pause now would cost a trial. A pause or stop waits until this is false, so every
	// trial must end by itself. A task that cannot finish one without a lost device abandons it.
	InTrial() bool
}

// Stage is how a task acts. Scenes are copied, so a task may change and reuse them.
type Stage interface {
	// Show asks for a scene on the refresh nearest the given time, or on the next one if that is Soonest or past.
	// It replaces a request that is still waiting. A Shown event reports the onset.
	Show(scene *display.Scene, at units.Time)
	// DrawAhead names the scene most likely to follow the one last asked for, so that a key needs no drawing.
	DrawAhead(scene *display.Scene)
	// Animate starts or stops Frame events, one for each refresh. The task answers each with Show.
	Animate(on bool)
	// SetTimer asks for a Timer event, and replaces the timer of that ID. IDs run from 0 to MaxTimers-1.
	SetTimer(id int, at units.Time)
	// CancelTimer withdraws a timer.
	CancelTimer(id int)
	// Compute has a function applied off the loop, to a copy of its arguments. A Computed event reports the end. It
	// replaces a computation that has not yet reported.
	Compute(f Function, arguments []float32)
	// Computed returns the results while that event is handled. They are journalled, so a replay gets the same.
	Computed() []float32

	// Record stores a finished trial: a struct whose fields are tagged as Columns describes. Saving begins at once,
	// off the loop.
	Record(trial any)
	// AwaitSaved holds the loop until all that was recorded is on disk. A task calls it before it offers a trial.
	AwaitSaved()
	// Note journals a result that is not a trial, such as a calibration. The value is tagged as for encoding/json.
	Note(topic string, value any)
	// Tell gives the experimenter a line to read. Status lines replace one another; others stay.
	Tell(line string, status bool)

	// Mark sends a marker to the rig's trigger lines.
	Mark(marker display.Marker)
	// Play makes a sound, where there is audio.
	Play(sound display.Sound)
	// End finishes the sitting. Complete means that nothing is left to resume.
	End(complete bool, reason string)
}

// Function is work too slow for a frame, such as a model's prediction.
type Function interface {
	// Apply appends its results, which depend on the arguments alone, and allocates nothing. It runs beside the task,
	// though never beside itself.
	Apply(results, arguments []float32) []float32
}

// MaxValues is how many arguments, and how many results, a Function can have.
const MaxValues = 2048

// Soonest asks for a scene on the next refresh.
const Soonest units.Time = 0

// MaxTimers is how many timers a task can have.
const MaxTimers = 8
