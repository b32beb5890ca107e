package dk2

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/units"
)

const (
	gravity = 9.81
	// The accelerometer shows which way is up only while it reads within this of gravity, in m/s².
	gravityTolerance = 0.5
	// tiltGain is the share of the tilt error that is removed in a second: slow enough not to be seen.
	tiltGain = 0.5
	// A head turning slower than stillSpin rad/s for stillTime is at rest, and what the gyro reads is its bias.
	stillSpin = 0.05
	stillTime = 0.5
	// The bias is the mean over about this many seconds of rest, so that a slow turn hardly moves it.
	biasMemory = 20.0
	// longestStep is the longest gap that is bridged with the spin that ends it.
	longestStep = 100 * time.Millisecond
)

// fusion is a complementary filter: it sums the gyro, and leans the result slowly towards gravity. Nothing corrects
// yaw, which starts straight ahead and wanders with whatever bias is left.
type fusion struct {
	turn  units.Rotation
	bias  units.Vec3
	stamp int64
	// still is how long the present rest has lasted, and rested how much rest the bias is a mean of.
	still, rested float64
	started       bool
}

// update takes a sample in the head's frame, and returns the orientation once up is known.
func (f *fusion) update(stamp int64, acceleration, spin units.Vec3) (units.Rotation, bool) {
	up := units.Vec3{0, 1, 0}
	level := math.Abs(acceleration.Len()-gravity) < gravityTolerance
	step := time.Duration(stamp - f.stamp)
	f.stamp = stamp
	if !f.started {
		if f.started = level; level {
			f.turn = mgl64.QuatBetweenVectors(acceleration, up)
		}
		return f.turn, f.started
	}
	if step <= 0 || step > longestStep {
		return f.turn, true
	}
	seconds := step.Seconds()
	if f.still += seconds; !level || spin.Len() > stillSpin {
		f.still = 0
	}
	if f.still > stillTime {
		f.rested = min(f.rested+seconds, biasMemory)
		f.bias = f.bias.Add(spin.Sub(f.bias).Mul(seconds / f.rested))
	}
	spin = spin.Sub(f.bias)
	if level {
		spin = spin.Add(acceleration.Normalize().Cross(f.turn.Conjugate().Rotate(up)).Mul(tiltGain))
	}
	if speed := spin.Len(); speed > 0 {
		f.turn = f.turn.Mul(mgl64.QuatRotate(speed*seconds, spin.Mul(1/speed))).Normalize()
	}
	return f.turn, true
}
