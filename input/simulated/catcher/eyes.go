package catcher

import (
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/model/resample"
	"handeye/units"
)

const (
	// saccadeThreshold is the error in degrees that sets off a saccade, and refractory the seconds of rest after one.
	saccadeThreshold = 1.2
	refractory       = 0.15
	// fastestPursuit is in degrees a second.
	fastestPursuit = 120
	// lagGrowth is the seconds without sight of the ball over which the eyes fall behind it.
	lagGrowth = 0.25
	// headLag is the time constant of the head's turning, in seconds.
	headLag = 0.15
)

// eyes is gaze and the head that carries it. Directions are in the room's axes.
type eyes struct {
	stance, lean, leanVelocity units.Vec3
	head                       units.Pose
	// ahead is where gaze rests. The head's direction, facing, trails turning, which trails gaze.
	ahead, gaze, facing, turning units.Vec3

	// saccade is the whole jump under way, as an axis with the angle for its length.
	saccade                 units.Vec3
	saccadeAge, saccadeTime float64
}

// lookingAt returns where the eyes want to be, a time from now.
func (c *Catcher) lookingAt(later float64) units.Vec3 {
	s, e := &c.sight, &c.eyes
	switch {
	case s.following():
		t := c.flightTime() + later
		unseen := min(1, max(0, t-s.lastSeen-c.delay.Seconds())/lagGrowth)
		return s.course.At(t - c.lag*unseen).Sub(e.head.Position).Normalize()
	case s.latest.target:
		return e.head.Orientation.Rotate(s.latest.place).Normalize()
	case s.latest.ball && !s.spent:
		return s.latest.place.Sub(e.head.Position).Normalize()
	}
	return e.ahead
}

// moveEyes adds smooth pursuit and saccades, whose duration follows the main sequence.
func (c *Catcher) moveEyes() {
	e, wanted := &c.eyes, c.lookingAt(0)
	turn := c.lookingAt(-step).Cross(wanted).Mul(c.pursuit)
	if most := units.Degrees(fastestPursuit * step).Radians(); turn.Len() > most {
		turn = turn.Normalize().Mul(most)
	}
	done := func() float64 { return minimumJerk(e.saccadeAge / max(step, e.saccadeTime)) }
	before := done()
	e.saccadeAge += step
	if turn = turn.Add(e.saccade.Mul(done() - before)); turn.Len() > 0 {
		e.gaze = mgl64.QuatRotate(turn.Len(), turn.Normalize()).Rotate(e.gaze).Normalize()
	}
	if off := units.AngleBetween(e.gaze, wanted); off > saccadeThreshold && e.saccadeAge > e.saccadeTime+refractory {
		landing := wanted.Add(scatter(c.random, (0.25 + 0.05*off).Radians()))
		e.saccade = e.gaze.Cross(landing).Normalize().Mul(units.AngleBetween(e.gaze, landing).Radians())
		e.saccadeAge, e.saccadeTime = 0, 0.021+0.0022*float64(off)
	}
	c.moveHead()
}

// minimumJerk returns the share of a smooth movement that is done after a share of its time.
func minimumJerk(t float64) float64 {
	t = min(t, 1)
	return t * t * t * (10 - 15*t + 6*t*t)
}

// moveHead turns the head part of the way after gaze, unless the target turns with it, and lets the body sway.
func (c *Catcher) moveHead() {
	e := &c.eyes
	wanted := e.ahead
	if !c.sight.latest.target {
		wanted = resample.BlendDirections(e.ahead, e.gaze, c.headShare)
	}
	e.turning = resample.BlendPlaces(e.turning, wanted, 2*step/headLag)
	e.facing = resample.BlendPlaces(e.facing, e.turning, 2*step/headLag).Normalize()
	e.leanVelocity = e.leanVelocity.Add(e.lean.Mul(-4).Sub(e.leanVelocity.Mul(3)).Mul(step)).Add(scatter(c.random, 0.004))
	e.lean = e.lean.Add(e.leanVelocity.Mul(step))
	e.head = units.Pose{Position: e.stance.Add(e.lean), Orientation: toward(e.facing)}
}

// toward returns the orientation, with no roll, whose -z is the direction.
func toward(direction units.Vec3) units.Rotation {
	return mgl64.QuatRotate(math.Atan2(-direction[0], -direction[2]), units.Vec3{0, 1, 0}).
		Mul(mgl64.QuatRotate(math.Asin(direction[1]), units.Vec3{1, 0, 0}))
}

const (
	trackerNoise units.Degrees = 0.06
	// Blinks come at these rates a second: people hold them back while they follow a ball.
	idleBlinks, busyBlinks = 0.2, 0.01
	blinkSamples           = 10
)

// eyeTracker is out by a scale and an offset, and the offset creeps as the headset slips.
type eyeTracker struct {
	scale, offset, creep units.Vec3
	blinkLeft            int
}

func newEyeTracker(random *rand.Rand) eyeTracker {
	const creepEachMinute units.Degrees = 0.15
	return eyeTracker{
		scale:  units.Vec3{1, 1, 1}.Add(scatter(random, 0.04)),
		offset: scatter(random, units.Degrees(1).Radians()),
		creep:  scatter(random, creepEachMinute.Radians()*step/60),
	}
}

// trackEye returns the tracker's sample of gaze in the head's frame.
func (c *Catcher) trackEye() (raw units.Vec3, blinking bool) {
	k, rate := &c.tracker, idleBlinks
	k.offset = k.offset.Add(k.creep)
	if c.sight.latest.ball && !c.sight.spent || c.sight.launched != 0 {
		rate = busyBlinks
	}
	if c.random.Float64() < rate*step {
		k.blinkLeft = blinkSamples
	}
	if k.blinkLeft > 0 {
		k.blinkLeft--
		return units.Vec3{}, true
	}
	inHead := c.eyes.head.Orientation.Conjugate().Rotate(c.eyes.gaze)
	return mgl64.Diag3(k.scale).Mul3x1(inHead).Add(k.offset).Add(scatter(c.random, trackerNoise.Radians())).Normalize(), false
}
