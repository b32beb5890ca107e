package flight

import (
	"math"

	"handeye/units"
)

// Step is the length in seconds of the pieces that a flight is swept in. Within one, ball and paddle are taken to
// move straight, which puts the ball out by 5 µm at most.
const Step = 0.002

// leastAdvance, in metres, bounds the work on a ball that skims the paddle.
const leastAdvance = 1e-4

// Paddle is a disc that moves. Its axis is its own z.
type Paddle interface {
	// PoseAt returns where it is, or false if that is unknown.
	PoseAt(t float64) (units.Pose, bool)
}

// Sizes are those of the ball and the paddle, in metres.
type Sizes struct {
	BallRadius, PaddleRadius, PaddleThickness float64
}

// Approach is the nearest that the ball has come to the paddle. It ends at their first touch.
type Approach struct {
	// Touched is set once any part of the ball has met any part of the paddle.
	Touched bool
	// Time is when they touched or were nearest, and Gap the distance between their surfaces then.
	Time, Gap float64
	// Local is the ball's centre then, in the paddle's frame.
	Local units.Vec3

	// steps have been swept. They count from the launch, so the result does not depend on when Sweep is called.
	steps int
}

// NoApproach is the state at the launch.
func NoApproach() Approach { return Approach{Gap: math.Inf(1)} }

// Sweep carries an approach on through every whole step that has ended by the given time. Both bodies are swept
// through each step, so no speed lets the ball pass through.
func (a Approach) Sweep(ball Parabola, paddle Paddle, sizes Sizes, until float64) Approach {
	from, fromKnown := ballSeenFrom(paddle, ball, float64(a.steps)*Step)
	for ; !a.Touched && float64(a.steps+1)*Step <= until; a.steps++ {
		to, toKnown := ballSeenFrom(paddle, ball, float64(a.steps+1)*Step)
		if fromKnown && toKnown {
			a.advance(from, to, sizes)
		}
		from, fromKnown = to, toKnown
	}
	return a
}

func ballSeenFrom(paddle Paddle, ball Parabola, t float64) (units.Vec3, bool) {
	pose, known := paddle.PoseAt(t)
	return pose.Orientation.Conjugate().Rotate(ball.At(t).Sub(pose.Position)), known
}

// advance moves the ball along one step, never further at a time than its gap to the paddle.
func (a *Approach) advance(from, to units.Vec3, sizes Sizes) {
	way := to.Sub(from)
	length := max(way.Len(), leastAdvance)
	for share := 0.0; share < 1 && !a.Touched; {
		local := from.Add(way.Mul(share))
		gap := sizes.gap(local)
		if gap < a.Gap {
			a.Touched, a.Time, a.Gap, a.Local = gap == 0, (float64(a.steps)+share)*Step, gap, local
		}
		// Near the paddle, short advances also find the least gap of a miss to within a millimetre.
		share += max(min(gap, 0.002+gap/10), leastAdvance) / length
	}
}

// gap returns the distance between the surfaces of the paddle and of a ball centred at local, or 0 if they overlap.
func (s Sizes) gap(local units.Vec3) float64 {
	outward := max(0, math.Sqrt(local[0]*local[0]+local[1]*local[1])-s.PaddleRadius)
	along := max(0, math.Abs(local[2])-s.PaddleThickness/2)
	return max(0, math.Sqrt(outward*outward+along*along)-s.BallRadius)
}
