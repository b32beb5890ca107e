package lstm

import (
	"handeye/model/lstm/kernel"
	"handeye/model/lstm/kernel/shape"
)

// PredictAll returns what each subnetwork makes of each example's window: by example, then by subnetwork.
func (b *Bank) PredictAll(engine Engine, examples []Example) [][]Output {
	answers, crew := make([][]Output, len(examples)), engine.crew(b.Sizes)
	for i := range answers {
		answers[i] = make([]Output, b.Subnetworks)
	}
	all := newTiled(examples, b.Frames)
	for slab := range all.slabs() {
		tiles := all.slab(slab)
		crew.each(b.Subnetworks, func(p *pass, subnetwork int) {
			for i := range tiles {
				p.forward(b.Weights[subnetwork], &tiles[i])
				for lane, example := range tiles[i].examples {
					for o := range Outputs {
						answers[example][subnetwork][o] = p.outputs[o*shape.Tile+lane]
					}
				}
			}
		})
	}
	return answers
}

// Predictor answers for one window at a time, on one thread, and allocates nothing.
type Predictor struct {
	kernels *kernel.Set
	bank    *Bank
	// turned holds each subnetwork's gates with cells along the rows, as shape.LoneGates takes them.
	turned                          [][]float32
	operand, gates, state, squashed []float32
}

// NewPredictor prepares a bank for single windows.
func (b *Bank) NewPredictor(kernels *kernel.Set) *Predictor {
	p := &Predictor{
		kernels: kernels, bank: b, operand: kernel.Floats(shape.Hidden + shape.Tile),
		gates: kernel.Floats(4 * shape.Tile), state: kernel.Floats(shape.Tile), squashed: kernel.Floats(shape.Tile),
	}
	p.operand[shape.Bias] = 1
	for _, w := range b.Weights {
		turned := kernel.Floats(shape.Used * len(p.gates))
		for gate := range shape.Gates {
			for column, weight := range w[gate*shape.Row:][:shape.Used] {
				turned[column*len(p.gates)+gate/Cells*shape.Tile+gate%Cells] = weight
			}
		}
		p.turned = append(p.turned, turned)
	}
	return p
}

// Predict fills in an output for each subnetwork.
func (p *Predictor) Predict(window []Frame, outputs []Output) {
	hidden := p.operand[shape.Hidden:]
	for subnetwork, w := range p.bank.Weights {
		clear(hidden)
		clear(p.state)
		for t := range window {
			copy(p.operand, window[t][:])
			p.kernels.Multiply(shape.LoneGates, p.gates, p.operand, p.turned[subnetwork])
			p.kernels.Forward(p.gates, p.state, p.state, p.squashed, hidden)
		}
		for o := range Outputs {
			var sum float32
			for column := shape.Bias; column < shape.Used; column++ {
				sum += w.head()[o*shape.Row+column] * p.operand[column]
			}
			outputs[subnetwork][o] = sum
		}
	}
}
