package quest

import (
	"fmt"
	"math"
	"slices"
)

// The rates that a Seeker can look for, and the most levels that it takes.
const (
	LowestRate  = 0.3
	HighestRate = 0.95
	MaxLevels   = 1000
)

// Seeker finds the level of difficulty at which a person succeeds at a wanted rate, without knowing the slope, the
// floor or the lapse rate of their psychometric function.
type Seeker[Level comparable] struct {
	levels    []Level
	wanted    float64
	staircase *Staircase
}

// NewSeeker takes levels that run in even steps from the easiest to the hardest, such as a target's onsets in frames
// from the earliest to the latest.
func NewSeeker[Level comparable](levels []Level, wanted float64) (*Seeker[Level], error) {
	if len(levels) < 2 || len(levels) > MaxLevels {
		return nil, fmt.Errorf("a staircase needs 2 to %d levels to choose from, and this range holds %d", MaxLevels, len(levels))
	}
	if !(wanted >= LowestRate && wanted <= HighestRate) {
		return nil, fmt.Errorf("a staircase cannot find a rate of %v: ask for %v to %v", wanted, LowestRate, HighestRate)
	}
	// Thresholds reach a little past the levels, for a person who never comes to the wanted rate.
	const thresholds, overhang = 49, 0.1
	shapes := shapesThrough(wanted)
	return &Seeker[Level]{levels: levels, wanted: wanted, staircase: New(Design{
		Stimuli: len(levels), Hypotheses: thresholds, Variants: len(shapes),
		Success: func(stimulus, hypothesis, variant int) float64 {
			threshold := -overhang + (1+2*overhang)*float64(hypothesis)/(thresholds-1)
			return shapes[variant].success(float64(stimulus)/float64(len(levels)-1)-threshold, wanted)
		},
	})}, nil
}

// shape is a falling logistic curve. Its width is a share of the range of levels.
type shape struct{ width, floor, ceiling float64 }

func shapesThrough(wanted float64) []shape {
	var shapes []shape
	for _, width := range []float64{0.04, 0.08, 0.16, 0.32} {
		for _, floor := range []float64{0.05, 0.35, 0.65} {
			for _, lapse := range []float64{0.05, 0.3} {
				shapes = append(shapes, shape{width, floor * wanted, 1 - lapse*(1-wanted)})
			}
		}
	}
	return shapes
}

// success equals wanted at the threshold.
func (s shape) success(pastThreshold, wanted float64) float64 {
	odds := (s.ceiling - wanted) / (wanted - s.floor) * math.Exp(pastThreshold/s.width)
	return s.floor + (s.ceiling-s.floor)/(1+odds)
}

// Next returns the level for the next trial.
func (s *Seeker[Level]) Next() Level { return s.levels[s.staircase.Next()] }

// Update takes the outcome of a trial. One at a level that is not among the levels is passed over.
func (s *Seeker[Level]) Update(level Level, success bool) {
	if stimulus := slices.Index(s.levels, level); stimulus >= 0 {
		s.staircase.Update(stimulus, success)
	}
}

// Best returns the level whose predicted rate is nearest the wanted one, and that rate.
func (s *Seeker[Level]) Best() (level Level, rate float64) {
	best := least(len(s.levels), func(stimulus int) float64 { return math.Abs(s.staircase.Predict(stimulus) - s.wanted) })
	return s.levels[best], s.staircase.Predict(best)
}
