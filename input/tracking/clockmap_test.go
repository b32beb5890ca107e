package tracking

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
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
	// unsure counts readings that the mapping would not vouch for.
	unsure int
}

const constantDelay = 3 * time.Millisecond

// next returns the error of the next reading, with the constant delay set aside.
func (w *wire) next() time.Duration {
	elapsed := float64(w.count) / w.rate * 1e9
	truth, stamp := units.Time(5e12+elapsed).Add(constantDelay), int64(1.8e18)+int64(elapsed*(1+w.ppm/1e6))+int64(w.shift)
	w.count, w.arrived = w.count+1, max(w.arrived, truth.Add(w.jitter()))
	if w.clock.Observe(stamp, w.arrived) != NoJump {
		w.jumps++
	}
	if !w.clock.isSure() {
		w.unsure++
	}
	return w.clock.Map(stamp).Sub(truth).Abs()
}

// run returns the worst error over the next so many seconds.
func (w *wire) run(seconds float64) (worst time.Duration) {
	for range int(seconds * w.rate) {
		worst = max(worst, w.next())
	}
	return worst
}

// settle runs until the mapping is sure, and returns how many seconds that took.
func (w *wire) settle() float64 {
	before := w.count
	for w.next(); !w.clock.isSure(); {
		w.next()
	}
	w.unsure = 0
	return float64(w.count-before) / w.rate
}

func newWire(seed uint64) *wire {
	return jittery(seed, 75, 100, 5*time.Millisecond)
}

func jittery(seed uint64, rate, ppm float64, jitter time.Duration) *wire {
	random := rand.New(rand.NewPCG(seed, 1))
	return &wire{rate: rate, ppm: ppm, jitter: func() time.Duration { return time.Duration(random.Float64() * float64(jitter)) }}
}

const tolerance = 200 * time.Microsecond

var clockSeeds = flag.Uint64("seeds", 20, "how many runs the clock mapping's accuracy is measured over")

func TestDriftAndJitterAreMappedWithinAFifthOfAMillisecondOnceSure(t *testing.T) {
	for _, jitter := range []time.Duration{200 * time.Microsecond, time.Millisecond, 5 * time.Millisecond} {
		for _, rate := range []float64{75, 240, 1000} {
			var worst time.Duration
			var waits []float64
			unsure := 0
			for seed := range *clockSeeds {
				ppm := []float64{100, -100}[seed%2]
				w := jittery(seed, rate, ppm, jitter)
				waits = append(waits, w.settle())
				worst, unsure = max(worst, w.run(60)), unsure+w.unsure
				if drift := w.clock.DriftPPM(); w.jumps > 0 || math.Abs(drift-ppm) > 6 {
					t.Errorf("%v Hz, seed %d: %d jumps and a drift of %.1f ppm", rate, seed, w.jumps, drift)
				}
			}
			slices.Sort(waits)
			t.Logf("%v of jitter at %v Hz: sure after %.1f to %.1f s (median %.1f), then at worst %v out, with %d readings doubted",
				jitter, rate, waits[0], waits[len(waits)-1], waits[len(waits)/2], worst, unsure)
			if worst > tolerance || unsure > len(waits) {
				t.Error("that is too much")
			}
		}
	}
}

func TestAChangeOfDriftIsFollowedForAnHour(t *testing.T) {
	w := newWire(1)
	w.settle()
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
	for _, jump := range []time.Duration{-time.Hour, -time.Second, -100e6, -10e6, -3e6, 10e6, time.Second, time.Hour} {
		w := newWire(2)
		w.run(30)
		w.shift = jump
		if w.run(3); w.jumps != 1 {
			t.Errorf("a jump of %v counted as %d", jump, w.jumps)
		}
		if w.settle(); w.run(60) > tolerance || w.jumps != 1 {
			t.Errorf("a jump of %v was not mended", jump)
		}
	}
}

func TestABacklogAfterAStallKeepsItsTrueTimes(t *testing.T) {
	w := newWire(3)
	w.run(30)
	w.arrived = w.arrived.Add(5 * time.Second)
	if worst := w.run(30); worst > tolerance || w.jumps > 0 {
		t.Errorf("%v out after %d jumps", worst, w.jumps)
	}
}

func TestABacklogThatGrowsIsNoJump(t *testing.T) {
	w := newWire(4)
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
