package tracking

import (
	"math"
	"time"

	"handeye/units"
)

const (
	// lagOdds is how unlikely on its link a run of slow readings must be before it is doubted. One reading counts for
	// no less than leastShare, since delays come in bursts.
	lagOdds    = 1e-6
	leastShare = 0.1
	// shareMemory is how many readings the link's habits are learnt from.
	shareMemory = 512

	// A doubted lag is taken for a step of the clock once it has lasted lagPatience: that outlasts a stall, after which
	// a backlog drains at once. If the stamps ran backwards too, stepPatience will do.
	lagPatience  = 2 * time.Second
	stepPatience = 250 * time.Millisecond
	stepReadings = 10
)

// lag watches for readings that all come later than a ClockMap's line by more than a height. Either the link has
// slowed and their times hold, or the clock has stepped back and they are early. Nothing tells which until the lag ends.
type lag struct {
	height float64
	// briefest is how long a lag must last to be doubted.
	briefest time.Duration

	// share of the link's readings are slow in the ordinary way, as learnt from so many of them.
	share  float64
	learnt int
	run
}

// run is an unbroken series of slow readings.
type run struct {
	since    units.Time
	readings int
	// least is their least height, and back how far the stamps have fallen behind the newest.
	least   float64
	back    time.Duration
	doubted bool
}

// newLags returns one for each size of step, so that a large one is not lost in the jitter that hides a small one.
func newLags() [3]lag {
	return [...]lag{
		{height: fineStep, briefest: 150 * time.Millisecond},
		{height: 3 * fineStep, briefest: 100 * time.Millisecond},
		{height: roughStep, briefest: 50 * time.Millisecond},
	}
}

// observe takes a reading's height above the line, and how far its stamp lies behind the newest. It reports whether
// the clock must now be taken to have stepped.
func (l *lag) observe(height float64, back time.Duration, seen units.Time) (stepped bool) {
	if height <= l.height {
		l.learn()
		return false
	}
	if l.readings == 0 {
		l.since, l.least = seen, height
	}
	l.readings, l.least, l.back = l.readings+1, min(l.least, height), max(l.back, back)
	lasted := seen.Sub(l.since)
	unlikely := l.height >= roughStep && l.share < leastShare || math.Pow(max(l.share, leastShare), float64(l.readings)) < lagOdds
	if l.doubted = l.doubted || l.back > 0 || unlikely && lasted >= l.briefest; !unlikely || l.readings < stepReadings {
		return false
	}
	if lasted < lagPatience && (l.back <= 0 || lasted < stepPatience) {
		return false
	}
	// A clock that has stepped lags by a steady amount. A lag that grows is a backlog.
	if height-l.least < roughStep {
		return true
	}
	l.run = run{doubted: true}
	return false
}

// learn ends a run. A long one counts for little, or a single stall would dull the watch for minutes.
func (l *lag) learn() {
	slow := min(l.readings, shareMemory/16)
	l.learnt = min(l.learnt+slow+1, shareMemory)
	l.share += (float64(slow) - l.share*float64(slow+1)) / float64(l.learnt)
	l.run = run{}
}
