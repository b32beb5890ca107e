package belief

import (
	"math/rand/v2"

	"handeye/units"
)

// Trial is one target shown.
type Trial struct {
	Target int
	Hit    bool
	// Counted is false for a trial that enters the history but not the likelihood.
	Counted bool
	// Landed is true when Error, from the target to the touch in arc radii, is known.
	Landed bool
	Error  units.Point
}

// Block is trials in the order shown. Beliefs start afresh in each.
type Block struct {
	Condition int
	Trials    []Trial
}

// Data is everything that one person did.
type Data struct {
	Layout     Layout
	Alpha      float64
	Conditions int
	Blocks     []Block
}

// Predict returns equation 9 for every trial, by block.
func (d Data) Predict(parameters Parameters) [][]float64 {
	l := d.newLikelihood(Paper)
	l.set(parameters, nil)
	predictions := make([][]float64, len(d.Blocks))
	for b, block := range d.Blocks {
		past := NewHistory(d.Layout.Targets(), d.Alpha, parameters.Lambda[block.Condition])
		predictions[b] = make([]float64, len(block.Trials))
		for t, trial := range block.Trials {
			past.Belief(l.belief)
			p, _, _ := l.manyPlans(trial.Target, true)
			predictions[b][t] = min(p, 1)
			past.Observe(trial.Target)
		}
	}
	return predictions
}

// Simulate overwrites every trial's Hit with a draw from equation 9.
func (d Data) Simulate(parameters Parameters, random *rand.Rand) {
	for b, predictions := range d.Predict(parameters) {
		for t, p := range predictions {
			d.Blocks[b].Trials[t].Hit = random.Float64() < p
		}
	}
}

func (d Data) longestBlock() int {
	longest := 1
	for _, block := range d.Blocks {
		longest = max(longest, len(block.Trials))
	}
	return longest
}

// Folds is how many parts the blocks are dealt into, to be held out in turn.
const Folds = 5

// neverHeldOut is the fold of a condition's only block, without which its lambda could not be learned.
const neverHeldOut = Folds

// deal returns each block's fold. Blocks go round a condition at a time, so no fold holds all of a condition.
func (d Data) deal() []int {
	byCondition := make([][]int, d.Conditions)
	for b, block := range d.Blocks {
		byCondition[block.Condition] = append(byCondition[block.Condition], b)
	}
	folds, dealt := make([]int, len(d.Blocks)), 0
	for _, blocks := range byCondition {
		for _, b := range blocks {
			folds[b] = neverHeldOut
			if len(blocks) > 1 {
				folds[b] = dealt % Folds
				dealt++
			}
		}
	}
	return folds
}

// split returns the data without a fold, and the fold's blocks.
func (d Data) split(folds []int, fold int) (training Data, heldOut []Block) {
	training = d
	training.Blocks = nil
	for b, block := range d.Blocks {
		if folds[b] == fold {
			heldOut = append(heldOut, block)
		} else {
			training.Blocks = append(training.Blocks, block)
		}
	}
	return training, heldOut
}
