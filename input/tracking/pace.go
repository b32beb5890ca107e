package tracking

import (
	"math"
	"slices"
	"time"
)

// pace learns a stream's period, and from it how many samples each gap has swallowed.
type pace struct {
	// period is the median of the latest full set of intervals, or 0 before there is one.
	period    time.Duration
	intervals [15]time.Duration
	count     int
	// suspected samples are those of the latest gap. A device that stamps samples as it sends them, and was held up,
	// will yet send them in a burst.
	suspected int
}

// step takes the next interval, and returns the change in the number of samples lost.
func (p *pace) step(interval time.Duration) (lost int) {
	p.intervals[p.count] = interval
	if p.count++; p.count == len(p.intervals) {
		slices.Sort(p.intervals[:])
		p.period, p.count = p.intervals[len(p.intervals)/2], 0
	}
	if p.period <= 0 {
		return 0
	}
	periods := int(math.Round(min(float64(interval)/float64(p.period), math.MaxInt32)))
	switch {
	case periods > 1:
		p.suspected += periods - 1
		return periods - 1
	case periods == 0 && p.suspected > 0:
		p.suspected--
		return -1
	}
	p.suspected = 0
	return 0
}
