package refresh

import (
	"time"

	"handeye/units"
)

type stampChoice int

const (
	fromDriver stampChoice = iota
	fromReturn
	fromFinish
)

// Timer gives the onset of each swap, by the method that Measure found best.
type Timer struct {
	*Clock
	Method string
	// Jitter is the median distance of a swap's raw time from its refresh.
	Jitter time.Duration

	from stampChoice
}

// Onset returns when a swap appeared.
func (t *Timer) Onset(s Stamps) units.Time {
	raw := t.raw(s)
	fitted := t.Observe(s.Asked, raw)
	if raw == s.Driver {
		return raw
	}
	return fitted
}

func (t *Timer) raw(s Stamps) units.Time {
	switch {
	case t.from == fromDriver && s.driverIsNear(t.Period()):
		return s.Driver
	case t.from == fromReturn:
		return s.Returned
	}
	return s.Finished
}
