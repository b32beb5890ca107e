package lstm

import (
	"math"
	"math/rand/v2"
	"slices"

	"handeye/model/lstm/kernel/shape"
)

// BatchSize is how many examples make one step of Adam.
const BatchSize = 128

// Schedule is what decides the weights, besides the examples.
type Schedule struct {
	Seed uint64
	Rate float64
	// Patience is how many epochs a subnetwork goes on after its least validation loss.
	Patience int
}

// Progress is how far one subnetwork has come. Losses are mean squared errors.
type Progress struct {
	Epochs    int `json:"epochs"`
	BestEpoch int `json:"best_epoch"`
	// Both losses are those of the best epoch.
	TrainingLoss   float64 `json:"training_loss"`
	ValidationLoss float64 `json:"validation_loss"`
}

// learner is one subnetwork in training.
type learner struct {
	Progress
	weights, mean, square, best Weights
}

// Trainer trains a bank, an epoch at a time.
type Trainer struct {
	sizes    Sizes
	schedule Schedule
	crew     crew
	learners []learner

	training, validation *tiled
}

// The random streams of a seed, to which a subnetwork's or an epoch's number is added.
const (
	streamWeights = 1 << 32
	streamOrder   = 2 << 32
)

// NewTrainer starts from random weights. Neither part of the examples may be empty.
func NewTrainer(sizes Sizes, schedule Schedule, engine Engine, training, validation []Example) *Trainer {
	t := &Trainer{
		sizes: sizes, schedule: schedule, crew: engine.crew(sizes), learners: make([]learner, sizes.Subnetworks),
		training: newTiled(training, sizes.Frames), validation: newTiled(validation, sizes.Frames),
	}
	for i := range t.learners {
		random := rand.New(rand.NewPCG(schedule.Seed, streamWeights+uint64(i)))
		t.learners[i] = learner{weights: sizes.randomWeights(random), mean: newWeights(), square: newWeights(), best: newWeights()}
	}
	return t
}

// Epochs returns how many have been run.
func (t *Trainer) Epochs() (epochs int) {
	for i := range t.learners {
		epochs = max(epochs, t.learners[i].Epochs)
	}
	return epochs
}

func (t *Trainer) learns(l *learner) bool { return l.Epochs-l.BestEpoch < t.schedule.Patience }

// Learning returns how many subnetworks have not yet stopped early.
func (t *Trainer) Learning() (count int) {
	for i := range t.learners {
		if t.learns(&t.learners[i]) {
			count++
		}
	}
	return count
}

// Epoch takes every subnetwork that is still learning through the training part, and then judges it.
func (t *Trainer) Epoch() {
	// The order follows from the seed and the epoch alone, so that a resumed run is the run that was interrupted.
	random := rand.New(rand.NewPCG(t.schedule.Seed, streamOrder+uint64(t.Epochs())))
	t.training.arrange(func(order []int) {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	})
	t.crew.each(len(t.learners), t.teach)
}

func (t *Trainer) teach(p *pass, subnetwork int) {
	l := &t.learners[subnetwork]
	if !t.learns(l) {
		return
	}
	var trainingLoss, validationLoss float64
	steps := float64(l.Epochs * ((len(t.training.examples) + BatchSize - 1) / BatchSize))
	for batch := range slices.Chunk(t.training.tiles, BatchSize/shape.Tile) {
		trainingLoss += p.accumulate(l.weights, t.training.targets[subnetwork], t.sizes.Outputs, batch)
		steps++
		rate, correction := t.schedule.Rate/(1-math.Pow(shape.Beta1, steps)), 1/math.Sqrt(1-math.Pow(shape.Beta2, steps))
		p.kernels.Adam(l.weights, p.gradient, l.mean, l.square, float32(rate), float32(correction))
	}
	for i := range t.validation.tiles {
		p.forward(l.weights, &t.validation.tiles[i])
		validationLoss += p.compare(&t.validation.tiles[i], t.validation.targets[subnetwork], 0)
	}
	validationLoss /= float64(len(t.validation.examples) * t.sizes.Outputs)
	if l.Epochs++; l.Epochs == 1 || validationLoss < l.ValidationLoss {
		l.BestEpoch, l.ValidationLoss, l.TrainingLoss = l.Epochs, validationLoss, trainingLoss/float64(len(t.training.examples)*t.sizes.Outputs)
		copy(l.best, l.weights)
	}
}

// Progress returns each subnetwork's.
func (t *Trainer) Progress() []Progress {
	progress := make([]Progress, len(t.learners))
	for i := range t.learners {
		progress[i] = t.learners[i].Progress
	}
	return progress
}

// Best returns each subnetwork as it was at its least validation loss.
func (t *Trainer) Best() *Bank {
	bank := &Bank{Sizes: t.sizes}
	for i := range t.learners {
		bank.Weights = append(bank.Weights, slices.Clone(t.learners[i].best))
	}
	return bank
}
