// Package lstm trains and runs a bank of small recurrent networks. Each subnetwork is one LSTM layer and a linear
// layer, and maps the same window of frames to its own outputs.
package lstm

import (
	"math"
	"math/rand/v2"

	"handeye/model/lstm/kernel"
	"handeye/model/lstm/kernel/shape"
)

// The most inputs and outputs that a subnetwork can have, and its number of cells.
const (
	Inputs  = shape.Inputs
	Outputs = shape.Outputs
	Cells   = shape.Cells
)

// Sizes describe a bank. Inputs and outputs beyond its own have zero weights, which stay zero.
type Sizes struct {
	Subnetworks, Frames, Inputs, Outputs int
}

// Weights are one subnetwork's, or anything that has a number for each of them. They are rows of shape.Row: the
// input, forget, candidate and output gates of every cell, and then the linear layer.
type Weights []float32

const (
	headStart   = shape.Gates * shape.Row
	weightCount = headStart + Outputs*shape.Row
)

func newWeights() Weights { return kernel.Floats(weightCount) }

func (w Weights) head() []float32 { return w[headStart:] }

// part is a rectangle of the weights, named as in a torch.nn.Module that has an lstm and a head.
type part struct {
	name                       string
	row, rows, column, columns int
}

func (s Sizes) parts() []part {
	return []part{
		{"lstm.weight_ih_l0", 0, shape.Gates, 0, s.Inputs},
		{"lstm.weight_hh_l0", 0, shape.Gates, shape.Hidden, Cells},
		{"lstm.bias_ih_l0", 0, shape.Gates, shape.Bias, 1},
		{"head.weight", shape.Gates, s.Outputs, shape.Hidden, Cells},
		{"head.bias", shape.Gates, s.Outputs, shape.Bias, 1},
	}
}

// indexes yields the place of each of the part's weights, row by row.
func (p part) indexes(yield func(int) bool) {
	for i := range p.rows * p.columns {
		if !yield((p.row+i/p.columns)*shape.Row + p.column + i%p.columns) {
			return
		}
	}
}

// randomWeights draws from ±1/sqrt(cells), as PyTorch does.
func (s Sizes) randomWeights(random *rand.Rand) Weights {
	w := newWeights()
	for _, p := range s.parts() {
		for i := range p.indexes {
			w[i] = float32((2*random.Float64() - 1) / math.Sqrt(Cells))
		}
	}
	return w
}

// Frame is the inputs at one moment.
type Frame = [Inputs]float32

// Output is what one subnetwork gives.
type Output = [Outputs]float32

// Example is a window of frames, and what each subnetwork should make of it.
type Example struct {
	Window  []Frame
	Targets []Output
}

// Bank is a trained set of subnetworks.
type Bank struct {
	Sizes
	Weights []Weights
}
