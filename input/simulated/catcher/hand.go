package catcher

import (
	"handeye/model/resample"
	"handeye/units"
)

// Times of a reach, in seconds.
const (
	// reaction is how long the ball is watched before the hand sets off.
	reaction = 0.4
	// committed is the time before the ball arrives after which the aim no longer changes.
	committed = 0.15
	// returnTime is how far off the hand always plans to be home again.
	returnTime = 0.7
	wristLag   = 0.15
)

// longestReach is in metres from the eyes, with a lean.
const longestReach = 1.6

// hand carries the paddle.
type hand struct {
	home                          units.Vec3
	place, velocity, acceleration units.Vec3
	face                          units.Vec3

	// aimOff is this throw's error of aim.
	aimOff         units.Vec3
	goal, goalFace units.Vec3
	// due is when the ball is expected, or 0 before the reach.
	due units.Time
}

func (h *hand) pose() units.Pose { return units.Pose{Position: h.place, Orientation: toward(h.face)} }

// moveHand steers by the minimum-jerk feedback law of Hoff and Arbib, which bends a reach smoothly to a new goal.
func (c *Catcher) moveHand() {
	h := &c.hand
	left := h.due.Sub(c.now).Seconds()
	switch {
	case !c.sight.following() || c.flightTime() < reaction:
		h.goal, h.goalFace, h.due, left = h.home, c.eyes.ahead, 0, returnTime
	case h.due == 0 || left > committed:
		left = c.aim()
	}
	left = max(left, committed)
	const pieces = 4
	for range pieces {
		jerk := h.goal.Sub(h.place).Mul(60 / (left * left * left)).Sub(h.velocity.Mul(36 / (left * left))).Sub(h.acceleration.Mul(9 / left))
		h.acceleration = h.acceleration.Add(jerk.Mul(step / pieces))
		h.velocity = h.velocity.Add(h.acceleration.Mul(step / pieces))
		h.place = h.place.Add(h.velocity.Mul(step / pieces))
	}
	h.face = resample.BlendPlaces(h.face, h.goalFace, step/wristLag).Normalize()
}

// aim picks the point where the ball is believed to pass nearest the resting hand, and returns the seconds until then.
func (c *Catcher) aim() float64 {
	h, course := &c.hand, c.sight.course
	if course.Velocity[2] <= 0 {
		return returnTime
	}
	t := (h.home[2] - course.Start[2]) / course.Velocity[2]
	for range 2 {
		velocity := course.VelocityAt(t)
		t += h.home.Sub(course.At(t)).Dot(velocity) / velocity.LenSqr()
	}
	reach := course.At(t).Add(h.aimOff).Sub(c.eyes.stance)
	h.goal = c.eyes.stance.Add(reach.Mul(min(1, longestReach/reach.Len())))
	h.goalFace, h.due = course.VelocityAt(t).Mul(-1).Normalize(), c.sight.launched.Add(seconds(t))
	return t - c.flightTime()
}
