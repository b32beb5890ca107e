package catching

import (
	"math/rand/v2"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/model/forecast"
	"handeye/protocol"
	"handeye/units"
)

// phase is what the task is doing. It names the scene, except that the blank has a name of its own.
type phase string

const (
	instructing phase = protocol.SceneInstructions
	announcing  phase = "announcement" // of a calibration, or of the end of practice
	calibrating phase = "calibration"
	askingRedo  phase = "redo"
	resting     phase = "rest"
	rested      phase = "rested"
	ready       phase = "ready"
	held        phase = "held"
	flying      phase = "flight"
	afterwards  phase = "after"
	finished    phase = protocol.SceneFinished

	sceneBlank = "blank"
)

// farewell is how long the last words stay unless the participant dismisses them.
const farewell = 3 * time.Second

// task is the state of one session.
type task struct {
	*settings
	plan    protocol.Plan
	layout  layout
	streams streams

	queue   []planned
	repeats *rand.Rand
	// mainDone counts planned main throws that will not come again.
	mainDone                              int
	practiceOver, restDue, calibrationDue bool
	results                               []result
	calibrator                            calibrator
	// calibratedOn is the sitting in which the calibration holds. Each has a Setup of its own.
	calibratedOn *protocol.Setup
	// live is nil with no model.
	live *forecast.Live

	// What follows holds until the next Begin.
	setup   protocol.Setup
	focalCM float64
	words   *wording
	scene   display.Scene
	phase   phase
	message string
	// now is when the frame being made will light up, and since is the same for the phase's first frame.
	now, since units.Time
	button     button
	pointer    pointer
	throw      throw
	// placeChecked is set once the head's place has been compared with the layout's.
	placeChecked bool
}

// NewTask implements protocol.Protocol.
func (s *settings) NewTask(plan protocol.Plan) protocol.Task {
	t := &task{settings: s, plan: plan, layout: s.layOut(), queue: s.schedule(plan), repeats: plan.Random(streamRepeats)}
	t.streams = newStreams(s.Tracking.MaxGap.Duration(), t.layout.fixedEye)
	t.calibrator.order = plan.Random(streamTargets)
	t.scene.Items, t.scene.World.Solids = make([]display.Item, 0, 3), make([]display.Solid, 0, 3)
	if s.model != nil {
		t.live = s.model.Live()
	}
	return t
}

// Begin implements protocol.Task.
func (t *task) Begin(now units.Time, setup *protocol.Setup, stage protocol.Stage) {
	t.setup, t.now, t.focalCM = *setup, now, focalLength(setup.Screen, t.FixedView.FieldOfView)
	t.streams.reset(setup.Streams)
	t.pointer = pointer{at: t.layout.onGlass(t.layout.arrival.centre, t.focalCM), moved: now}
	t.placePaddle(t.layout.arrival.centre[2])
	t.words = t.Text.forRig(setup.StartKey, !t.streams.hasPaddle)
	t.button, t.throw, t.placeChecked = button{}, throw{}, false
	brokenOff := t.calibrator.announced || t.phase == calibrating || t.phase == askingRedo
	t.calibrator.breakOff()
	t.calibrationDue, t.restDue = t.calibrationDue || brokenOff, false
	if setup != t.calibratedOn {
		t.calibratedOn, t.calibrator.current, t.calibrationDue = setup, 0, len(t.queue) > 0
	} else if t.streams.hasGaze && !t.calibrationDue && len(t.queue) > 0 {
		stage.Tell("Gaze keeps its calibration. If the headset was moved in the pause, recalibrate it from the console.", false)
	}
	if len(t.queue) > 0 {
		t.enter(instructing, t.words.prompted(t.words.Instructions))
	} else {
		t.proceed(stage)
	}
	stage.Animate(true)
	t.compose()
	stage.Show(&t.scene, protocol.Soonest)
}

// ForgetGaze implements protocol.GazeUser. A throw under way keeps its calibration.
func (t *task) ForgetGaze() { t.calibratedOn = nil }

// InTrial implements protocol.Task. A throw is scored soon after its flight, so what is left of it can be cut short.
func (t *task) InTrial() bool { return t.phase == flying }

// Handle implements protocol.Task.
func (t *task) Handle(e input.Event, stage protocol.Stage) {
	switch e.Kind {
	case input.PoseSample:
		t.streams.addPose(e)
	case input.GazeSample:
		t.streams.addGaze(e, t.setup.Screen, t.focalCM)
	case input.Retraction:
		t.streams.retract(e)
	case input.Stall:
		if length := time.Duration(e.ID) * time.Millisecond; t.phase == flying && t.throw.stalled == 0 && length > t.Tracking.MaxGap.Duration() {
			t.throw.stalled = e.Time
		}
	case input.Frame:
		t.now = e.Time.Add(t.setup.Latency.Display)
		t.scene.Trigger = 0
		t.advance(stage)
		if t.since == 0 {
			t.since = t.now
		}
		t.compose()
		stage.Show(&t.scene, e.Time)
	case input.Shown:
		if t.phase == flying {
			t.throw.shown(e.Time.Add(t.setup.Latency.Display), e.ID)
		}
	case input.Computed:
		t.takePrediction(stage.Computed())
	case input.DeviceLost, input.Timer:
		if t.phase == flying {
			t.score(stage)
		}
	case input.KeyDown, input.KeyUp:
		t.handleKey(e, stage)
	case input.Hover, input.TouchDown, input.TouchMove, input.TouchUp:
		t.handlePointer(e, stage)
	}
}

func (t *task) enter(next phase, message string) {
	t.phase, t.message, t.since = next, message, 0
}

// lasted reports whether the phase has been seen for so long.
func (t *task) lasted(d time.Duration) bool { return t.since != 0 && t.now.Sub(t.since) >= d }

func (t *task) isAutomatic() bool { return t.setup.StartKey == protocol.AutomaticStart }

// advance does what the passing of time calls for.
func (t *task) advance(stage protocol.Stage) {
	switch t.phase {
	case instructing, announcing, rested, askingRedo:
		if t.isAutomatic() && t.lasted(inSeconds(t.Automatic.ReadingSeconds)) {
			t.dismiss(stage)
		}
	case calibrating:
		t.advanceCalibration(stage)
	case resting:
		if t.lasted(inSeconds(t.Plan.RestSeconds)) {
			t.enter(rested, t.words.prompted(t.message))
		}
	case ready:
		if t.isAutomatic() && t.lasted(t.Automatic.Ready.Duration()) {
			t.showBall()
		}
	case held:
		if t.throw.released || t.isAutomatic() && t.lasted(t.Automatic.Hold.Duration()) {
			t.launch(stage)
		}
	case flying:
		t.advanceThrow(stage)
	case afterwards:
		t.advanceThrow(stage)
		if t.now.Sub(t.throw.launched) >= t.Timing.Trial.Duration() {
			t.proceed(stage)
		}
	case finished:
		if t.lasted(farewell) {
			t.dismiss(stage)
		}
	}
}

// dismiss leaves a screen of text.
func (t *task) dismiss(stage protocol.Stage) {
	switch {
	case t.phase == finished:
		stage.End(true, "finished")
	case t.phase == askingRedo || t.calibrator.announced:
		t.startCalibration()
	default:
		t.proceed(stage)
	}
}

// proceed moves on to whatever is due.
func (t *task) proceed(stage protocol.Stage) {
	stage.AwaitSaved()
	switch {
	case t.practiceOver:
		t.practiceOver = false
		t.enter(announcing, t.words.prompted(t.words.PracticeOver))
	case t.restDue:
		t.restDue = false
		t.enter(resting, joinLines(t.words.Rest, t.scoreLine(false)))
	case t.calibrationDue && t.streams.hasGaze:
		t.calibrationDue, t.calibrator.announced = false, true
		t.enter(announcing, t.words.prompted(t.words.Calibration))
	case len(t.queue) == 0:
		t.enter(finished, joinLines(t.words.Finished, t.scoreLine(false)))
	default:
		t.throw = t.newThrow(t.queue[0])
		t.placePaddle(t.throw.arrival[2])
		t.enter(ready, t.words.Ready)
	}
}

// retire takes the throw just made off the queue, and notes what falls due after it.
func (t *task) retire(repeat bool) {
	made := t.queue[0]
	t.queue = t.queue[1:]
	switch {
	case repeat:
		t.repeatLater(made)
	case made.practice:
		t.practiceOver = !t.queue[0].practice
	default:
		t.mainDone++
		due := func(every int) bool { return every > 0 && t.mainDone%every == 0 }
		t.restDue = due(t.Plan.RestEvery) && len(t.queue) > 0
		t.calibrationDue = due(t.Calibration.Every) || len(t.queue) == 0
	}
}
