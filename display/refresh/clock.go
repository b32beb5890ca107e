// Package refresh works out when a display really refreshed, from the times at which buffer swaps returned.
package refresh

import (
	"math"
	"math/bits"
	"time"

	"handeye/units"
)

const (
	history = 128
	// support is how many swaps each half of the history needs before the period is fitted again.
	support = 8
	// earliness is the share of a period by which a swap may precede its predicted refresh and still belong to it.
	earliness = 0.25
	// A swap can truly precede its predicted refresh by earlyNoise, plus earlyDrift of the time since the last swap.
	earlyNoise = float64(100 * time.Microsecond)
	earlyDrift = 100e-6
	// beatWidth is the share of a period within which a synchronised swap returns.
	beatWidth = 0.125
	// offBeatLimit is how many of the last 16 swaps must miss the beat before synchronisation counts as lost.
	offBeatLimit = 13
	// wander is how fast an old swap loses its say, which bounds the harm of a period that is slightly short.
	wander = 20e-6
	// staleAfter is the gap past which refreshes can no longer be counted safely.
	staleAfter = 10 * time.Second
)

type swap struct {
	refresh int64
	at      units.Time
}

// Clock is a line fitted under the times of recent swaps. A swap returns after its refresh, never before, so the
// early edge is the refresh with the wake-up delay removed.
type Clock struct {
	period  float64 // ns
	swaps   []swap
	hull    []swap
	last    swap   // the latest refresh that carried a swap
	offBeat uint16 // a bit for each recent swap
}

// NewClock starts from a period that is right to about one part in a hundred.
func NewClock(period time.Duration) *Clock {
	return &Clock{period: float64(period), swaps: make([]swap, 0, history), hull: make([]swap, 0, history)}
}

// Period returns the time between refreshes.
func (c *Clock) Period() time.Duration { return time.Duration(math.Round(c.period)) }

// Next returns the first refresh after a time.
func (c *Clock) Next(after units.Time) units.Time {
	return c.last.at + units.Time((math.Floor(float64(after-c.last.at)/c.period)+1)*c.period)
}

// Synchronised reports whether recent swaps still keep to the refresh.
func (c *Clock) Synchronised() bool { return bits.OnesCount16(c.offBeat) < offBeatLimit }

// Observe takes the times at which a swap was asked for and returned, and gives the refresh that showed it.
func (c *Clock) Observe(asked, returned units.Time) units.Time {
	periods := float64(returned-c.last.at) / c.period
	whole := math.Floor(periods + earliness)
	// A swap that seems early, yet was asked for in time for the refresh before, is a very late one of that refresh.
	// Taken for early, it would pull the onsets of many later swaps forward.
	early := (whole-periods)*c.period > earlyNoise+earlyDrift*float64(returned-c.last.at)
	if early && len(c.swaps) >= support && float64(asked-c.last.at) < (whole-1)*c.period {
		whole--
	}
	refresh := c.last.refresh + int64(whole)
	c.offBeat <<= 1
	if math.Abs(periods-whole) > beatWidth {
		c.offBeat |= 1
	}
	// A phase that rests on a swap or two may itself be late, and one that keeps being missed is wrong.
	doubted := c.offBeat&1 == 1 && len(c.swaps) < 3 || c.offBeat&0b1111 == 0b1111
	if doubted || returned.Sub(c.last.at) > staleAfter {
		c.swaps = c.swaps[:0]
	}
	if len(c.swaps) == history {
		c.swaps = append(c.swaps[:0], c.swaps[1:]...)
	}
	c.swaps = append(c.swaps, swap{refresh, returned})
	c.fitPeriod()

	onset := returned
	for _, s := range c.swaps {
		onset = min(onset, s.at+units.Time(float64(refresh-s.refresh)*c.period*(1+wander)))
	}
	c.last = swap{refresh, onset}
	return onset
}

// fitPeriod takes the slope of the lower convex hull where it crosses the middle of the history.
func (c *Clock) fitPeriod() {
	n := len(c.swaps)
	middle := (c.swaps[0].refresh + c.swaps[n-1].refresh) / 2
	if n < 2*support || c.swaps[support-1].refresh > middle || c.swaps[n-support].refresh <= middle {
		return
	}
	hull := c.hull[:0]
	for _, s := range c.swaps {
		if len(hull) > 0 && hull[len(hull)-1].refresh == s.refresh {
			continue
		}
		for len(hull) >= 2 && slope(hull[len(hull)-2], s) <= slope(hull[len(hull)-2], hull[len(hull)-1]) {
			hull = hull[:len(hull)-1]
		}
		hull = append(hull, s)
	}
	for i := 1; i < len(hull); i++ {
		if hull[i].refresh > middle {
			c.period = slope(hull[i-1], hull[i])
			return
		}
	}
}

func slope(a, b swap) float64 { return float64(b.at-a.at) / float64(b.refresh-a.refresh) }
