package reach

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"handeye/input"
	"handeye/units"
)

const (
	cue   units.Time = 20e9
	touch            = cue + 600e6
)

// smooth is the minimum-jerk profile from 0 to 1. Its peak speed is 1.875.
func smooth(seconds, start, duration float64) float64 {
	x := max(0, min((seconds-start)/duration, 1))
	return x * x * x * (10 - 15*x + 6*x*x)
}

// record plays a 30 cm reach from 200 to 600 ms that bows by so many metres, and a 10° saccade from 150 to 200 ms.
func record(rate, bow, noise float64, hidden func(seconds float64) bool) *Recorder {
	r, random := &Recorder{}, rand.New(rand.NewPCG(1, 1))
	for seconds := -15.0; seconds < 0.62; seconds += 1 / rate {
		along, at, lost := smooth(seconds, 0.2, 0.4), cue+units.Time(seconds*1e9), hidden != nil && hidden(seconds)
		place := units.Vec3{bow * math.Sin(math.Pi*along), 0, 0.3 - 0.3*along}.Add(units.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(noise))
		r.Add(input.Event{Kind: input.PoseSample, Source: input.Finger, Time: at, Pose: units.PoseAt(place), Invalid: lost})
		sin, cos := math.Sincos(units.Degrees(10 * smooth(seconds, 0.15, 0.05)).Radians())
		r.Add(input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at, Vector: units.Vec3{sin, 0, -cos}, Invalid: lost})
		r.Add(input.Event{Kind: input.PoseSample, Source: input.Head, Time: at + 1e6})
	}
	return r
}

func near[T ~float64](t *testing.T, what string, got T, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func TestAMinimumJerkReachIsMeasuredAtAnyRate(t *testing.T) {
	// The speed is 30 x² (1-x)² × 0.75 m/s, which is 0.05 where x (1-x) is the root below.
	onset := 200 + 400*(1-math.Sqrt(1-4*math.Sqrt(0.05/22.5)))/2
	for _, rate := range []float64{60, 120, 240, 1000, 2000} {
		m := record(rate, 0, 0.00005, nil).Measure(cue, touch)
		near(t, "the onset", m.Onset, onset, 3)
		near(t, "the peak's time", m.PeakTime, 400, 10)
		near(t, "the peak speed", m.PeakSpeed, 140.625, 1.5)
		near(t, "the length", m.Length, 30, 0.1)
		near(t, "the deviation", m.Deviation, 0, 0.03)
		var path [][3]float64
		if err := json.Unmarshal([]byte(m.Path), &path); err != nil || len(path) != PathPoints {
			t.Fatalf("the path is %s: %v", m.Path, err)
		}
		near(t, "the path's middle", path[10][2], 30-30*smooth((onset+600)/2000, 0.2, 0.4), 0.25)
	}
	near(t, "a bowed reach's deviation", record(240, 0.04, 0, nil).Measure(cue, touch).Deviation, 4, 0.1)
}

func TestASaccadeIsMeasured(t *testing.T) {
	m := record(1000, 0, 0, nil).Measure(cue, touch)
	near(t, "the onset", m.SaccadeOnset, 150+50*(1-math.Sqrt(1-4*math.Sqrt(30.0/6000)))/2, 1)
	near(t, "the peak speed", m.SaccadePeakSpeed, 375, 10)
	if late := record(1000, 0, 0, nil).Measure(cue+170e6, touch); !math.IsNaN(float64(late.SaccadeOnset)) {
		t.Errorf("a saccade that began before the cue gave %v", late.SaccadeOnset)
	}
}

func TestAGapLeavesUnknownOnlyWhatSpansIt(t *testing.T) {
	for _, c := range []struct {
		from, to    float64
		finger, eye bool
	}{{-1, -0.5, true, true}, {0.3, 0.33, true, true}, {0.3, 0.4, false, true}, {0.5, 1, false, true}, {0.02, 0.1, false, false}, {-20, 1, false, false}} {
		m := record(240, 0, 0, func(seconds float64) bool { return seconds > c.from && seconds < c.to }).Measure(cue, touch)
		if math.IsNaN(m.PeakSpeed) == c.finger || (m.Path != "") != c.finger || math.IsNaN(float64(m.SaccadeOnset)) == c.eye {
			t.Errorf("a gap from %v to %v s gave %+v", c.from, c.to, m)
		}
	}
}

func TestAddingAllocatesNothing(t *testing.T) {
	r, e := &Recorder{}, input.Event{Kind: input.PoseSample, Source: input.Finger}
	if count := testing.AllocsPerRun(3*capacity, func() { e.Time += 1e6; r.Add(e) }); count != 0 {
		t.Errorf("allocates %v times", count)
	}
}

func BenchmarkMeasure(b *testing.B) {
	for r := record(1000, 0.04, 0.00005, nil); b.Loop(); {
		r.Measure(cue, touch)
	}
}

func TestARetractionEmptiesOnlyItsOwnStreamsMeasures(t *testing.T) {
	r := record(240, 0, 0, nil)
	r.Add(input.Event{Kind: input.Retraction, Source: input.Finger, Time: touch - 150e6})
	if m := r.Measure(cue, touch); m.Path != "" || math.IsNaN(float64(m.SaccadeOnset)) {
		t.Errorf("got %+v", m)
	}
}
