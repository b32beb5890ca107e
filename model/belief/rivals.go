package belief

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Rival is how well a model accounts for one person.
type Rival struct {
	Model Model
	// Parameters and LogLikelihood are from all the blocks. Lambda is empty for a model that has none.
	Parameters    Parameters
	LogLikelihood float64
	// HeldOut is the log-likelihood of blocks that the fit did not see. Difference is HeldOut less the paper's
	// model's, and Error is the standard error of that over blocks.
	HeldOut, Difference, Error float64
}

// Compare fits every model without each fold of blocks in turn, and scores it on that fold. The paper's model comes
// first. It returns nothing if no condition has a second block.
func (d Data) Compare(fit Fit) []Rival {
	models := []Model{Paper, Uniform, NoForgetting, AveragedPlan, LocationBias}
	rivals, scores := make([]Rival, len(models)), make([][]float64, len(models))
	var workers sync.WaitGroup
	for i, model := range models {
		workers.Go(func() { rivals[i], scores[i] = d.fitAll(model, fit), d.heldOutScores(model) })
	}
	workers.Wait()
	blocks := len(scores[0])
	if blocks == 0 {
		return nil
	}
	for i := range rivals {
		differences := floats.SubTo(make([]float64, blocks), scores[i], scores[0])
		rivals[i].HeldOut, rivals[i].Difference = floats.Sum(scores[i]), floats.Sum(differences)
		rivals[i].Error = stat.StdDev(differences, nil) * math.Sqrt(float64(blocks))
	}
	return rivals
}

func (d Data) fitAll(model Model, paper Fit) Rival {
	if model == Paper {
		return Rival{Model: model, Parameters: paper.Parameters(), LogLikelihood: paper.LogLikelihood}
	}
	l := d.newRival(model)
	best := l.search()
	l.set(best.Parameters, best.bias)
	rival := Rival{Model: model, Parameters: best.Parameters, LogLikelihood: l.total()}
	if !model.forgets() {
		rival.Parameters.Lambda = nil
	}
	return rival
}

// newRival floors probabilities, or a single trial that a model holds impossible would decide the comparison.
func (d Data) newRival(model Model) *likelihood {
	l := d.newLikelihood(model)
	l.floor = 1e-6
	return l
}

func (d Data) heldOutScores(model Model) (byBlock []float64) {
	folds := d.deal()
	for fold := range Folds {
		training, heldOut := d.split(folds, fold)
		if len(heldOut) == 0 {
			continue
		}
		l := training.newRival(model)
		best := l.search()
		l.set(best.Parameters, best.bias)
		for _, block := range heldOut {
			byBlock = append(byBlock, l.block(block))
		}
	}
	return byBlock
}

// Location is how hard one target is to reach.
type Location struct {
	Phi float64
	// Bias is the log of Phi over the geometric mean of all targets' phis, so a positive bias is a harder target.
	Bias Estimate
}

// z95 is the half-width of a normal distribution's 95% interval.
const z95 = 1.959964

// Locations fits LocationBias. Its intervals are normal approximations that take the lambdas as known.
func (d Data) Locations() []Location {
	l := d.newRival(LocationBias)
	best := l.evaluate(l.search())
	// The biases sum to 0, which takes away the part of their variance that they share.
	variances, m := make([]float64, len(best.bias)), float64(len(best.bias))
	for k, s := range l.byPhi {
		variances[k] = 1 / (s.times(l.phi[k]).information + 1/(biasSD*biasSD))
	}
	locations := make([]Location, len(best.bias))
	for k, bias := range best.bias {
		bias -= stat.Mean(best.bias, nil)
		locations[k] = Location{Phi: l.phi[k], Bias: normalEstimate(bias, variances[k]*(1-2/m)+floats.Sum(variances)/(m*m))}
	}
	return locations
}

func normalEstimate(mean, variance float64) Estimate {
	half := z95 * math.Sqrt(variance)
	return Estimate{mean, mean - half, mean + half}
}
