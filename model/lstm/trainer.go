package lstm

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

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
	// These sum the present epoch's squared errors.
	trained, validated float64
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
	last := t.training.slabs() - 1
	for i := range last {
		t.inTurn(t.teaching(i))
	}
	t.inTurn(t.teaching(last), t.judging(0))
	for i := 1; i < t.validation.slabs(); i++ {
		t.inTurn(t.judging(i))
	}
	for i := range t.learners {
		if l := &t.learners[i]; t.learns(l) {
			t.endEpoch(l)
		}
	}
}

type stage func(p *pass, subnetwork int)

// inTurn takes each subnetwork that is still learning through the stages. A thread that has run out of one stage goes
// on to the next, so it does not idle while the last subnetwork is taught.
func (t *Trainer) inTurn(stages ...stage) {
	count := len(t.learners)
	done := make([]sync.WaitGroup, len(stages)*count)
	for i := range done {
		done[i].Add(1)
	}
	t.crew.each(len(done), func(p *pass, i int) {
		if i >= count {
			done[i-count].Wait()
		}
		if t.learns(&t.learners[i%count]) {
			stages[i/count](p, i%count)
		}
		done[i].Done()
	})
}

func (t *Trainer) teaching(slab int) stage {
	tiles := t.training.slab(slab)
	return func(p *pass, subnetwork int) { t.teach(p, subnetwork, slab*slabSize/BatchSize, tiles) }
}

func (t *Trainer) judging(slab int) stage {
	tiles := t.validation.slab(slab)
	return func(p *pass, subnetwork int) {
		l := &t.learners[subnetwork]
		for i := range tiles {
			p.forward(l.weights, &tiles[i])
			l.validated += p.compare(&tiles[i], t.validation.targets[subnetwork], 0)
		}
	}
}

func (t *Trainer) teach(p *pass, subnetwork, batchesBefore int, slab []tile) {
	l := &t.learners[subnetwork]
	steps := float64(l.Epochs*((len(t.training.examples)+BatchSize-1)/BatchSize) + batchesBefore)
	for batch := range slices.Chunk(slab, BatchSize/shape.Tile) {
		l.trained += p.accumulate(l.weights, t.training.targets[subnetwork], t.sizes.Outputs, batch)
		steps++
		rate, correction := t.schedule.Rate/(1-math.Pow(shape.Beta1, steps)), 1/math.Sqrt(1-math.Pow(shape.Beta2, steps))
		p.kernels.Adam(l.weights, p.gradient, l.mean, l.square, float32(rate), float32(correction))
	}
}

func (t *Trainer) endEpoch(l *learner) {
	loss := l.validated / float64(len(t.validation.examples)*t.sizes.Outputs)
	if l.Epochs++; l.Epochs == 1 || loss < l.ValidationLoss {
		l.BestEpoch, l.ValidationLoss, l.TrainingLoss = l.Epochs, loss, l.trained/float64(len(t.training.examples)*t.sizes.Outputs)
		copy(l.best, l.weights)
	}
	l.trained, l.validated = 0, 0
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
