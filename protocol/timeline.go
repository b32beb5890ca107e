package protocol

import (
	"math"
	"time"

	"handeye/display"
	"handeye/units"
)

// Frames returns the whole number of refreshes nearest to a duration. A duration within a hair of half way rounds
// up, so that noise in the measured period cannot change the answer from one sitting to the next.
func Frames(d, period time.Duration) int {
	return int(math.Floor(float64(d)/float64(period) + 0.5 + 1e-3))
}

// Cue is one change of scene.
type Cue struct {
	Scene *display.Scene
	// Frame is the refresh on which it is due, counted from the first cue's measured onset.
	Frame int
	// Moving has the scene drawn afresh on every refresh until the next cue.
	Moving bool
	// Onset is when it appeared, or 0 if it has not yet.
	Onset units.Time
}

// Timeline shows cues in turn. Each is due a whole number of refreshes after the first, so one that comes late does
// not delay those after it.
type Timeline struct {
	Cues   []Cue
	Period time.Duration

	shown int
	// While a cue moves, changing says that the scene last asked for is the next cue's.
	moving, changing bool
	latest           units.Time
	missed           int
}

// StartAt asks for the first cue on the refresh nearest a time, which may be Soonest.
func (t *Timeline) StartAt(at units.Time, stage Stage) {
	t.Halt(stage)
	t.shown, t.missed = 0, 0
	for i := range t.Cues {
		t.Cues[i].Onset = 0
	}
	stage.Show(t.Cues[0].Scene, at)
}

// Start asks for the first cue on the next refresh.
func (t *Timeline) Start(stage Stage) { t.StartAt(Soonest, stage) }

// Advance takes the onset of the scene last asked for, and asks for the next. It reports whether that was a new cue.
func (t *Timeline) Advance(onset units.Time, stage Stage) bool {
	if t.moving {
		t.missed += max(Frames(onset.Sub(t.latest), t.Period)-1, 0)
	}
	if t.latest = onset; t.moving && !t.changing {
		return false
	}
	cue := &t.Cues[t.shown]
	cue.Onset, t.changing = onset, false
	if cue.Moving != t.moving {
		t.moving = cue.Moving
		stage.Animate(t.moving)
	}
	if t.shown++; !t.Done() && !t.moving {
		stage.Show(t.Cues[t.shown].Scene, t.Due(t.shown))
	}
	return true
}

// Next answers a Frame event with the cue to show for it. No cue is passed over, however late the frame.
func (t *Timeline) Next(frame units.Time) int {
	if t.changing = !t.Done() && Frames(frame.Sub(t.Cues[0].Onset), t.Period) >= t.Cues[t.shown].Frame; t.changing {
		return t.shown
	}
	return t.shown - 1
}

// Halt ends any motion. The task must then show something else.
func (t *Timeline) Halt(stage Stage) {
	if t.moving {
		stage.Animate(false)
	}
	t.moving, t.changing = false, false
}

// Shown returns how many cues have appeared.
func (t *Timeline) Shown() int { return t.shown }

// Done reports whether every cue has appeared.
func (t *Timeline) Done() bool { return t.shown == len(t.Cues) }

// Due returns when a cue should appear, once the first has.
func (t *Timeline) Due(cue int) units.Time { return t.Cues[0].Onset.Add(t.Intended(cue)) }

// Intended returns how long after the first a cue was due.
func (t *Timeline) Intended(cue int) time.Duration {
	return time.Duration(t.Cues[cue].Frame) * t.Period
}

// Achieved returns how long after the first a cue appeared.
func (t *Timeline) Achieved(cue int) time.Duration { return t.Cues[cue].Onset.Sub(t.Cues[0].Onset) }

// Missed returns how many refreshes went unfilled while a cue moved.
func (t *Timeline) Missed() int { return t.missed }

// OnTime reports whether each cue so far came on its own refresh, and motion missed none.
func (t *Timeline) OnTime() bool {
	for cue := range t.shown {
		if (t.Achieved(cue) - t.Intended(cue)).Abs() >= t.Period/2 {
			return false
		}
	}
	return t.missed == 0
}
