package refresh

import (
	"fmt"
	"math"
	"slices"
	"time"

	"handeye/display"
	"handeye/units"
)

const (
	warmUpSwaps  = 8
	steadySwaps  = 40
	offbeatSwaps = 80
	attempts     = 3

	slowest units.Hertz = 23
	fastest units.Hertz = 510

	// neededOnBeat is the share of swaps that must land on the beat. An unsynchronised display manages about a quarter.
	neededOnBeat = 0.7
)

// Stamps are the times that one swap gives.
type Stamps struct {
	// Asked is when the swap call was made.
	Asked units.Time
	// Returned is when the swap call came back, and Finished when drawing could go on.
	Returned, Finished units.Time
	// Driver is the graphics driver's own stamp, or 0.
	Driver units.Time
}

// Swapper waits for a delay, then swaps buffers.
type Swapper func(delay time.Duration) Stamps

// Measure finds the refresh period and tests that swaps keep to it. It tries again after a failure, because a
// desktop is often still busy with a new window.
func Measure(swap Swapper) (*Timer, error) {
	var err error
	for range attempts {
		var timer *Timer
		if timer, err = measureOnce(swap); err == nil {
			return timer, nil
		}
	}
	return nil, err
}

func measureOnce(swap Swapper) (*Timer, error) {
	for range warmUpSwaps {
		swap(0)
	}
	var swaps []Stamps
	var gaps []time.Duration
	for i := range steadySwaps {
		swaps = append(swaps, swap(0))
		if i > 0 {
			gaps = append(gaps, swaps[i].Finished.Sub(swaps[i-1].Finished))
		}
	}
	rough := median(gaps)
	if rough <= 0 || units.RateOf(rough) > fastest {
		return nil, fmt.Errorf("swaps do not wait for a refresh: they come %.2f ms apart", units.InMilliseconds(rough))
	}
	if units.RateOf(rough) < slowest {
		return nil, fmt.Errorf("swaps come %.0f ms apart, slower than any refresh", units.InMilliseconds(rough))
	}

	// A steady rate proves nothing, since a frame limiter or a variable refresh gives one too. Swaps asked for at
	// odd moments must still land on the beat.
	for i := range offbeatSwaps {
		_, phase := math.Modf(float64(i) * math.Phi)
		swaps = append(swaps, swap(time.Duration((0.2+phase)*float64(rough))))
	}
	if driverIsSane(swaps, rough) {
		if timer, err := fit(swaps, rough, fromDriver); err == nil {
			return timer, nil
		}
	}
	if swapBlocks(swaps[steadySwaps:], rough) {
		if timer, err := fit(swaps, rough, fromReturn); err == nil {
			return timer, nil
		}
	}
	return fit(swaps, rough, fromFinish)
}

func driverIsSane(swaps []Stamps, period time.Duration) bool {
	sane := 0
	for _, s := range swaps {
		if s.driverIsNear(period) {
			sane++
		}
	}
	return sane >= len(swaps)*9/10
}

// driverIsNear rules out a stamp on another clock, or one left from an earlier swap.
func (s Stamps) driverIsNear(period time.Duration) bool {
	return s.Driver > s.Returned.Add(-period*3/4) && s.Driver < s.Finished.Add(period/2)
}

// swapBlocks reports whether the swap call itself waits for the refresh. Most drivers only queue it.
func swapBlocks(swaps []Stamps, period time.Duration) bool {
	var waits []time.Duration
	for _, s := range swaps {
		waits = append(waits, s.Finished.Sub(s.Returned))
	}
	return median(waits) < period/4
}

func fit(swaps []Stamps, rough time.Duration, from stampChoice) (*Timer, error) {
	timer := &Timer{Clock: NewClock(rough), from: from, Method: display.OnsetsFitted}
	if from == fromDriver {
		timer.Method = display.OnsetsFromDriver
	}
	for _, s := range swaps {
		timer.Observe(s.Asked, timer.raw(s))
	}
	period := timer.Period()
	var offsets []time.Duration
	onBeat := 0
	for _, s := range swaps[steadySwaps:] {
		raw := timer.raw(s)
		offset := raw.Sub(timer.Next(raw.Add(-period / 2))).Abs()
		offsets = append(offsets, offset)
		if float64(offset) < beatWidth*float64(period) {
			onBeat++
		}
	}
	if float64(onBeat) < neededOnBeat*offbeatSwaps || (period-rough).Abs() > rough/10 {
		return nil, fmt.Errorf("only %d of %d swaps kept to a fixed refresh", onBeat, offbeatSwaps)
	}
	timer.Jitter = median(offsets)
	return timer, nil
}

func median(values []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
