package export

import (
	"slices"

	"handeye/input"
	"handeye/sessions"
	"handeye/sessions/journal"
)

// reach is how many steps back a retraction can mark samples: half a second of sixteen 1 kHz streams. Trackers
// retract about 0.15 s.
const reach = sessions.StepLasts * 4 / 5

type stepTaker func(step *journal.Step, at sessions.Occasion) error

// retractor holds steps back, so that samples which their tracker later withdraws are passed on as invalid.
type retractor struct {
	next stepTaker
	held []heldStep
}

type heldStep struct {
	step *journal.Step
	at   sessions.Occasion
}

func (r *retractor) add(step *journal.Step, at sessions.Occasion) error {
	if e := step.Event; e != nil && e.Kind == input.Retraction {
		for _, earlier := range r.held {
			if sample := earlier.step.Event; sample != nil && earlier.at.Sitting == at.Sitting && sample.Source == e.Source && sample.IsSample() && sample.Time > e.Time {
				sample.Invalid = true
			}
		}
	}
	if r.held = append(r.held, heldStep{step, at}); len(r.held) < sessions.StepLasts {
		return nil
	}
	return r.release(len(r.held) - reach)
}

func (r *retractor) release(count int) error {
	for _, oldest := range r.held[:count] {
		if err := r.next(oldest.step, oldest.at); err != nil {
			return err
		}
	}
	r.held = slices.Delete(r.held, 0, count)
	return nil
}
