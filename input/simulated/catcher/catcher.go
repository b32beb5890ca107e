// Package catcher is a simulated person who catches balls. It knows only what scenes show, sees that late and
// noisily, and acts through the events that a button and trackers of head, paddle and gaze would send.
package catcher

import (
	"math"
	"math/rand/v2"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/units"
)

const (
	// samplePeriod is that of all three trackers, and the step by which the body moves.
	samplePeriod = time.Second / 75
	step         = 1.0 / 75
	// lookAhead is how far past a scene's onset the body is moved. It is less than any visual delay, so no later
	// scene could have changed that movement.
	lookAhead = 50 * time.Millisecond
	// transport is how long a sample takes to arrive.
	transport = 3 * time.Millisecond
	// longestStall is the longest time without a scene that the trackers make up for.
	longestStall = time.Second
	// longestHold is how long a ball may stay unthrown before the button is tried again.
	longestHold = 3 * time.Second
)

// traits are what sets one person apart from another.
type traits struct {
	// delay is from light to its use.
	delay time.Duration
	// lag is how far, in seconds, the eyes fall behind a ball that they can only imagine.
	lag float64
	// pursuit is the share of the ball's apparent speed that smooth movement makes up.
	pursuit float64
	// headShare is how much of a turn of gaze the head takes.
	headShare float64
	// gravity is the pull that they expect, in m/s².
	gravity float64
	// aimError is the deviation, in metres along each axis, of where the paddle goes from where it is sent.
	aimError float64
}

// drawTraits is tuned so that the group catches 67% (SD 14), with a displacement ratio of 0.95 and a pursuit gain
// of 0.94 (SD 0.11 each), as the ten people of Binaee et al. (2018) did.
func drawTraits(random *rand.Rand) traits {
	normal := func(mean, deviation float64) float64 {
		return mean + deviation*min(2.5, max(-2.5, random.NormFloat64()))
	}
	return traits{
		delay:     seconds(normal(0.1, 0.012)),
		lag:       normal(0.022, 0.035),
		pursuit:   normal(0.97, 0.02),
		headShare: normal(0.55, 0.12),
		gravity:   normal(9.8, 0.3),
		aimError:  math.Exp(normal(math.Log(0.1225), 0.25)),
	}
}

// Catcher is one person.
type Catcher struct {
	traits
	random   *rand.Rand
	startKey string

	// now is the time of the last sample, and 0 before the first scene.
	now     units.Time
	sight   sight
	eyes    eyes
	hand    hand
	tracker eyeTracker

	sceneName string
	nextPress units.Time
}

// New returns the person that the random source makes. They press the named key.
func New(random *rand.Rand, startKey string) *Catcher {
	return &Catcher{traits: drawTraits(random), tracker: newEyeTracker(random), random: random, startKey: startKey}
}

// See shows the catcher a scene, and passes to act what it does until the next. It must be shown every frame.
func (c *Catcher) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	if scene.World.IsZero() {
		return
	}
	if c.now == 0 {
		c.stand(scene.World.Eye)
	}
	if c.now == 0 || onset.Sub(c.now) > longestStall {
		c.now = onset
	}
	c.work(scene.Name, onset, act)
	c.sight.glimpse(&scene.World, onset)
	for c.now.Sub(onset) < lookAhead {
		c.now = c.now.Add(samplePeriod)
		c.perceive()
		c.moveEyes()
		c.moveHand()
		sample := input.Event{Kind: input.PoseSample, Time: c.now, Arrived: c.now.Add(transport), DeviceTime: int64(c.now)}
		sample.Source, sample.Pose = input.Head, c.eyes.head
		act(sample)
		sample.Source, sample.Pose = input.Paddle, c.hand.pose()
		act(sample)
		sample.Kind, sample.Source, sample.Pose = input.GazeSample, input.Gaze, units.Pose{}
		sample.Vector, sample.Invalid = c.trackEye()
		act(sample)
	}
}

// stand takes the place from which the first scene is drawn.
func (c *Catcher) stand(at units.Pose) {
	ahead := at.Orientation.Rotate(units.Vec3{0, 0, -1})
	c.eyes = eyes{stance: at.Position, head: at, ahead: ahead, gaze: ahead, facing: ahead}
	// The body faces the launch, which lies on the side away from the catching hand.
	home := at.Position.Add(units.Vec3{math.Copysign(0.7, -ahead[0]), -0.3, -0.2})
	c.hand = hand{home: home, place: home, face: ahead}
}

// work presses the button on each screen that asks for it, and again if nothing comes of that.
func (c *Catcher) work(name string, onset units.Time, act func(input.Event)) {
	if name != c.sceneName {
		c.sceneName, c.nextPress = name, onset.Add(seconds(0.4+0.4*c.random.Float64()))
	}
	switch name {
	case "instructions", "announcement", "redo", "rested", "ready", "finished":
		if onset >= c.nextPress {
			c.press(onset, act)
		}
	case "held": // by somebody else's key, or after a release was lost
		if onset.Sub(c.nextPress) >= longestHold {
			c.press(onset, act)
		}
	}
}

func (c *Catcher) press(onset units.Time, act func(input.Event)) {
	down := onset.Add(seconds(0.02 + 0.02*c.random.Float64()))
	up := down.Add(seconds(0.4 + 0.3*c.random.Float64()))
	act(input.Event{Kind: input.KeyDown, Source: input.Buttons, Name: c.startKey, Time: down, Arrived: down})
	act(input.Event{Kind: input.KeyUp, Source: input.Buttons, Name: c.startKey, Time: up, Arrived: up})
	c.nextPress = up.Add(time.Second)
}

// scatter returns a vector whose parts are normal, with the given deviation.
func scatter(random *rand.Rand, deviation float64) units.Vec3 {
	return units.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(deviation)
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
