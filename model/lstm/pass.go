package lstm

import (
	"handeye/model/lstm/kernel"
	"handeye/model/lstm/kernel/shape"
)

const tileCells = Cells * shape.Tile

// step is what a frame leaves for the way back.
type step struct {
	// operand is what a row of weights multiplies: this frame's inputs, 1, and the last frame's outputs.
	operand [shape.Row * shape.Tile]float32
	before  [tileCells]float32
	gates   [shape.Gates * shape.Tile]float32
	// squashed is tanh of the state, which is the next step's before.
	squashed [tileCells]float32
}

func (s *step) hidden() []float32 { return s.operand[shape.Hidden*shape.Tile:] }

// pass is one thread's memory for taking a tile through a subnetwork and back.
type pass struct {
	kernels *kernel.Set
	// steps has one more than there are frames, whose operand is the linear layer's.
	steps                            []step
	outputs, dHidden, dState, turned []float32
	gradient                         Weights
}

func newPass(kernels *kernel.Set, frames int) *pass {
	p := &pass{
		kernels: kernels, steps: make([]step, frames+1), gradient: newWeights(),
		outputs: kernel.Floats(Outputs * shape.Tile), turned: kernel.Floats(shape.Row * shape.Tile),
		dHidden: kernel.Floats(tileCells), dState: kernel.Floats(tileCells),
	}
	for t := range p.steps {
		for lane := range shape.Tile {
			p.steps[t].operand[shape.Bias*shape.Tile+lane] = 1
		}
	}
	return p
}

// forward leaves the subnetwork's answers in p.outputs.
func (p *pass) forward(w Weights, in *tile) {
	frames, product := len(p.steps)-1, shape.FirstGates
	for t := range frames {
		now, next := &p.steps[t], &p.steps[t+1]
		copy(now.operand[:shape.Frame], in.windows[t*shape.Frame:])
		if t+1 < frames {
			p.kernels.Prefetch(in.windows[(t+1)*shape.Frame:][:shape.Frame])
		}
		p.kernels.Multiply(product, now.gates[:], w, now.operand[:])
		p.kernels.Forward(now.gates[:], now.before[:], next.before[:], now.squashed[:], next.hidden())
		product = shape.StepGates
	}
	p.kernels.Multiply(shape.HeadOutputs, p.outputs, w.head()[shape.Bias:], p.steps[frames].operand[shape.Bias*shape.Tile:])
}

// compare returns the sum of squared errors, and replaces each output by its error times a factor.
func (p *pass) compare(in *tile, targets []Output, factor float32) (sum float64) {
	var wanted [shape.Tile]Output
	for lane, example := range in.examples {
		wanted[lane] = targets[example]
	}
	lanes := min(len(in.examples), shape.Tile)
	for o := range Outputs {
		row, squares := (*[shape.Tile]float32)(p.outputs[o*shape.Tile:]), float32(0)
		for lane := range lanes {
			miss := row[lane] - wanted[lane][o]
			squares += miss * miss
			row[lane] = miss * factor
		}
		clear(row[lanes:])
		sum += float64(squares)
	}
	return sum
}

// backward takes p.outputs as the loss's gradient, and adds the weights' to p.gradient.
func (p *pass) backward(w Weights) {
	k, frames := p.kernels, len(p.steps)-1
	k.Transpose(p.turned, p.steps[frames].operand[:])
	k.Multiply(shape.HeadGradient, p.gradient.head()[shape.Bias:], p.outputs, p.turned[shape.Bias:])
	k.Multiply(shape.HeadBack, p.dHidden, w.head()[shape.Hidden:], p.outputs)
	clear(p.dState)
	for t := frames - 1; t >= 0; t-- {
		now := &p.steps[t]
		k.Backward(now.gates[:], now.before[:], now.squashed[:], p.dHidden, p.dState)
		k.Transpose(p.turned, now.operand[:])
		if t == 0 {
			k.Multiply(shape.FirstGradient, p.gradient, now.gates[:], p.turned)
			break
		}
		k.Multiply(shape.StepGradient, p.gradient, now.gates[:], p.turned)
		k.Multiply(shape.StepBack, p.dHidden, w[shape.Hidden:], now.gates[:])
	}
}

// accumulate adds the gradient of a batch's mean squared error to p.gradient, and returns its sum of squared errors.
func (p *pass) accumulate(w Weights, targets []Output, outputs int, batch []tile) (sum float64) {
	count := 0
	for i := range batch {
		count += len(batch[i].examples)
	}
	for i := range batch {
		p.forward(w, &batch[i])
		sum += p.compare(&batch[i], targets, 2/float32(count*outputs))
		p.backward(w)
	}
	return sum
}
