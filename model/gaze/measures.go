package gaze

import (
	"math"
	"time"

	"handeye/model/resample"
	"handeye/units"
)

// Frame is one tick of the analysis clock: directions from the eye, in the room's axes. An unknown one is NaN.
type Frame struct {
	Ball, Gaze units.Vec3
}

// Unknown is the direction in a gap.
func Unknown() units.Vec3 { return units.Vec3{math.NaN(), math.NaN(), math.NaN()} }

// Pursuit says how the gain is measured.
type Pursuit struct {
	// From and To bound the window, counted from the ball's reappearance.
	From, To time.Duration
	// SaccadeSpeed, in degrees a second, is how far gaze velocity must lie from every velocity between standing
	// still and keeping up with the ball to count as a saccade.
	SaccadeSpeed float64
}

// Measures describe one throw. Whatever falls in a gap is NaN.
type Measures struct {
	// BallDisplacement and GazeDisplacement are the angles between the directions at the two ends of the blank.
	BallDisplacement, GazeDisplacement units.Degrees
	// DisplacementRatio is gaze's over the ball's.
	DisplacementRatio float64
	// Error is the angle from gaze to the ball as it reappears, and BallSpeed the ball's degrees a second then.
	Error     units.Degrees
	BallSpeed float64
	// PursuitGain is gaze's speed over the ball's in the window, with saccades removed.
	PursuitGain float64
}

// leastPursuit is the fewest frame steps, free of saccades, that give a gain.
const leastPursuit = 4

// Measure scores frames that count from the launch.
func Measure(frames []Frame, blankOn, blankOff time.Duration, pursuit Pursuit) Measures {
	on, off := frameAt(frames, blankOn), frameAt(frames, blankOff)
	step := resample.FrameTime(1)
	m := Measures{
		BallDisplacement: units.AngleBetween(on.Ball, off.Ball),
		GazeDisplacement: units.AngleBetween(on.Gaze, off.Gaze),
		Error:            units.AngleBetween(off.Gaze, off.Ball),
		BallSpeed:        float64(units.AngleBetween(frameAt(frames, blankOff-step).Ball, frameAt(frames, blankOff+step).Ball)) * resample.Rate / 2,
		PursuitGain:      pursuit.gain(frames, blankOff),
	}
	m.DisplacementRatio = ratio(float64(m.GazeDisplacement), float64(m.BallDisplacement))
	return m
}

func ratio(gaze, ball float64) float64 {
	if ball == 0 {
		return math.NaN()
	}
	return gaze / ball
}

// onGrid returns the frame at or before a time, and the share of the way to the next.
func onGrid(at time.Duration) (frame int, share float64) {
	ticks := at * resample.Rate
	return int(ticks / time.Second), (ticks % time.Second).Seconds()
}

func frameAt(frames []Frame, at time.Duration) Frame {
	i, share := onGrid(at)
	if at < 0 || i+1 >= len(frames) {
		return Frame{Unknown(), Unknown()}
	}
	if share == 0 {
		return frames[i]
	}
	return Frame{
		resample.BlendDirections(frames[i].Ball, frames[i+1].Ball, share),
		resample.BlendDirections(frames[i].Gaze, frames[i+1].Gaze, share),
	}
}

// gain adds up the steps as vectors, so that tracker noise cancels: a mean of speeds would count it as pursuit.
// The step on either side of a saccade or a gap goes with it, since it holds the saccade's slow ends.
func (p Pursuit) gain(frames []Frame, reappearance time.Duration) float64 {
	first, share := onGrid(reappearance + p.From)
	if share > 0 {
		first++
	}
	last, _ := onGrid(reappearance + p.To)
	var ball, gaze units.Vec3
	steps := 0
	for i := max(first, 1); i < last && i+2 < len(frames); i++ {
		if p.isSmooth(frames, i-1) && p.isSmooth(frames, i) && p.isSmooth(frames, i+1) {
			ballVelocity, gazeVelocity := velocities(frames, i)
			ball, gaze, steps = ball.Add(ballVelocity), gaze.Add(gazeVelocity), steps+1
		}
	}
	if steps < leastPursuit {
		return math.NaN()
	}
	return ratio(gaze.Len(), ball.Len())
}

// velocities returns the angular velocities, in degrees a second, from frame i to the next.
func velocities(frames []Frame, i int) (ball, gaze units.Vec3) {
	scale := float64(units.FromRadians(resample.Rate))
	return frames[i].Ball.Cross(frames[i+1].Ball).Mul(scale), frames[i].Gaze.Cross(frames[i+1].Gaze).Mul(scale)
}

// isSmooth is false for a saccade and for a gap.
func (p Pursuit) isSmooth(frames []Frame, i int) bool {
	ball, gaze := velocities(frames, i)
	nearest := ball.Mul(min(1, max(0, gaze.Dot(ball)/ball.LenSqr())))
	return gaze.Sub(nearest).Len() <= p.SaccadeSpeed
}
