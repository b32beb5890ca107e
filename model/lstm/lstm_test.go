package lstm

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"handeye/model/lstm/kernel"
	"handeye/model/lstm/kernel/shape"
)

// examples have targets that follow from the window's first and last frames, with some noise.
func examples(s Sizes, count int, seed uint64) []Example {
	random, all := rand.New(rand.NewPCG(seed, 0)), make([]Example, count)
	for i := range all {
		e := Example{make([]Frame, s.Frames), make([]Output, s.Subnetworks)}
		for j := range s.Frames * s.Inputs {
			e.Window[j/s.Inputs][j%s.Inputs] = float32(random.NormFloat64())
		}
		for j := range s.Subnetworks * s.Outputs {
			e.Targets[j/s.Outputs][j%s.Outputs] = 0.7*(e.Window[0][j%s.Inputs]-e.Window[s.Frames-1][(j+1)%s.Inputs]) + 0.1*float32(random.NormFloat64())
		}
		all[i] = e
	}
	return all
}

func widen(w Weights) []float64 {
	wide := make([]float64, len(w))
	for i := range w {
		wide[i] = float64(w[i])
	}
	return wide
}

// textbook is the LSTM's equations in float64, sharing nothing with the kernels.
func textbook(w []float64, window []Frame) (outputs [Outputs]float64) {
	var hidden, state [Cells]float64
	row := func(r int, frame Frame, hidden *[Cells]float64) float64 {
		sum := w[r*shape.Row+shape.Bias]
		for i, x := range frame {
			sum += w[r*shape.Row+i] * float64(x)
		}
		for i, h := range hidden {
			sum += w[r*shape.Row+shape.Hidden+i] * h
		}
		return sum
	}
	for _, frame := range window {
		last := hidden
		gate := func(r int) float64 { return 1 / (1 + math.Exp(-row(r, frame, &last))) }
		for c := range Cells {
			state[c] = gate(Cells+c)*state[c] + gate(c)*math.Tanh(row(2*Cells+c, frame, &last))
			hidden[c] = gate(3*Cells+c) * math.Tanh(state[c])
		}
	}
	for o := range outputs {
		outputs[o] = row(shape.Gates+o, Frame{}, &hidden)
	}
	return outputs
}

func nudgedLoss(s Sizes, w Weights, batch []Example, weight int, nudge float64) (sum float64) {
	wide := widen(w)
	wide[weight] += nudge
	for _, e := range batch {
		for o, output := range textbook(wide, e.Window) {
			sum += math.Pow(output-float64(e.Targets[0][o]), 2)
		}
	}
	return sum / float64(len(batch)*s.Outputs)
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	for _, s := range []Sizes{{1, 1, 16, 8}, {1, 3, 16, 8}, {1, 12, 10, 2}} {
		random := rand.New(rand.NewPCG(1, 2))
		w, batch := s.randomWeights(random), examples(s, shape.Tile+3, 3)
		slopes, unused := map[int]float64{}, map[int]bool{}
		for i := range w {
			unused[i] = true
		}
		for _, p := range s.parts() {
			for i := range p.indexes {
				if delete(unused, i); random.IntN(p.rows*p.columns) < 24 {
					slopes[i] = (nudgedLoss(s, w, batch, i, 1e-5) - nudgedLoss(s, w, batch, i, -1e-5)) / 2e-5
				}
			}
		}
		for _, kernels := range kernel.Available() {
			p := newPass(kernels, s.Frames)
			tiled := newTiled(batch, s.Frames)
			p.accumulate(w, tiled.targets[0], s.Outputs, tiled.slab(0))
			for i, want := range slopes {
				if got := float64(p.gradient[i]); !(math.Abs(got-want) <= 2e-8+1e-4*math.Abs(want)) {
					t.Errorf("%s, %v: weight %d has the gradient %g, want %g", kernels.Name, s, i, got, want)
				}
			}
			for i := range unused {
				if p.gradient[i] != 0 {
					t.Fatalf("%s, %v: padding at %d has a gradient", kernels.Name, s, i)
				}
			}
		}
	}
}

func train(s Sizes, schedule Schedule, engine Engine, epochs int) *Trainer {
	trainer := NewTrainer(s, schedule, engine, examples(s, 150, 1), examples(s, 40, 2))
	for range epochs {
		trainer.Epoch()
	}
	return trainer
}

func TestBothWaysOfPredictingMatchTheTextbook(t *testing.T) {
	s := Sizes{3, 45, 16, 8}
	bank, tests := train(s, Schedule{1, 0.03, 9}, Engine{}, 2).Best(), examples(s, 35, 5)
	for _, kernels := range kernel.Available() {
		all, predictor, lone := bank.PredictAll(Engine{Kernels: kernels}, tests), bank.NewPredictor(kernels), make([]Output, s.Subnetworks)
		for i, e := range tests {
			predictor.Predict(e.Window, lone)
			for n, w := range bank.Weights {
				for o, want := range textbook(widen(w), e.Window) {
					if !(max(math.Abs(float64(all[i][n][o])-want), math.Abs(float64(lone[n][o])-want)) < 3e-6) {
						t.Fatalf("%s: %g together and %g alone, want %g", kernels.Name, all[i][n][o], lone[n][o], want)
					}
				}
			}
		}
		if n := testing.AllocsPerRun(2, func() { predictor.Predict(tests[0].Window, lone) }); n != 0 {
			t.Errorf("%s: a prediction allocates %v times", kernels.Name, n)
		}
	}
}

func TestOneSeedGivesOneSetOfWeights(t *testing.T) {
	s, schedule := Sizes{5, 4, 16, 8}, Schedule{7, 1e-3, 100}
	want := train(s, schedule, Engine{Threads: 1}, 4).Best()
	for _, threads := range []int{2, 3, 64} {
		if !reflect.DeepEqual(train(s, schedule, Engine{Threads: threads}, 4).Best(), want) {
			t.Errorf("%d threads give other weights than 1", threads)
		}
	}
	if reflect.DeepEqual(train(s, Schedule{8, 1e-3, 100}, Engine{}, 4).Best(), want) {
		t.Error("another seed gives the same weights")
	}
	for _, kernels := range kernel.Available() {
		tolerance := map[string]float64{"portable": 1e-5}[kernels.Name]
		for n, w := range train(s, schedule, Engine{Kernels: kernels}, 4).Best().Weights {
			for i := range w {
				if !(math.Abs(float64(w[i]-want.Weights[n][i])) <= tolerance) {
					t.Fatalf("%s gives the weight %g, and the fastest kernels %g", kernels.Name, w[i], want.Weights[n][i])
				}
			}
		}
	}
}

func TestEachSubnetworkStopsByItselfAndKeepsItsBest(t *testing.T) {
	s := Sizes{2, 2, 4, 2}
	training, validation := examples(s, 200, 1), examples(s, 40, 2)
	for _, e := range validation {
		e.Targets[1] = Output{-e.Targets[1][0], -e.Targets[1][1]} // whatever the second learns makes it worse
	}
	trainer := NewTrainer(s, Schedule{1, 3e-3, 10}, Engine{}, training, validation)
	for range 60 {
		trainer.Epoch()
	}
	progress := trainer.Progress()
	if first := progress[0]; first.Epochs != 60 || first.ValidationLoss > 0.1 {
		t.Errorf("the first came to %+v", first)
	}
	if second := progress[1]; second.Epochs != second.BestEpoch+10 || second.Epochs > 20 || trainer.Learning() != 1 {
		t.Errorf("the second came to %+v", second)
	}
	var loss float64
	for i, outputs := range trainer.Best().PredictAll(Engine{}, validation) {
		for o, output := range outputs[1] {
			loss += math.Pow(float64(output-validation[i].Targets[1][o]), 2) / 80
		}
	}
	if math.Abs(loss-progress[1].ValidationLoss) > 1e-5 {
		t.Errorf("the weights kept have the loss %g, and the best epoch had %g", loss, progress[1].ValidationLoss)
	}
}

func TestSlabsMakeNoDifference(t *testing.T) {
	s := Sizes{1, 2, 16, 8}
	training, validation := examples(s, 2*slabSize+5, 1), examples(s, slabSize+40, 2)
	trainer := NewTrainer(s, Schedule{1, 1e-3, 9}, Engine{}, training, validation)
	whole := NewTrainer(s, Schedule{1, 1e-3, 9}, Engine{}, training, validation)
	trainer.Epoch()
	var tiles []tile
	for group := range slices.Chunk(trainer.training.order, shape.Tile) {
		tiles = append(tiles, tile{windows: kernel.Floats(s.Frames * shape.Frame)})
		whole.training.lay(&tiles[len(tiles)-1], group)
	}
	if whole.teach(whole.crew[0], 0, 0, tiles); !slices.Equal(whole.learners[0].weights, trainer.learners[0].weights) {
		t.Error("the weights differ from those of one long slab")
	}
	var loss float64
	for i, outputs := range trainer.Best().PredictAll(Engine{}, validation) {
		for o, output := range outputs[0] {
			loss += math.Pow(float64(output-validation[i].Targets[0][o]), 2) / float64(len(validation)*s.Outputs)
		}
	}
	if got := trainer.Progress()[0].ValidationLoss; math.Abs(got-loss) > 1e-5 {
		t.Errorf("the validation loss is %g, and that of the predictions %g", got, loss)
	}
}
