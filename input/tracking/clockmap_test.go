package tracking

import (
	"math/rand/v2"
	"testing"
	"time"

	"handeye/units"
)

// wire is a device whose samples reach us after a constant delay and a one-sided jitter, in order.
type wire struct {
	rate, ppm float64
	jitter    func() time.Duration
	// shift is added to the device's clock.
	shift time.Duration

	clock   ClockMap
	count   int
	arrived units.Time
	jumps   int
}

const constantDelay = 3 * time.Millisecond

// run returns the worst error over the next so many seconds, with the constant delay set aside.
func (w *wire) run(seconds float64) (worst time.Duration) {
	for range int(seconds * w.rate) {
		elapsed := float64(w.count) / w.rate * 1e9
		truth, stamp := units.Time(5e12+elapsed).Add(constantDelay), int64(1.8e18)+int64(elapsed*(1+w.ppm/1e6))+int64(w.shift)
		w.count, w.arrived = w.count+1, max(w.arrived, truth.Add(w.jitter()))
		if w.clock.Observe(stamp, w.arrived) {
			w.jumps++
		}
		worst = max(worst, w.clock.Map(stamp).Sub(truth).Abs())
	}
	return worst
}

func newWire(seed uint64, rate, ppm float64) *wire {
	random := rand.New(rand.NewPCG(seed, 1))
	return &wire{rate: rate, ppm: ppm, jitter: func() time.Duration { return time.Duration(random.Float64() * 5e6) }}
}

const tolerance = 200 * time.Microsecond

func TestDriftAndJitterAreMappedWithinAFifthOfAMillisecond(t *testing.T) {
	for _, rate := range []float64{75, 240, 1000} {
		var worst [4]time.Duration
		for seed := range uint64(40) {
			ppm := []float64{100, -100}[seed%2]
			w := newWire(seed, rate, ppm)
			w.run(2)
			for i, seconds := range []float64{3, 5, 10, 100} {
				worst[i] = max(worst[i], w.run(seconds))
			}
			if drift := w.clock.DriftPPM(); w.jumps > 0 || drift < ppm-3 || drift > ppm+3 {
				t.Errorf("%v Hz, seed %d: %d jumps and a drift of %.1f ppm", rate, seed, w.jumps, drift)
			}
		}
		t.Logf("%v Hz: worst errors from 2 s, 5 s, 10 s and 20 s on: %v", rate, worst)
		if max(worst[2], worst[3]) > tolerance {
			t.Error("too large from 10 s on")
		}
	}
}

func TestAChangeOfDriftIsFollowedForAnHour(t *testing.T) {
	w := newWire(1, 75, 100)
	w.run(10)
	for minute := range 60 {
		// A crystal that warms by a ppm a minute, with its reading unbroken.
		w.ppm++
		w.shift -= time.Duration(float64(w.count) / w.rate * 1e3)
		if worst := w.run(60); worst > tolerance || w.jumps > 0 {
			t.Fatalf("minute %d: %v out after %d jumps", minute, worst, w.jumps)
		}
	}
}

func TestEveryJumpOfTheClockIsFoundAndMended(t *testing.T) {
	for _, jump := range []time.Duration{-time.Hour, -time.Second, -100e6, -10e6, 10e6, time.Second, time.Hour} {
		w := newWire(2, 75, 100)
		w.run(30)
		w.shift = jump
		if during := w.run(10); (jump > 0 || jump < -restartStep) && during > 5*time.Millisecond {
			t.Errorf("a jump of %v was %v out", jump, during)
		}
		if w.run(3); w.run(60) > tolerance || w.jumps != 1 {
			t.Errorf("a jump of %v counted as %d, or was not mended", jump, w.jumps)
		}
	}
}

func TestABacklogAfterAStallKeepsItsTrueTimes(t *testing.T) {
	w := newWire(3, 75, 100)
	w.run(30)
	w.arrived = w.arrived.Add(5 * time.Second)
	if worst := w.run(30); worst > tolerance || w.jumps > 0 {
		t.Errorf("%v out after %d jumps", worst, w.jumps)
	}
}

func TestABacklogThatGrowsIsNoJump(t *testing.T) {
	w := newWire(4, 75, 100)
	w.run(60)
	behind := time.Duration(0)
	w.jitter = func() time.Duration { behind += time.Millisecond; return behind }
	if worst := w.run(20); worst > tolerance || w.jumps > 0 {
		t.Errorf("%v out after %d jumps", worst, w.jumps)
	}
}

func TestCountersUnwrap(t *testing.T) {
	var counter Counter[uint16]
	for _, want := range []int64{65000, 65535, 65536, 90000, 89990, 120000, 140000} {
		if got := counter.Unwrap(uint16(want)); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}
