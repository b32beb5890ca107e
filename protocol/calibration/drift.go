package calibration

import (
	"fmt"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// DriftTopic is the topic under which a drift check is journalled.
const DriftTopic = "drift_check"

// Drifted is the reason for a sitting that ends at a failed check.
const Drifted = "the touchscreen has drifted: run `handeye calibrate`, then `handeye resume`"

const keyQuit = "q"

// driftNote is journalled when a check is passed, failed or skipped. A failure that is then skipped gives two notes.
type driftNote struct {
	Outcome   string        `json:"outcome"`
	Tolerance units.Degrees `json:"tolerance_deg"`
	Touches   []touchError  `json:"touches,omitempty"`
}

type driftCheck struct {
	setup  *protocol.Setup
	prompt touchPrompt
	probe  touchProbe
}

// NewDriftCheck returns the quick check that touches still land within Setup.DriftTolerance. It ends as complete if
// the experiment may go on: when it is passed, or skipped with space.
func NewDriftCheck() protocol.Task { return &driftCheck{} }

func (d *driftCheck) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	// Three places that are not on one line show any shift, stretch, turn or swap.
	screen := setup.Screen
	places := []units.Point{screen.FromFraction(0.2, 0.25), screen.FromFraction(0.8, 0.25), screen.FromFraction(0.5, 0.75)}
	d.setup, d.probe = setup, touchProbe{places: places, tolerance: setup.DriftTolerance}
	d.ask(stage)
}

func (*driftCheck) InTrial() bool { return false }

func (d *driftCheck) Handle(e input.Event, stage protocol.Stage) {
	touch, answered := d.prompt.handle(e, stage)
	switch {
	case answered:
		if d.probe.take(d.setup.Screen, d.setup.Place(touch)); d.probe.done() {
			d.judge(stage)
		} else {
			d.ask(stage)
		}
	case d.prompt.pressed(e, input.KeySpace):
		stage.CancelTimer(settleTimer)
		d.note("skipped", "Touch check skipped.", stage)
		stage.End(true, "the touch check was skipped")
	case d.probe.done() && d.prompt.pressed(e, keyRepeat):
		d.Begin(e.Time, d.setup, stage)
	case d.probe.done() && d.prompt.pressed(e, keyQuit):
		stage.End(false, Drifted)
	}
}

func (d *driftCheck) ask(stage protocol.Stage) {
	d.prompt.ask(d.setup.Screen, d.probe.next(), d.probe.words()+"\nSpace skips this check", stage)
}

func (d *driftCheck) judge(stage protocol.Stage) {
	if d.probe.passed() {
		d.note("passed", "Touch check passed. "+d.probe.summary(), stage)
		stage.End(true, "the touch check was passed")
		return
	}
	words := fmt.Sprintf("Touches miss by more than %g°. %s", d.probe.tolerance, d.probe.summary())
	d.note("failed", words, stage)
	d.prompt.tell(d.probe.picture(d.setup.Screen, words+"\nQ stops, to calibrate. R checks again. Space goes on regardless, and that is recorded."), stage)
}

func (d *driftCheck) note(outcome, words string, stage protocol.Stage) {
	stage.Note(DriftTopic, driftNote{outcome, d.probe.tolerance, d.probe.errors})
	stage.Tell(words, false)
}
