// Package quest is QUEST+ (Watson 2017, Journal of Vision 17(3):10): a Bayesian staircase that always shows the
// stimulus expected to teach it most.
package quest

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Design describes a staircase. Stimuli, hypotheses and variants are indices from 0, so each may stand for any number
// or set of numbers.
type Design struct {
	Stimuli int
	// Hypotheses is how many answers the staircase must tell apart, such as thresholds. The prior is flat.
	Hypotheses int
	// Variants is how many forms each hypothesis takes, such as slopes and lapse rates. They are learned, but no trial
	// is spent on them for their own sake. With 1, this is QUEST+ as published.
	Variants int
	// Success returns the probability of a success, above 0 and below 1.
	Success func(stimulus, hypothesis, variant int) float64
}

// Staircase is a posterior over a design's hypotheses. After New it does not allocate.
type Staircase struct {
	variants int
	// success is by stimulus; its rows, and posterior, are by hypothesis and variant.
	success   [][]float64
	posterior []float64

	ifSuccess, ifFailure []float64
}

// tie is a difference too small to choose by, since processors disagree in the last bits. The earliest choice wins.
const tie = 1e-10

// New returns a staircase that has seen no trial.
func New(design Design) *Staircase {
	s := &Staircase{variants: design.Variants, posterior: make([]float64, design.Hypotheses*design.Variants),
		ifSuccess: make([]float64, design.Hypotheses), ifFailure: make([]float64, design.Hypotheses)}
	floats.AddConst(1/float64(len(s.posterior)), s.posterior)
	for stimulus := range design.Stimuli {
		row := make([]float64, len(s.posterior))
		for i := range row {
			row[i] = design.Success(stimulus, i/design.Variants, i%design.Variants)
		}
		s.success = append(s.success, row)
	}
	return s
}

// Next returns the stimulus that leaves the least expected entropy over the hypotheses.
func (s *Staircase) Next() int { return least(len(s.success), s.expectedEntropy) }

func (s *Staircase) expectedEntropy(stimulus int) float64 {
	for h := range s.ifSuccess {
		mass := s.variantsOf(h, s.posterior)
		s.ifSuccess[h] = floats.Dot(mass, s.variantsOf(h, s.success[stimulus]))
		s.ifFailure[h] = max(floats.Sum(mass)-s.ifSuccess[h], 0)
	}
	// H(hypothesis | outcome) = H(hypothesis, outcome) - H(outcome)
	outcomes := [...]float64{floats.Sum(s.ifSuccess), floats.Sum(s.ifFailure)}
	return stat.Entropy(s.ifSuccess) + stat.Entropy(s.ifFailure) - stat.Entropy(outcomes[:])
}

func (s *Staircase) variantsOf(hypothesis int, values []float64) []float64 {
	return values[hypothesis*s.variants:][:s.variants]
}

// Update takes the outcome of a trial. Its stimulus need not be the one that Next chose.
func (s *Staircase) Update(stimulus int, success bool) {
	const negligible = 1e-200 // no hypothesis is lost to underflow, however long the run
	for i, p := range s.success[stimulus] {
		if !success {
			p = 1 - p
		}
		s.posterior[i] = s.posterior[i]*p + negligible
	}
	floats.Scale(1/floats.Sum(s.posterior), s.posterior)
}

// Mode returns the most probable hypothesis.
func (s *Staircase) Mode() int {
	return least(len(s.ifSuccess), func(h int) float64 { return -floats.Sum(s.variantsOf(h, s.posterior)) })
}

// Predict returns the probability of a success at a stimulus.
func (s *Staircase) Predict(stimulus int) float64 {
	return floats.Dot(s.posterior, s.success[stimulus])
}

func least(choices int, cost func(int) float64) int {
	best, lowest := 0, math.Inf(1)
	for choice := range choices {
		if c := cost(choice); c < lowest-tie {
			best, lowest = choice, c
		}
	}
	return best
}
