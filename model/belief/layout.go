// Package belief is the model of Ma-Wyatt and Navarro, "Using sequential structure to improve visuomotor control":
// a person expects the targets seen lately, and hits a target more often the nearer it is to those expected.
// Equation numbers are the paper's. Targets and conditions are indices from 0.
package belief

import (
	"math"

	"handeye/units"
)

const (
	// Alpha is the paper's prior weight on each target.
	Alpha = 0.01
	// UpperBound ends the uniform prior on phi and on lambda, which starts at 0.
	UpperBound = 10
	// MaxTargets is the most that a layout holds.
	MaxTargets = 32
)

// Layout is where the targets stand, in arc radii.
type Layout struct {
	places    []units.Point
	distances []float64
}

// NewLayout takes 2 to MaxTargets distinct places.
func NewLayout(places []units.Point) Layout {
	layout := Layout{places: places}
	for _, from := range places {
		for _, to := range places {
			layout.distances = append(layout.distances, to.Sub(from).Length())
		}
	}
	return layout
}

// Arc places targets a step apart on a circle of radius 1, from the left, centred on straight up.
func Arc(targets int, step units.Degrees) Layout {
	places := make([]units.Point, targets)
	for k := range places {
		places[k].X, places[k].Y = math.Sincos((float64(k) - float64(targets-1)/2) * step.Radians())
	}
	return NewLayout(places)
}

// Targets returns how many there are.
func (l Layout) Targets() int { return len(l.places) }

// Place returns where a target stands.
func (l Layout) Place(target int) units.Point { return l.places[target] }

// Distance returns the chord between two targets.
func (l Layout) Distance(a, b int) float64 { return l.from(a)[b] }

func (l Layout) from(target int) []float64 {
	return l.distances[target*l.Targets():][:l.Targets()]
}

// mean returns the sum of the targets' places, weighted.
func (l Layout) mean(weights []float64) units.Point {
	var sum units.Point
	for k, place := range l.places {
		sum.X += weights[k] * place.X
		sum.Y += weights[k] * place.Y
	}
	return sum
}

// HitProbability is equation 9: the sum over k of belief[k] exp(-phi d(target, k)).
func (l Layout) HitProbability(belief []float64, target int, phi float64) float64 {
	p := 0.0
	for k, distance := range l.from(target) {
		p += belief[k] * math.Exp(-phi*distance)
	}
	return min(p, 1)
}
