package tracking

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/input"
	"handeye/units"
)

// standing returns the head's valid samples that no retraction has withdrawn.
func (b *bench) standing() (good []input.Event) {
	for _, e := range b.log {
		if e.Kind == input.Retraction {
			good = slices.DeleteFunc(good, func(s input.Event) bool { return s.Time > e.Time })
		} else if e.IsSample() && !e.Invalid {
			good = append(good, e)
		}
	}
	return good
}

// wrongBy compares a sample's time with the tick that its pose tells.
func (b *bench) wrongBy(e input.Event) time.Duration {
	return e.Time.Sub(b.start.Add(time.Duration(e.Pose.Position[0]) * period)).Abs()
}

func TestNoStepOfTheClockLeavesAWrongTimeStanding(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		b := newBench(t, headOnly())
		step := time.Duration(math.Pow(10, rapid.Float64Range(6.5, 12).Draw(r, "size")) * rapid.SampledFrom([]float64{-1, 1}).Draw(r, "sign"))
		at, hidden := rapid.IntRange(1, 300).Draw(r, "at"), rapid.IntRange(0, 60).Draw(r, "ticks out of view")
		stalled := at + hidden + rapid.IntRange(0, 15).Draw(r, "ticks of stall")
		jitter := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0))
		for tick := 1; tick <= at+900; tick++ {
			sample := pose("a", tick)
			if tick >= at && tick < at+hidden {
				continue
			} else if tick >= at {
				sample.Stamp += int64(step)
			}
			arrived := b.start.Add(time.Duration(tick)*period + time.Duration(jitter.IntN(500_000)))
			if tick >= at && tick < stalled {
				arrived = b.start.Add(time.Duration(stalled) * period)
			}
			b.next = Batch{Arrived: arrived, Samples: []Sample{sample}}
			if err := b.driver.Read(b.log.Add); err != nil {
				r.Fatal(err)
			}
			// A throw is scored 300 ms after its flight.
			if tick == stalled+20 || tick == at+900 {
				if i := slices.IndexFunc(b.standing(), func(e input.Event) bool { return b.wrongBy(e) > tolerance }); i >= 0 {
					r.Fatalf("at tick %d, %+v stands", tick, b.standing()[i])
				}
			}
		}
		if health, good := b.driver.Health()[0], b.standing(); health.Restarts != 1 || good[len(good)-1].Pose.Position[0] != float64(at+900) {
			r.Fatalf("it was not mended: %v", health)
		}
	})
}

func TestAStallOfTheLinkWithdrawsNothing(t *testing.T) {
	b := newBench(t, headOnly())
	b.steady(1, 100, "a")
	for tick := 101; tick <= 200; tick++ {
		_ = b.read(max(tick, 180), pose("a", tick))
	}
	if good := b.standing(); len(good) != 200 || b.wrongBy(good[150]) > 0 {
		t.Errorf("%d of 200 samples stand: %v", len(good), b.driver.Health())
	}
}

func TestExchangedTimesOutlastAChangeOfDelayButNotAStepOfTheStamps(t *testing.T) {
	for _, step := range []time.Duration{0, -time.Hour, -200 * time.Millisecond, -35 * time.Millisecond, time.Second} {
		b := newBench(t, headOnly())
		for tick := 1; tick <= 900; tick++ {
			sample, late := pose("a", tick), 0
			if tick > 100 && step == 0 {
				late = 5
			} else if tick > 100 {
				sample.Stamp += int64(step)
			}
			sample.Exchanged = b.start.Add(time.Duration(sample.Stamp - 1e9))
			_ = b.read(tick+late, sample)
		}
		good := b.standing()
		if len(good) < 700 || step == 0 && len(good) != 900 || slices.ContainsFunc(good, func(e input.Event) bool { return b.wrongBy(e) > tolerance }) {
			t.Errorf("a step of %v left %d samples, or wrong ones: %v", step, len(good), b.driver.Health())
		}
	}
}

func TestTimesRiseEvenIfAnExchangeIsCorrectedBackwards(t *testing.T) {
	for correction, good := range map[time.Duration]bool{period + time.Millisecond: true, period + 5*time.Millisecond: false} {
		b := newBench(t, headOnly())
		first, second := pose("a", 1), pose("a", 2)
		first.Exchanged, second.Exchanged = b.start.Add(period), b.start.Add(2*period-correction)
		_, _ = b.read(1, first), b.read(2, second)
		if got := b.only(input.PoseSample, input.Head); got[1].Time <= got[0].Time || got[1].Invalid == good {
			t.Errorf("a correction of %v gave %+v", correction, got)
		}
	}
}

func TestAClocklessSampleThatWaitedIsUntimed(t *testing.T) {
	b := newBench(t, headOnly())
	for tick := 1; tick <= 3; tick++ {
		_ = b.read(tick, Sample{Kind: input.PoseSample, Body: "a", Pose: units.PoseAt(units.Vec3{}), Clockless: true, Stale: tick == 2})
	}
	if got := b.only(input.PoseSample, input.Head); got[0].Invalid || !got[1].Invalid || !got[1].Uncertain || got[2].Invalid {
		t.Errorf("got %+v", got)
	}
}

func TestLongTextsCountTowardsTheRateLimit(t *testing.T) {
	b := newBench(t, headOnly())
	texts := []string{string(make([]byte, 16<<10))}
	for tick := 1; tick <= 1000; tick++ {
		_ = b.read(tick, Sample{Kind: input.ValueSample, Body: "a", Stamp: pose("a", tick).Stamp, Texts: texts})
	}
	if bytes := len(b.only(input.ValueSample, input.Head)) * len(texts[0]); bytes == 0 || bytes > 12*textCost*int(DefaultMaxRate) {
		t.Errorf("%d bytes passed in ten seconds", bytes)
	}
}
