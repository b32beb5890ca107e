// Package flight is the physics of a thrown ball: its parabola, its bounces, and its meeting with a moving paddle.
// Every place is a function of time, in seconds since the launch, so nothing depends on a frame rate.
package flight

import (
	"math"

	"handeye/units"
)

// Parabola is flight without drag.
type Parabola struct {
	Start    units.Vec3
	Velocity units.Vec3
	// Gravity pulls toward -y, in m/s².
	Gravity float64
}

// Solve returns the parabola that leaves from and reaches to after the given time.
func Solve(from, to units.Vec3, seconds, gravity float64) Parabola {
	velocity := to.Sub(from).Mul(1 / seconds)
	velocity[1] += gravity * seconds / 2
	return Parabola{from, velocity, gravity}
}

// At returns the ball's centre.
func (p Parabola) At(t float64) units.Vec3 {
	place := p.Start.Add(p.Velocity.Mul(t))
	place[1] -= p.Gravity * t * t / 2
	return place
}

// VelocityAt returns the ball's velocity.
func (p Parabola) VelocityAt(t float64) units.Vec3 {
	return p.Velocity.Sub(units.Vec3{0, p.Gravity * t, 0})
}

// Apex returns the greatest height from the start on.
func (p Parabola) Apex() float64 { return p.At(max(0, p.Velocity[1]/p.Gravity))[1] }

const (
	maxBounces = 32
	// restingSpeed, in m/s, is the rebound below which a ball stays on the floor.
	restingSpeed = 0.2
)

// Path is a ball's whole course in a room with a floor and four walls, until it comes to rest.
type Path struct {
	arcs    [maxBounces + 1]Parabola
	starts  [maxBounces + 1]float64
	bounces int
}

// Bounce follows a throw in which the ball's centre stays between two corners. Each bounce keeps a share of the speed.
func Bounce(throw Parabola, low, high units.Vec3, keep float64) Path {
	path := Path{arcs: [maxBounces + 1]Parabola{throw}}
	for arc := throw; arc.Gravity != 0; {
		after, axis := firstSurface(arc, low, high)
		arc.Start, arc.Velocity = arc.At(after), arc.VelocityAt(after).Mul(keep)
		arc.Velocity[axis] *= -1
		path.bounces++
		if axis == 1 && arc.Velocity[1] < restingSpeed || path.bounces == maxBounces {
			arc = Parabola{Start: arc.Start}
		}
		path.arcs[path.bounces], path.starts[path.bounces] = arc, path.starts[path.bounces-1]+after
	}
	return path
}

// firstSurface returns when an arc meets the floor or a wall, and the axis across that surface.
func firstSurface(arc Parabola, low, high units.Vec3) (after float64, axis int) {
	rise, height := arc.Velocity[1], max(0, arc.Start[1]-low[1])
	after, axis = (rise+math.Sqrt(rise*rise+2*arc.Gravity*height))/arc.Gravity, 1
	for _, across := range [...]int{0, 2} {
		speed, wall := arc.Velocity[across], high[across]
		if speed < 0 {
			wall = low[across]
		}
		if t := (wall - arc.Start[across]) / speed; speed != 0 && t < after {
			after, axis = max(0, t), across
		}
	}
	return after, axis
}

// Throw returns the path's first arc.
func (p *Path) Throw() Parabola { return p.arcs[0] }

// FirstBounce returns when the first arc ends.
func (p *Path) FirstBounce() float64 { return p.starts[1] }

// At returns the ball's centre, and how many times it has bounced.
func (p *Path) At(t float64) (centre units.Vec3, bounces int) {
	for bounces < p.bounces && p.starts[bounces+1] <= t {
		bounces++
	}
	return p.arcs[bounces].At(t - p.starts[bounces]), bounces
}
