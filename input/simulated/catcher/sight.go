package catcher

import (
	"math"
	"time"

	"handeye/display"
	"handeye/model/flight"
	"handeye/units"
)

const (
	// A glimpse errs by these shares of the ball's distance: across the line of sight, and along it.
	directionNoise = 0.002
	depthNoise     = 0.02
	// memory is the time in seconds over which a glimpse fades.
	memory = 0.3
	// leastGlimpses show which way a ball is going.
	leastGlimpses = 4
	// followThrough is how long after the ball was due it is given up.
	followThrough = 150 * time.Millisecond
)

// glimpse is what one scene showed: a ball, a head-fixed target, or neither.
type glimpse struct {
	at           units.Time
	ball, target bool
	place        units.Vec3
}

// sight is what has been seen, and what is made of it.
type sight struct {
	// waiting are the glimpses still on their way from the eye.
	waiting []glimpse
	latest  glimpse
	// launched is when the ball was first seen to move, and 0 when none is being followed.
	launched units.Time
	// spent is set from the end of a flight until the ball is taken away.
	spent bool
	fit   lineFit
	// course is the flight as believed, from the launch, and lastSeen the time along it of the newest glimpse.
	course   flight.Parabola
	lastSeen float64
}

func (s *sight) glimpse(world *display.World, onset units.Time) {
	g := glimpse{at: onset}
	for i := range world.Solids {
		if solid := &world.Solids[i]; solid.Name == "ball" || solid.HeadFixed {
			g.ball, g.target, g.place = !solid.HeadFixed, solid.HeadFixed, solid.Pose.Position
		}
	}
	s.waiting = append(s.waiting, g)
}

func (s *sight) following() bool { return s.launched != 0 && s.fit.count >= leastGlimpses }

// perceive takes in the glimpses whose delay is over.
func (c *Catcher) perceive() {
	s, taken := &c.sight, 0
	for _, g := range s.waiting {
		if c.now.Sub(g.at) < c.delay {
			break
		}
		s.spent = s.spent && g.ball
		if s.launched == 0 && !s.spent && g.ball && s.latest.ball && g.place != s.latest.place {
			s.launched, s.fit, s.lastSeen = g.at, lineFit{}, 0
			c.hand.aimOff = scatter(c.random, c.aimError)
		}
		if s.launched != 0 && g.ball {
			c.estimate(g)
		}
		s.latest, taken = g, taken+1
	}
	s.waiting = s.waiting[:copy(s.waiting, s.waiting[taken:])]
	if due := c.hand.due; due != 0 && c.now.Sub(due) > followThrough || s.launched != 0 && c.sceneName == "ready" {
		s.launched, s.spent, c.hand.due = 0, true, 0
	}
}

func (c *Catcher) flightTime() float64 { return c.now.Sub(c.sight.launched).Seconds() }

// estimate takes the expected fall out of a noisy glimpse, which leaves a straight line to fit.
func (c *Catcher) estimate(g glimpse) {
	s, t := &c.sight, g.at.Sub(c.sight.launched).Seconds()
	toBall := g.place.Sub(c.eyes.head.Position)
	seen := g.place.Add(toBall.Mul(depthNoise * c.random.NormFloat64())).Add(scatter(c.random, directionNoise*toBall.Len()))
	seen[1] += c.gravity * t * t / 2
	s.fit.add(t, seen, 1/(1+toBall.LenSqr()), math.Exp((s.lastSeen-t)/memory))
	s.lastSeen = t
	if s.following() {
		start, velocity := s.fit.solve()
		s.course = flight.Parabola{Start: start, Velocity: velocity, Gravity: c.gravity}
	}
}

// lineFit is weighted least squares for a place that changes steadily with time.
type lineFit struct {
	count            int
	weight, t, tt    float64
	place, placeTime units.Vec3
}

// add first fades all earlier weights to a share.
func (f *lineFit) add(t float64, place units.Vec3, weight, fade float64) {
	f.count++
	f.weight, f.t, f.tt = fade*f.weight+weight, fade*f.t+weight*t, fade*f.tt+weight*t*t
	f.place, f.placeTime = f.place.Mul(fade).Add(place.Mul(weight)), f.placeTime.Mul(fade).Add(place.Mul(weight*t))
}

func (f *lineFit) solve() (start, velocity units.Vec3) {
	velocity = f.placeTime.Mul(f.weight).Sub(f.place.Mul(f.t)).Mul(1 / (f.weight*f.tt - f.t*f.t))
	return f.place.Sub(velocity.Mul(f.t)).Mul(1 / f.weight), velocity
}
