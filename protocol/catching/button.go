package catching

import (
	"time"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// longHold declines the offer to repeat a calibration. The default text calls it two seconds, to leave a margin.
const longHold = 1500 * time.Millisecond

// button is the participant's one control: the start key, or a contact when the paddle is on the pointer.
type button struct {
	// pressed is when it went down in the phase that is waiting for its release, or 0.
	pressed units.Time
	// key is the one that went down then, and is empty for a contact.
	key string
}

// handleKey lets the space bar stand in for the start key, so that the experimenter can throw or go on.
func (t *task) handleKey(e input.Event, stage protocol.Stage) {
	if t.setup.GoesOn(e) {
		t.press(e, stage)
	} else if e.Kind == input.KeyUp {
		t.release(e, stage)
	}
}

// press ignores one that was made before the phase could be seen.
func (t *task) press(e input.Event, stage protocol.Stage) {
	if t.since == 0 || e.Time < t.since {
		return
	}
	switch t.phase {
	case instructing, announcing, rested, finished:
		t.dismiss(stage)
	case askingRedo:
		t.button.pressed, t.button.key = e.Time, e.Name
	case ready:
		if !t.isAutomatic() && t.showBall() {
			t.button.pressed, t.button.key = e.Time, e.Name
		}
	}
}

func (t *task) release(e input.Event, stage protocol.Stage) {
	if t.button.pressed == 0 || e.Name != t.button.key {
		return
	}
	hold := e.Time.Sub(t.button.pressed)
	t.button.pressed = 0
	switch {
	case t.phase == askingRedo && hold >= longHold:
		t.acceptCalibration(stage)
	case t.phase == askingRedo:
		t.dismiss(stage)
	case t.phase == held && hold >= t.Timing.MinHold.Duration():
		t.throw.released = true
	case t.phase == held:
		t.enter(ready, t.words.TooShort)
	}
}

// showBall refuses while a stream is untracked: the throw would only be lost.
func (t *task) showBall() bool {
	_, untracked := t.streams.untracked(t.now, &t.Text)
	if !untracked {
		t.enter(held, "")
	}
	return !untracked
}
