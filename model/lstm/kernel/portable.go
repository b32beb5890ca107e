package kernel

import (
	"math"

	"handeye/model/lstm/kernel/shape"
)

func portable() *Set {
	set := &Set{Name: "portable", forward: forward, backward: backward, transpose: transpose, adam: adam}
	for i, product := range shape.Products() {
		set.products[i] = func(c, a, b []float32) { multiply(&product, c, a, b) }
	}
	return set
}

// multiply keeps eight sums in registers.
func multiply(p *shape.Product, c, a, b []float32) {
	aStep, bStep := p.ADepthStep, p.BStep
	for row := range p.Rows {
		for column := 0; column < p.Width; column += 8 {
			out := (*[8]float32)(c[row*p.CStep+column:])
			if !p.Adds {
				clear(out[:])
			}
			s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
			for i, j, end := row*p.ARowStep, column, p.Depth*bStep; j < end; i, j = i+aStep, j+bStep {
				w, v := a[i], b[j:j+8:j+8]
				s0, s1, s2, s3 = s0+w*v[0], s1+w*v[1], s2+w*v[2], s3+w*v[3]
				s4, s5, s6, s7 = s4+w*v[4], s5+w*v[5], s6+w*v[6], s7+w*v[7]
			}
			*out = [8]float32{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// sigmoid is 1/(1 + 2^y), worked out as the assembly does it, since math.Exp is slower.
func sigmoid(x float32) float32 {
	y := x * -math.Log2E
	if y > shape.Saturation {
		y = shape.Saturation
	} else if y < -shape.Saturation {
		y = -shape.Saturation
	}
	whole := float32(y + shape.Rounder)
	f := y - (whole - shape.Rounder)
	power := ((((shape.Power5*f+shape.Power4)*f+shape.Power3)*f+shape.Power2)*f+shape.Power1)*f + 1
	return 1 / (1 + power*math.Float32frombits(math.Float32bits(whole)<<23))
}

func tanh(x float32) float32 { return 2*sigmoid(2*x) - 1 }

func forward(gates, before, state, squashed, hidden []float32) {
	n := len(state)
	for i := range state {
		enter, forget, candidate, leave := sigmoid(gates[i]), sigmoid(gates[n+i]), tanh(gates[2*n+i]), sigmoid(gates[3*n+i])
		gates[i], gates[n+i], gates[2*n+i], gates[3*n+i] = enter, forget, candidate, leave
		state[i] = forget*before[i] + enter*candidate
		squashed[i] = tanh(state[i])
		hidden[i] = leave * squashed[i]
	}
}

func flush(x float32) float32 { return float32(x+shape.Flush) - shape.Flush }

func backward(gates, before, squashed, dHidden, dState []float32) {
	n := len(dState)
	for i := range dState {
		enter, forget, candidate, leave := gates[i], gates[n+i], gates[2*n+i], gates[3*n+i]
		dh := flush(dHidden[i])
		dc := flush(dState[i] + dh*leave*(1-squashed[i]*squashed[i]))
		gates[i] = dc * candidate * enter * (1 - enter)
		gates[n+i] = dc * before[i] * forget * (1 - forget)
		gates[2*n+i] = dc * enter * (1 - candidate*candidate)
		gates[3*n+i] = dh * squashed[i] * leave * (1 - leave)
		dState[i] = dc * forget
	}
}

func transpose(to, from []float32) {
	for row := range shape.Row {
		for lane, value := range from[row*shape.Tile:][:shape.Tile] {
			to[lane*shape.Row+row] = value
		}
	}
}

func adam(weights, gradient, mean, square []float32, rate, correction float32) {
	for i, g := range gradient {
		mean[i] = shape.Beta1*mean[i] + (1-shape.Beta1)*g
		square[i] = shape.Beta2*square[i] + shape.Floor + (1-shape.Beta2)*g*g
		weights[i] -= rate * mean[i] / (correction*float32(math.Sqrt(float64(square[i]))) + shape.Epsilon)
	}
	clear(gradient)
}
