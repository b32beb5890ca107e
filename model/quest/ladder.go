package quest

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Climber is a staircase over a ladder of even steps, from 0 (the easiest) to the hardest.
type Climber interface {
	// Next returns the rung for the next trial.
	Next() int
	Update(rung int, success bool)
	// Threshold returns the estimate in rungs, and its 95% interval. What is not known is NaN.
	Threshold() (estimate, low, high float64)
}

// UpDown is a transformed up-down staircase (Levitt 1971). Until its first failure, every success makes it harder.
type UpDown struct {
	rungs, down, up, rung int
	// streak counts successes in a row, or failures below zero.
	streak, direction int
	failed            bool
	reversals         []float64
}

// NewUpDown returns one that gets harder after down successes in a row, and easier after up failures.
func NewUpDown(rungs, start, down, up int) *UpDown {
	return &UpDown{rungs: rungs, rung: start, down: down, up: up}
}

// Next implements Climber.
func (u *UpDown) Next() int { return u.rung }

// Update implements Climber.
func (u *UpDown) Update(_ int, success bool) {
	if success {
		u.streak = max(u.streak, 0) + 1
	} else {
		u.streak, u.failed = min(u.streak, 0)-1, true
	}
	switch {
	case u.streak >= u.down || !u.failed:
		u.step(1)
	case -u.streak >= u.up:
		u.step(-1)
	}
}

func (u *UpDown) step(direction int) {
	if direction == -u.direction {
		u.reversals = append(u.reversals, float64(u.rung))
	}
	u.rung, u.direction, u.streak = min(max(u.rung+direction, 0), u.rungs-1), direction, 0
}

// Threshold is the mean of the latest even number of reversals, leaving out the first two. It has no interval.
func (u *UpDown) Threshold() (estimate, low, high float64) {
	const settling = 2
	pairs := (len(u.reversals) - settling) / 2
	if pairs < 1 {
		return math.NaN(), math.NaN(), math.NaN()
	}
	return stat.Mean(u.reversals[len(u.reversals)-2*pairs:], nil), math.NaN(), math.NaN()
}

// Weibull is QUEST+ for the rung at which a person succeeds at a given rate. Its curves are Weibull functions of
// a quantity whose logarithm the ladder steps through; their slope and lapse rate are learned along the way.
type Weibull struct {
	*Staircase
	thresholds, mass []float64
}

// The lapse rates that a Weibull allows for. The rate that it seeks must be below 1 - MostLapses.
const (
	fewestLapses = 0.01
	MostLapses   = 0.04
)

// NewWeibull takes the rate of success by chance, the higher rate that defines the threshold, and the slopes to
// allow for. A slope is the Weibull exponent times the logarithm of the ratio between rungs.
func NewWeibull(rungs int, chance, rate float64, slopes []float64) *Weibull {
	const hypotheses = 101
	span := float64(rungs - 1)
	w := &Weibull{thresholds: floats.Span(make([]float64, hypotheses), 0, span), mass: make([]float64, hypotheses)}
	lapses := []float64{fewestLapses, MostLapses}
	w.Staircase = New(Design{
		Stimuli: rungs, Hypotheses: hypotheses, Variants: len(slopes) * len(lapses),
		Success: func(rung, hypothesis, variant int) float64 {
			ease := slopes[variant/len(lapses)] * (w.thresholds[hypothesis] - float64(rung))
			return max(WeibullRate(ease, chance, rate, lapses[variant%len(lapses)]), fewestLapses)
		},
	})
	return w
}

// WeibullRate returns the rate of success at a level, where ease is the exponent times log(level / threshold).
func WeibullRate(ease, chance, rate, lapse float64) float64 {
	room := 1 - lapse - chance
	return chance + room*(1-math.Pow(1-(rate-chance)/room, math.Exp(ease)))
}

// Threshold is the posterior's mean and central interval.
func (w *Weibull) Threshold() (estimate, low, high float64) {
	for h := range w.mass {
		w.mass[h] = floats.Sum(w.variantsOf(h, w.posterior))
	}
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, w.thresholds, w.mass) }
	half := w.thresholds[1] / 2 // each hypothesis stands for those nearest it
	return stat.Mean(w.thresholds, w.mass), quantile(0.025) - half, quantile(0.975) + half
}
