package gaze

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"handeye/model/resample"
	"handeye/units"
)

func grid(tracker Homography) (fixations []Fixation) {
	for i := range 27 {
		target := units.Vec3{float64(i%3-1) / 2, float64(i/3%3-1) / 2, -1.5 - 1.75*float64(i/9)}.Normalize()
		fixations = append(fixations, Fixation{target, tracker.Apply(target)})
	}
	return fixations
}

func TestAFitUndoesADistortionDespiteWrongFixations(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tracker := Uncorrected()
		for i := range 8 {
			tracker[i] += rapid.Float64Range(-0.05, 0.05).Draw(t, "term")
		}
		fixations := grid(tracker)
		for _, i := range rapid.SliceOfNDistinct(rapid.IntRange(0, 26), 0, 4, rapid.ID).Draw(t, "wrong") {
			fixations[i].Raw = fixations[i].Raw.Add(units.Vec3{0.2, -0.15, 0}).Normalize()
		}
		h, err := Fit(fixations)
		for _, f := range grid(tracker) {
			if off := units.AngleBetween(h.Apply(f.Raw), f.Target); err != nil || off > 0.5 {
				t.Fatalf("%v is off by %.2f° (%v)", f.Target, off, err)
			}
		}
	})
}

func TestAFrozenOrBlindTrackerGivesNoFit(t *testing.T) {
	frozen := grid(Uncorrected())
	for i := range frozen {
		frozen[i].Raw = units.Vec3{0.1, 0.2, -1}.Normalize()
	}
	for _, fixations := range [][]Fixation{frozen, grid(Uncorrected())[:MinFixations-1], nil} {
		if h, err := Fit(fixations); err == nil || h != Uncorrected() {
			t.Errorf("%d fixations gave %v", len(fixations), h)
		}
	}
}

func TestSlippageIsFollowedBetweenCalibrations(t *testing.T) {
	slipped := func(degrees units.Degrees) Homography { return Homography(mgl64.Rotate3DX(degrees.Radians())) }
	before, _ := Fit(grid(slipped(1)))
	after, _ := Fit(grid(slipped(5)))
	target := units.Vec3{0.1, 0.1, -1}.Normalize()
	if off := units.AngleBetween(Slippage{before, after, 0.25}.Apply(slipped(2).Apply(target)), target); off > 0.05 {
		t.Errorf("off by %.3f°", off)
	}
}

// pursuing returns a ball at 30°/s, and gaze at 0.8 of that with a saccade of 3° just after the ball reappears.
func pursuing() []Frame {
	toward := func(degrees float64) units.Vec3 {
		return mgl64.Rotate3DY(units.Degrees(degrees).Radians()).Mul3x1(units.Vec3{0, 0, -1})
	}
	frames := make([]Frame, 100)
	for i := range frames {
		now := resample.FrameTime(i).Seconds()
		frames[i] = Frame{toward(30 * now), toward(24*now + 3*min(1, max(0, (now-1.12)/0.03)))}
	}
	return frames
}

func TestMeasuresOfAKnownPursuit(t *testing.T) {
	m := Measure(pursuing(), 600*time.Millisecond, 1100*time.Millisecond, usualPursuit())
	got := []float64{float64(m.BallDisplacement), float64(m.GazeDisplacement), m.DisplacementRatio, float64(m.Error), m.BallSpeed, m.PursuitGain}
	for i, want := range []float64{15, 12, 0.8, 6.6, 30, 0.8} {
		if !(math.Abs(got[i]-want) < 1e-4) {
			t.Errorf("measure %d is %v, want %v", i, got[i], want)
		}
	}
}

func TestAGapLeavesOnlyWhatItCoversUnknown(t *testing.T) {
	frames := pursuing()
	frames[45].Gaze = Unknown()
	m := Measure(frames, 600*time.Millisecond, 1100*time.Millisecond, usualPursuit())
	if !math.IsNaN(m.DisplacementRatio) || math.IsNaN(m.PursuitGain) || math.IsNaN(float64(m.BallDisplacement)) {
		t.Errorf("got %+v", m)
	}
}
