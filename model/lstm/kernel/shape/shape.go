// Package shape fixes the sizes and constants that the kernels, their generator and their callers share.
//
// Trials lie side by side in the lanes of a vector, and weights are broadcast. So the odd sizes of the network waste
// no lanes, no sum runs across a vector, and every vector width adds in the same order.
package shape

// The sizes of a subnetwork.
const (
	Inputs  = 16
	Cells   = 25
	Outputs = 8
	Gates   = 4 * Cells
)

// A row of weights multiplies the inputs, a constant 1 and the cells' last outputs, and is padded with zeros.
const (
	Bias   = Inputs
	Hidden = Bias + 1
	Used   = Hidden + Cells
	Row    = 48
)

// Tile is how many trials go through a subnetwork together. One step of a tile fits the first-level cache.
const Tile = 32

// Frame is how many floats a tile has at each moment.
const Frame = Inputs * Tile

// Product is a matrix product C = A B of fixed size. Rows of B and C are contiguous.
type Product struct {
	Name               string
	Rows, Depth, Width int
	// The steps are from one element to the next, in floats.
	ARowStep, ADepthStep, BStep, CStep int
	// Adds is set if the product is added to C.
	Adds bool
}

// The products, as indexes of Products. The first step of a window has no earlier outputs to multiply.
const (
	StepGates = iota
	FirstGates
	HeadOutputs
	StepBack
	HeadBack
	StepGradient
	FirstGradient
	HeadGradient
	// LoneGates is for a single trial, so it has cells in the lanes, each gate's padded to a Tile.
	LoneGates
	ProductCount
)

// Products describes every product that has a kernel.
func Products() [ProductCount]Product {
	return [...]Product{
		StepGates:     {"StepGates", Gates, Used, Tile, Row, 1, Tile, Tile, false},
		FirstGates:    {"FirstGates", Gates, Hidden, Tile, Row, 1, Tile, Tile, false},
		HeadOutputs:   {"HeadOutputs", Outputs, 1 + Cells, Tile, Row, 1, Tile, Tile, false},
		StepBack:      {"StepBack", Cells, Gates, Tile, 1, Row, Tile, Tile, false},
		HeadBack:      {"HeadBack", Cells, Outputs, Tile, 1, Row, Tile, Tile, false},
		StepGradient:  {"StepGradient", Gates, Tile, Row, Tile, 1, Row, Row, true},
		FirstGradient: {"FirstGradient", Gates, Tile, 32, Tile, 1, Row, Row, true},
		HeadGradient:  {"HeadGradient", Outputs, Tile, Row - Bias, Tile, 1, Row, Row, true},
		LoneGates:     {"LoneGates", 1, Used, 4 * Tile, 0, 1, 4 * Tile, 0, false},
	}
}

// Adam's settings, as Kingma and Ba recommend them.
const (
	Beta1   = 0.9
	Beta2   = 0.999
	Epsilon = 1e-8
)

// The activations raise 2 to a power y, of at most Saturation either way.
const (
	Saturation = 30
	// Adding Rounder leaves y's nearest integer in the lowest bits, as a float's exponent has it.
	Rounder = 3<<22 + 127
	// These are a minimax fit to 2^f - 1, for f within ±1/2.
	Power1 = 0.693146978
	Power2 = 0.24022242
	Power3 = 0.0555073377
	Power4 = 0.00967151753
	Power5 = 0.00132647352
)

// Numbers below about 1e-38 take some processors a hundred times as long, and a fading gradient gets there.
const (
	// Flush is added to a gradient and taken off again, which rounds a negligible one to 0.
	Flush = 1e-18
	// Floor is added to Adam's mean square. Its root is far below Epsilon.
	Floor = 1e-30
)
