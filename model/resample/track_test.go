package resample

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"handeye/units"
)

func ms(n int) units.Time { return units.Time(time.Second + time.Duration(n)*time.Millisecond) }

// turning is a pose that moves and turns steadily, which interpolation should follow exactly.
func turning(at units.Time) units.Pose {
	return units.Pose{Position: units.Vec3{at.Seconds(), 1, -2 * at.Seconds()}, Orientation: mgl64.QuatRotate(9*at.Seconds(), units.Vec3{0, 1, 0})}
}

func TestSteadyMotionIsRecoveredFromSamplesInAnyOrderAndOfEitherSign(t *testing.T) {
	track := NewPoses(50 * time.Millisecond)
	rapid.Check(t, func(t *rapid.T) {
		times := []int{0}
		for times[len(times)-1] < 200 {
			times = append(times, times[len(times)-1]+rapid.IntRange(1, 50).Draw(t, "step"))
		}
		track.Clear()
		for _, n := range rapid.Permutation(times).Draw(t, "order") {
			pose := turning(ms(n))
			if n%2 == 1 {
				pose.Orientation = pose.Orientation.Scale(-1)
			}
			track.Add(ms(n), pose, true)
		}
		for frame := range 16 {
			at := ms(0).Add(FrameTime(frame))
			got, known := track.At(at)
			want, ahead := turning(at), units.Vec3{0, 0, -1}
			if !known || got.Position.Sub(want.Position).Len() > 1e-9 ||
				units.AngleBetween(got.Orientation.Rotate(ahead), want.Orientation.Rotate(ahead)) > 1e-3 {
				t.Fatalf("frame %d is %v (%v), want %v", frame, got, known, want)
			}
		}
	})
}

func TestDirectionsTurnAtASteadyRate(t *testing.T) {
	got := BlendDirections(units.Vec3{1, 0, 0}, units.Vec3{0, 1, 0}, 1.0/3)
	if angle := units.AngleBetween(got, units.Vec3{1, 0, 0}); math.Abs(float64(angle)-30) > 1e-9 {
		t.Errorf("a third of a right angle is %v°", angle)
	}
}

func TestGapsStayGaps(t *testing.T) {
	for name, c := range map[string]struct {
		valid, invalid []int
		known          bool
	}{
		"dropped frames":                  {valid: []int{0, 45}, known: true},
		"silence":                         {valid: []int{0, 51}},
		"one lost sample at 75 Hz":        {valid: []int{0, 27}, invalid: []int{13}},
		"one lost sample at 1 kHz":        {valid: []int{9, 11}, invalid: []int{10}, known: true},
		"before the first sample":         {valid: []int{11, 12}},
		"after the last sample":           {valid: []int{8, 9}},
		"after the last that was tracked": {valid: []int{9}, invalid: []int{11}},
		"nothing":                         {},
	} {
		track := NewPoses(50 * time.Millisecond)
		for _, n := range c.valid {
			track.Add(ms(n), turning(ms(n)), true)
		}
		for _, n := range c.invalid {
			track.Add(ms(n), units.Pose{}, false)
		}
		if _, known := track.At(ms(10)); known != c.known || track.Covers(ms(9), ms(11)) != c.known {
			t.Errorf("%s: known is %v and covered is %v, want %v", name, known, track.Covers(ms(9), ms(11)), c.known)
		}
	}
}

func TestGuessHoldsTheLastValidSample(t *testing.T) {
	track := NewPoses(50 * time.Millisecond)
	track.Add(ms(0), turning(ms(0)), true)
	track.Add(ms(10), units.Pose{}, false)
	if got, known := track.Guess(ms(500)); !known || got != turning(ms(0)) || track.Latest(ms(500)) != ms(0) {
		t.Errorf("got %v (%v) from %v", got, known, track.Latest(ms(500)))
	}
}

func TestTheOldestSamplesMakeWay(t *testing.T) {
	track := NewPoses(50 * time.Millisecond)
	for n := range Capacity + 100 {
		track.Add(ms(n), turning(ms(n)), true)
	}
	track.Add(ms(5), turning(ms(5)), true)
	if track.Covers(ms(99), ms(200)) || !track.Covers(ms(100), ms(Capacity+99)) {
		t.Error("the track does not hold exactly the newest samples")
	}
}
