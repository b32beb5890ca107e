package flight

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"handeye/units"
)

type moving func(t float64) units.Pose

func (m moving) PoseAt(t float64) (units.Pose, bool) { return m(t), true }

func sizes() Sizes { return Sizes{BallRadius: 0.045, PaddleRadius: 0.15, PaddleThickness: 0.03} }

func drawPlace(t *rapid.T, span float64) units.Vec3 {
	part := rapid.Float64Range(-span, span)
	return units.Vec3{part.Draw(t, "x"), part.Draw(t, "y"), part.Draw(t, "z")}
}

func TestABallArrivesOnTimeAndStaysInTheRoom(t *testing.T) {
	low, high := units.Vec3{-15, 0, -25}, units.Vec3{15, 40, 5}
	rapid.Check(t, func(t *rapid.T) {
		from, to := drawPlace(t, 1).Add(units.Vec3{-7, 1.5, -20}), drawPlace(t, 1).Add(units.Vec3{0, 1.5, 0})
		seconds, keep := rapid.Float64Range(0.3, 3).Draw(t, "seconds"), rapid.Float64Range(0, 1).Draw(t, "keep")
		path := Bounce(Solve(from, to, seconds, 9.8), low, high, keep)
		if got, bounces := path.At(seconds); got.Sub(to).Len() > 1e-9 || bounces != 0 {
			t.Fatalf("arrived at %v after %d bounces, want %v", got, bounces, to)
		}
		last := from
		for now := 0.0; now < 10; now += 0.01 {
			got, _ := path.At(now)
			for axis := range 3 {
				if !(got[axis] >= low[axis]-1e-9 && got[axis] <= high[axis]+1e-9) || got.Sub(last).Len() > 1 {
					t.Fatalf("at %.2f s the ball goes from %v to %v", now, last, got)
				}
			}
			last = got
		}
	})
}

func TestADroppedBallReboundsToTheSquareOfWhatItKeeps(t *testing.T) {
	path := Bounce(Parabola{Start: units.Vec3{0, 2, 0}, Gravity: 9.8}, units.Vec3{-1, 0, -1}, units.Vec3{1, 9, 1}, 0.65)
	fall := math.Sqrt(2 * 2 / 9.8)
	top, bounces := path.At(1.65 * fall)
	if math.Abs(path.FirstBounce()-fall) > 1e-12 || math.Abs(top[1]-2*0.65*0.65) > 1e-12 || bounces != 1 {
		t.Errorf("bounced at %v s, to %v", path.FirstBounce(), top)
	}
}

func TestNoSpeedTakesTheBallThroughThePaddle(t *testing.T) {
	for _, speed := range []float64{1, 11, 97, 1234} {
		ball := Parabola{Start: units.Vec3{0.1, 0, -1}, Velocity: units.Vec3{0, 0, speed}}
		got := NoApproach().Sweep(ball, moving(func(float64) units.Pose { return units.PoseAt(units.Vec3{}) }), sizes(), 2)
		if want := (1 - 0.06) / speed; !got.Touched || math.Abs(got.Time-want)*speed > 2*leastAdvance {
			t.Errorf("at %v m/s got %+v, want a touch at %v s", speed, got, want)
		}
	}
}

func TestTheRimCountsAndAMissIsMeasuredFromIt(t *testing.T) {
	for offset, gap := range map[float64]float64{0.194: 0, 0.196: 0.001, 0.5: 0.305} {
		ball := Parabola{Start: units.Vec3{0, offset, -3}, Velocity: units.Vec3{0, 0, 14}}
		got := NoApproach().Sweep(ball, moving(func(float64) units.Pose { return units.PoseAt(units.Vec3{}) }), sizes(), 1)
		if got.Touched != (gap == 0) || math.Abs(got.Gap-gap) > 1e-4 {
			t.Errorf("%v m from the centre got %+v, want a gap of %v", offset, got, gap)
		}
	}
}

func TestASwungPaddleAgreesWithTinyStepsHoweverTheSweepIsCutUp(t *testing.T) {
	ball := Solve(units.Vec3{-1, 1, -3}, units.Vec3{}, 0.25, 9.8)
	rapid.Check(t, func(t *rapid.T) {
		place, velocity, spin := drawPlace(t, 0.3), drawPlace(t, 5), rapid.Float64Range(-10, 10).Draw(t, "spin")
		paddle := moving(func(t float64) units.Pose {
			return units.Pose{Position: place.Add(velocity.Mul(t - 0.25)), Orientation: mgl64.QuatRotate(spin*t, units.Vec3{0, 1, 0})}
		})
		least := math.Inf(1)
		for now := 0.0; now < 0.4; now += 5e-5 {
			least = min(least, sizes().gap(paddle(now).Inverse().Apply(ball.At(now))))
		}
		whole, pieces := NoApproach().Sweep(ball, paddle, sizes(), 0.401), NoApproach()
		for now, period := 0.0, 1/rapid.Float64Range(20, 240).Draw(t, "rate"); now < 0.5; now += period {
			pieces = pieces.Sweep(ball, paddle, sizes(), min(now, 0.401))
		}
		if math.Abs(whole.Gap-least) > 1e-3 || whole != pieces {
			t.Fatalf("least gap %v; swept whole %+v, in pieces %+v", least, whole, pieces)
		}
	})
}
