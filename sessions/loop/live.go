package loop

import (
	"math"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/units"
)

// Recorder keeps the steps of a sitting.
type Recorder interface {
	// Add copies a step. For one with no results it allocates nothing and does not wait.
	Add(step *journal.Step)
	// Await returns once every result added so far is safe, or with the reason why it never will be.
	Await() error
}

// Ends are what a live loop is plugged into.
type Ends struct {
	Clock   Clock
	Queue   *input.Queue
	Surface display.Surface
	Markers []display.MarkerSink
	// Tell must not wait.
	Tell func(Line)
	// Recorder and Speaker may be nil.
	Recorder Recorder
	Speaker  display.Speaker
}

// Outcome is how a live sitting went.
type Outcome struct {
	Ending
	MissedFrames int
}

// live finds each next event of a sitting, by presenting scenes and waiting for devices and timers.
type live struct {
	*Loop
	Ends
	setup  *protocol.Setup
	worker *worker

	drawn      display.Scene
	drawnValid bool
	lastOnset  units.Time
	held       input.Event // taken from the queue, and waiting its turn
	holding    bool

	// While animating, each frame is begun, then offered to the task, then presented.
	frame        units.Time
	frameBegun   units.Time
	frameOffered bool
	wasAnimated  bool
	missed       int
}

// Run plays one sitting from the given moment. After an error, the outcome gives it as the reason.
func (l *Loop) Run(now units.Time, setup *protocol.Setup, ends Ends) (Outcome, error) {
	run := &live{Loop: l, Ends: ends, setup: setup, worker: startWorker(ends.Clock)}
	defer run.worker.stop()
	if err := run.play(now); err != nil {
		return Outcome{Ending{Reason: err.Error()}, run.missed}, err
	}
	return Outcome{*l.stage.ending, run.missed}, nil
}

func (r *live) play(now units.Time) (err error) {
	defer catchPanic(&err)
	r.begin(now, r.setup)
	for err = r.dispatch(); err == nil && r.stage.ending == nil; {
		if r.event, err = r.next(); err == nil {
			r.advance(&r.event)
			err = r.dispatch()
		}
	}
	return err
}

func (r *live) dispatch() error {
	if r.stage.compute && r.stage.job.function != nil {
		r.worker.give(&r.stage.job)
	}
	for _, marker := range r.stage.markers {
		r.mark(marker)
	}
	if r.Speaker != nil {
		for _, sound := range r.stage.sounds {
			r.Speaker.Play(sound)
		}
	}
	for _, line := range r.stage.lines {
		r.Tell(line)
	}
	if r.Recorder == nil {
		return nil
	}
	r.Recorder.Add(&r.step)
	if r.stage.awaitSaved {
		return r.Recorder.Await()
	}
	return nil
}

func (r *live) mark(marker display.Marker) {
	for _, sink := range r.Markers {
		sink.Send(marker)
	}
}

func (r *live) next() (input.Event, error) {
	if r.stage.animate || r.frame != 0 {
		return r.nextAnimated()
	}
	for {
		var swapAt units.Time
		if r.stage.pending {
			if err := r.draw(&r.stage.wanted); err != nil {
				return input.Event{}, err
			}
			swapAt = r.swapTime()
		}
		now := r.Clock.Now()
		if r.stage.pending && now >= swapAt {
			return r.present()
		}
		if e, ok := r.take(now); ok {
			return e, nil
		}
		if !r.stage.pending && r.stage.hasAhead {
			if err := r.draw(&r.stage.ahead); err != nil {
				return input.Event{}, err
			}
		}
		_, _, timer := r.nextTimer(now)
		if err := r.Clock.Wait(earliest(swapAt, timer, r.agenda.next()), r.Queue.Urgent()); err != nil {
			return input.Event{}, err
		}
	}
}

func (r *live) nextAnimated() (input.Event, error) {
	if r.frame == 0 {
		frame, err := r.Surface.NextFrame()
		if err != nil {
			return input.Event{}, err
		}
		r.frame, r.frameBegun = frame, r.Clock.Now()
	}
	if !r.frameOffered && r.stage.animate {
		// Only what came before the frame began goes first, so that a flooding device cannot hold it up.
		if e, ok := r.take(r.frameBegun); ok {
			return e, nil
		}
		r.frameOffered = true
		return input.Event{Kind: input.Frame, Time: r.frame, Arrived: r.frameBegun}, nil
	}
	if err := r.draw(&r.stage.wanted); err != nil {
		return input.Event{}, err
	}
	return r.present()
}

// swapTime is just after the refresh before the one that is wanted, which leaves the swap the most room to be late.
func (r *live) swapTime() units.Time {
	due, period := r.stage.due, r.setup.Display.Period
	if due == protocol.Soonest {
		return protocol.Soonest
	}
	if r.lastOnset != 0 {
		due = r.lastOnset.Add(time.Duration(protocol.Frames(due.Sub(r.lastOnset), period)) * period)
	}
	return due.Add(-period * 9 / 10)
}

func (r *live) draw(scene *display.Scene) error {
	if r.drawnValid && r.drawn.Equal(scene) {
		return nil
	}
	r.drawn.CopyFrom(scene)
	r.drawnValid = true
	return r.Surface.Draw(scene)
}

func (r *live) present() (input.Event, error) {
	onset, err := r.Surface.Present()
	if err != nil {
		return input.Event{}, err
	}
	if scene := &r.stage.wanted; scene.Trigger != 0 && r.stage.pending {
		r.mark(display.Marker{Code: scene.Trigger, Name: scene.Name, Time: onset.Add(r.setup.Latency.Display)})
	}
	shown := input.Event{Kind: input.Shown, Time: onset, Arrived: r.Clock.Now()}
	if r.wasAnimated && r.frame != 0 {
		shown.ID = max(0, int(math.Round(float64(onset.Sub(r.lastOnset))/float64(r.setup.Display.Period)))-1)
		r.missed += shown.ID
	}
	r.wasAnimated, r.frame, r.frameOffered = r.frame != 0, 0, false
	r.lastOnset, r.drawnValid = onset, false
	return shown, nil
}

// take returns whichever came first, up to a time: a device's event, a simulated one, or a timer.
func (r *live) take(until units.Time) (input.Event, bool) {
	if r.worker.finished() && r.stage.job.function != nil {
		r.stage.computed = r.worker.results
		return input.Event{Kind: input.Computed, Time: until, Arrived: until}, true
	}
	if !r.holding {
		select {
		case r.held = <-r.Queue.Events():
			r.holding = true
		default:
		}
	}
	var queued units.Time
	if r.holding {
		queued = max(r.held.Arrived, 1)
	}
	id, timer, due := r.nextTimer(until)
	switch first := earliest(queued, r.agenda.next(), due); {
	case first == 0 || first > until:
		return input.Event{}, false
	case first == queued:
		r.holding = false
		return r.held, true
	case first == r.agenda.next():
		e := r.agenda.take()
		if r.supervisor.paused && e.Kind == input.KeyDown {
			return r.take(until) // a pause is the experimenter's to end
		}
		return e, true
	}
	return input.Event{Kind: input.Timer, ID: id, Time: timer, Arrived: until}, true
}

// nextTimer returns the task's next timer, and when it may be delivered: in a trial, not before silent devices have answered.
func (r *live) nextTimer(now units.Time) (id int, at, due units.Time) {
	id, at = r.stage.nextTimer()
	task, _ := r.supervisor.current()
	return id, at, r.Queue.Admit(at, now, !r.supervisor.paused && task.InTrial())
}

// earliest returns the least of the times that are not 0.
func earliest(a, b, c units.Time) (first units.Time) {
	for _, t := range [...]units.Time{a, b, c} {
		if t != 0 && (first == 0 || t < first) {
			first = t
		}
	}
	return first
}
