package refresh

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/display"
	"handeye/units"
)

// monitor is a stand-in display that wakes the program a little late after each refresh.
type monitor struct {
	period    float64
	now, tick units.Time
	random    *rand.Rand
	drops     float64
	queues    bool
	driver    func(tick units.Time) units.Time
}

func newMonitor(hz float64, seed uint64) *monitor {
	return &monitor{period: 1e9 / hz, now: 1e12, random: rand.New(rand.NewPCG(seed, 0))}
}

func (m *monitor) swap(delay time.Duration) Stamps {
	asked := m.now.Add(delay + 300*time.Microsecond)
	refresh := math.Ceil(float64(asked) / m.period)
	if m.random.Float64() < m.drops {
		refresh++
	}
	m.tick = units.Time(refresh * m.period)
	late := 10e3 + 80e3*m.random.ExpFloat64()
	if m.random.Float64() < 0.03 {
		late += 0.5 * m.period * m.random.Float64()
	}
	m.now = m.tick + units.Time(late)
	stamps := Stamps{Asked: asked, Returned: m.now, Finished: m.now + 20e3}
	if m.queues {
		stamps.Returned = asked
	}
	if m.driver != nil {
		stamps.Driver = m.driver(m.tick)
	}
	return stamps
}

func TestOnsetsFollowTheTrueRefreshThroughTrialsAndRests(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		hz := rapid.SampledFrom([]float64{59.94, 60, 75, 100, 144, 240}).Draw(t, "hz")
		m := newMonitor(hz, rapid.Uint64().Draw(t, "seed"))
		m.drops, m.queues = 0.02, rapid.Bool().Draw(t, "queues")
		timer, err := Measure(m.swap)
		if err != nil {
			t.Fatal(err)
		}
		if got := float64(units.RateOf(timer.Period())); math.Abs(got-hz) > hz*2e-4 {
			t.Fatalf("measured %v Hz, want %v", got, hz)
		}
		m.period *= 1 + 30e-6 // as when the system clock is being slewed
		var errors []time.Duration
		for i := range 600 {
			delay := time.Duration(m.random.IntN(400)) * time.Millisecond
			if i%200 == 0 {
				delay = 5 * time.Minute
			}
			miss := timer.Onset(m.swap(delay)).Sub(m.tick).Abs()
			if float64(miss) > 0.75*m.period || !timer.Synchronised() {
				t.Fatalf("swap %d is off by %v; synchronised: %v", i, miss, timer.Synchronised())
			}
			errors = append(errors, miss)
		}
		if typical := median(errors); typical > 60*time.Microsecond {
			t.Fatalf("typical onset error is %v", typical)
		}
	})
}

func TestOneVeryLateWakeUpHarmsNoOtherOnset(t *testing.T) {
	for _, lateness := range []float64{0.8, 0.89, 0.95} {
		m := newMonitor(60, 3)
		timer, err := Measure(m.swap)
		if err != nil {
			t.Fatal(err)
		}
		for i := range 100 {
			stamps := m.swap(time.Duration(m.random.IntN(400)) * time.Millisecond)
			if i == 30 {
				m.now = m.tick + units.Time(lateness*m.period)
				stamps.Returned, stamps.Finished = m.now, m.now
			}
			if miss := timer.Onset(stamps).Sub(m.tick).Abs(); miss > 200*time.Microsecond {
				t.Fatalf("after a wake-up %v periods late, swap %d is off by %v", lateness, i, miss)
			}
		}
	}
}

func TestUnsynchronisedSwapsFail(t *testing.T) {
	for name, cost := range map[string]func(delay time.Duration) time.Duration{
		"vsync off":        func(delay time.Duration) time.Duration { return delay + time.Millisecond },
		"slow and steady":  func(delay time.Duration) time.Duration { return delay + 10*time.Millisecond },
		"variable refresh": func(delay time.Duration) time.Duration { return max(delay+2*time.Millisecond, 7*time.Millisecond) },
	} {
		now := units.Time(1e12)
		_, err := Measure(func(delay time.Duration) Stamps {
			now = now.Add(cost(delay))
			return Stamps{Asked: now, Returned: now, Finished: now}
		})
		if err == nil {
			t.Errorf("%s passed as synchronised", name)
		}
	}
}

func TestDriverStampsAreUsedOnlyIfSane(t *testing.T) {
	for name, c := range map[string]struct {
		offset time.Duration
		want   string
	}{
		"sane":           {0, display.OnsetsFromDriver},
		"wall clock":     {400000 * time.Hour, display.OnsetsFitted},
		"a refresh late": {-20 * time.Millisecond, display.OnsetsFitted},
	} {
		m := newMonitor(100, 1)
		m.queues, m.driver = true, func(tick units.Time) units.Time { return tick.Add(c.offset) }
		timer, err := Measure(m.swap)
		if err != nil || timer.Method != c.want {
			t.Fatalf("%s: got %+v, %v", name, timer, err)
		}
		if onset := timer.Onset(m.swap(0)); c.want == display.OnsetsFromDriver && onset != m.tick {
			t.Errorf("onset %d is not the driver's %d", onset, m.tick)
		}
	}
}

func TestLosingSynchronisationIsNoticed(t *testing.T) {
	m := newMonitor(100, 2)
	timer, err := Measure(m.swap)
	if err != nil {
		t.Fatal(err)
	}
	for range 60 {
		m.now += units.Time(m.random.IntN(300e6))
		if timer.Onset(Stamps{Asked: m.now, Returned: m.now, Finished: m.now}); !timer.Synchronised() {
			return
		}
	}
	t.Error("ten trials' worth of free-running swaps went unnoticed")
}
