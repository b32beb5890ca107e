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
	// Onset is when it appeared, or 0 if it has not yet.
	Onset units.Time
}

// Timeline shows cues in turn. Each is due a whole number of refreshes after the first, so one that comes late does
// not delay those after it.
type Timeline struct {
	Cues   []Cue
	Period time.Duration

	shown int
}

// Start asks for the first cue on the next refresh.
func (t *Timeline) Start(stage Stage) {
	t.shown = 0
	for i := range t.Cues {
		t.Cues[i].Onset = 0
	}
	stage.Show(t.Cues[0].Scene, Soonest)
}

// Advance takes the onset of the cue last asked for, and asks for the next.
func (t *Timeline) Advance(onset units.Time, stage Stage) {
	t.Cues[t.shown].Onset = onset
	if t.shown++; !t.Done() {
		stage.Show(t.Cues[t.shown].Scene, t.Cues[0].Onset.Add(t.Intended(t.shown)))
	}
}

// Done reports whether every cue has appeared.
func (t *Timeline) Done() bool { return t.shown == len(t.Cues) }

// Intended returns how long after the first a cue was due.
func (t *Timeline) Intended(cue int) time.Duration {
	return time.Duration(t.Cues[cue].Frame) * t.Period
}

// Achieved returns how long after the first a cue appeared.
func (t *Timeline) Achieved(cue int) time.Duration { return t.Cues[cue].Onset.Sub(t.Cues[0].Onset) }

// OnTime reports whether each cue came on its own refresh.
func (t *Timeline) OnTime() bool {
	for cue := range t.Cues {
		if (t.Achieved(cue) - t.Intended(cue)).Abs() >= t.Period/2 {
			return false
		}
	}
	return true
}
