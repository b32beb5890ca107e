package tracking

import (
	"time"

	"handeye/units"
)

const (
	// An exchanged time that lies further than this before or after a sample's arrival belongs to some other clock.
	// It may lie a little ahead, as a predicted pose does.
	exchangeBehind = 10 * time.Second
	exchangeAhead  = 100 * time.Millisecond
	// exchangeSettling is how long an exchange of times takes to be sound again after the device's clock has jumped.
	exchangeSettling = time.Second
)

// timing gives one stream's samples their times on our clock, and knows when it cannot vouch for them.
type timing struct {
	clock ClockMap
	// stamp is that of the latest new sample, if there has been one on this run of the device's clock.
	stamp   int64
	running bool
	// sure is set if that sample's time is good as far as is known, and prompt if it came without delay.
	sure, prompt bool

	// astray is set once the stamps have left the clock that the device tells, so that exchanged times no longer hold.
	// If its source tellsJumps, they soon will again.
	astray, tellsJumps bool
	// mendedAt is when the exchange will have followed a jump of that clock.
	mendedAt units.Time
}

// restart forgets the device's clock, and keeps what is known of the link.
func (t *timing) restart(mendedAt units.Time) {
	t.clock.Forget()
	t.running, t.sure, t.astray, t.mendedAt = false, false, false, mendedAt
}

// timeOf returns a sample's time, or false if the sample is not new. It clears running if the clock has jumped.
func (t *timing) timeOf(sample *Sample, batch *Batch) (at units.Time, isNew, jumped bool) {
	arrived := batch.Arrived
	seen := arrived.Add(-batch.Waited - sample.Age)
	if sample.Clockless {
		t.stamp, t.sure, t.prompt = max(int64(seen), t.stamp+1), !sample.Stale, true
		return seen, true, false
	}
	// A repeat says nothing of the clock: were it observed, a frozen clock would pass for one that had jumped.
	if t.running && sample.Stamp == t.stamp {
		return 0, false, false
	}
	jump, exchanged := t.clock.Observe(sample.Stamp, seen), sample.Exchanged != 0 && !t.astray
	if ahead := sample.Exchanged.Sub(arrived); exchanged && (jump == RanBack || ahead > exchangeAhead || ahead < -exchangeBehind) {
		t.running, t.astray, t.mendedAt = false, !t.tellsJumps, arrived.Add(exchangeSettling)
		exchanged, jumped = false, t.astray
	} else if jumped = jump != NoJump && !exchanged; jumped { // where times are exchanged, a change of delay changes nothing
		t.running = false
	}
	if t.running && sample.Stamp < t.stamp {
		return 0, false, false
	}
	t.stamp = sample.Stamp
	if exchanged {
		t.sure, t.prompt = arrived >= t.mendedAt && !t.clock.isBehind() && !sample.Stale, true
		return sample.Exchanged, true, false
	}
	t.sure, t.prompt = t.clock.isSure() && arrived >= t.mendedAt, t.clock.isPrompt()
	return min(t.clock.Map(sample.Stamp), arrived), true, jumped
}

// eventTime returns the time of an event, which may share a stamp or be dated back or ahead, and so has no mapping.
func eventTime(sample *Sample, arrived units.Time) units.Time {
	if sample.Exchanged != 0 && sample.Exchanged.Sub(arrived).Abs() < exchangeBehind {
		return sample.Exchanged
	}
	return arrived
}
