//go:build ignore

package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"handeye/model/lstm/kernel/shape"
)

// squasher emits sigmoid(x) = 1/(1 + e^-x) and tanh(x) = 2/(1 + e^-2x) - 1, to within 3e-7.
type squasher struct {
	target
	one, two, low, high, round Op
	scales                     map[bool]Op
	series                     []Op
}

func (t target) squasher() squasher {
	s := squasher{
		target: t, one: t.constant(1), two: t.constant(2), low: t.constant(-shape.Saturation), high: t.constant(shape.Saturation),
		round:  t.constant(shape.Rounder),
		scales: map[bool]Op{false: t.constant(-math.Log2E), true: t.constant(-2 * math.Log2E)},
	}
	for _, coefficient := range []float32{shape.Power5, shape.Power4, shape.Power3, shape.Power2, shape.Power1} {
		s.series = append(s.series, t.constant(coefficient))
	}
	s.series = append(s.series, s.one)
	return s
}

// held puts a constant in a register for the present: loading it for each vector would take longer than the arithmetic.
func (t target) held(constant Op) Op {
	if IsMem(constant) {
		return t.load(constant)
	}
	return constant
}

// squash works on several vectors in step, since each is one long chain of dependent instructions.
func (s squasher) squash(from []Mem, isTanh ...bool) []reg.VecVirtual {
	n := len(from)
	x, whole, power := make([]reg.VecVirtual, n), make([]reg.VecVirtual, n), make([]reg.VecVirtual, n)
	scales := map[bool]Op{}
	for i := range n {
		if scales[isTanh[i]] == nil {
			scales[isTanh[i]] = s.held(s.scales[isTanh[i]])
		}
		x[i] = s.times(from[i], scales[isTanh[i]])
	}
	inStep := func(constant Op, do func(i int, constant Op)) Op {
		constant = s.held(constant)
		for i := range n {
			do(i, constant)
		}
		return constant
	}
	inStep(s.low, func(i int, low Op) { VMAXPS(low, x[i], x[i]) })
	inStep(s.high, func(i int, high Op) { VMINPS(high, x[i], x[i]) })
	inStep(s.round, func(i int, round Op) {
		nearest := s.vector()
		whole[i] = s.vector()
		VADDPS(round, x[i], whole[i])
		VSUBPS(round, whole[i], nearest)
		VSUBPS(nearest, x[i], x[i])
		VPSLLD(U8(23), whole[i], whole[i])
	})
	inStep(s.series[0], func(i int, highest Op) { power[i] = s.load(highest) })
	var one Op // which is the last of the series
	for _, coefficient := range s.series[1:] {
		one = inStep(coefficient, func(i int, coefficient Op) { VFMADD213PS(coefficient, x[i], power[i]) })
	}
	for i := range n {
		VFMADD213PS(one, whole[i], power[i])
	}
	for i := range n {
		if isTanh[i] {
			VDIVPS(power[i], s.held(s.two), power[i])
			VSUBPS(one, power[i], power[i])
		} else {
			VDIVPS(power[i], one, power[i])
		}
	}
	return power
}

// gates returns where each of the four runs of n floats begins.
func gates(n reg.Register) (enter, forget, candidate, leave reg.Register) {
	runs := []reg.Register{base("gates"), GP64(), GP64(), GP64()}
	for i, run := range runs[1:] {
		LEAQ(Mem{Base: runs[i], Index: n, Scale: 4}, run)
	}
	return runs[0], runs[1], runs[2], runs[3]
}

func (t target) times(a, b Op) reg.VecVirtual {
	product := t.vector()
	VMULPS(a, b, product)
	return product
}

func (t target) forward() {
	t.begin("forward", "func(gates, before, state, squashed, hidden []float32)")
	n := Load(Param("state").Len(), GP64())
	enter, forget, candidate, leave := gates(n)
	before, state, squashed, hidden := base("before"), base("state"), base("squashed"), base("hidden")
	s := t.squasher()
	sweep("states", n, t.lanes, func(in func(reg.Register) Mem) {
		places := []Mem{in(enter), in(forget), in(candidate), in(leave)}
		gate := s.squash(places, false, false, true, false)
		for i, place := range places {
			VMOVUPS(gate[i], place)
		}
		next := t.times(gate[0], gate[2])
		VFMADD231PS(in(before), gate[1], next)
		VMOVUPS(next, in(state))
	})
	sweep("outputs", n, shape.Tile, func(in func(reg.Register) Mem) {
		for first := 0; first < shape.Tile; first += 4 * t.lanes {
			var states []Mem
			for lane := first; lane < min(first+4*t.lanes, shape.Tile); lane += t.lanes {
				states = append(states, in(state).Offset(4*lane))
			}
			for i, value := range s.squash(states, true, true, true, true) {
				VMOVUPS(value, in(squashed).Offset(states[i].Disp))
				VMOVUPS(t.times(in(leave).Offset(states[i].Disp), value), in(hidden).Offset(states[i].Disp))
			}
		}
	})
	end()
}

func (t target) backward() {
	t.begin("backward", "func(gates, before, squashed, dHidden, dState []float32)")
	n := Load(Param("dState").Len(), GP64())
	enter, forget, candidate, leave := gates(n)
	before, squashed, dHidden, dState := base("before"), base("squashed"), base("dHidden"), base("dState")
	one, tiny := t.constant(1), t.constant(shape.Flush)
	flush := func(v reg.VecVirtual) reg.VecVirtual {
		VADDPS(tiny, v, v)
		VSUBPS(tiny, v, v)
		return v
	}
	tanhSlope := func(y reg.VecVirtual) reg.VecVirtual {
		slope := t.load(one)
		VFNMADD231PS(y, y, slope)
		return slope
	}
	// A sigmoid's slope is y(1 - y), and the product has the first y in it already.
	storeThroughSigmoid := func(product, y reg.VecVirtual, to Mem) {
		VFNMADD231PS(y, product, product)
		VMOVUPS(product, to)
	}
	sweep("cells", n, t.lanes, func(in func(reg.Register) Mem) {
		i, f, g, o, tanh := t.load(in(enter)), t.load(in(forget)), t.load(in(candidate)), t.load(in(leave)), t.load(in(squashed))
		dTanh, dc := t.times(o, flush(t.load(in(dHidden)))), t.load(in(dState))
		VFMADD231PS(dTanh, tanhSlope(tanh), dc)
		flush(dc)
		dCandidate, dBefore := t.times(i, dc), t.times(f, dc)
		storeThroughSigmoid(t.times(g, dCandidate), i, in(enter))
		storeThroughSigmoid(t.times(in(before), dBefore), f, in(forget))
		VMOVUPS(t.times(dCandidate, tanhSlope(g)), in(candidate))
		storeThroughSigmoid(t.times(tanh, dTanh), o, in(leave))
		VMOVUPS(dBefore, in(dState))
	})
	end()
}

func (t target) adam() {
	t.begin("adam", "func(weights, gradient, mean, square []float32, rate, correction float32)")
	n := Load(Param("weights").Len(), GP64())
	weights, gradient, mean, square := base("weights"), base("gradient"), base("mean"), base("square")
	rate, correction, zero := t.vector(), t.vector(), t.vector()
	VBROADCASTSS(Load(Param("rate"), XMM()), rate)
	VBROADCASTSS(Load(Param("correction"), XMM()), correction)
	VXORPS(zero, zero, zero)
	keep1, take1, keep2, take2 := t.constant(shape.Beta1), t.constant(1-shape.Beta1), t.constant(shape.Beta2), t.constant(1-shape.Beta2)
	floor, epsilon := t.constant(shape.Floor), t.constant(shape.Epsilon)
	sweep("weights", n, t.lanes, func(in func(reg.Register) Mem) {
		g, m, v, w := t.load(in(gradient)), t.times(keep1, t.load(in(mean))), t.load(floor), t.load(in(weights))
		VFMADD231PS(take1, g, m)
		VFMADD231PS(keep2, t.load(in(square)), v)
		VFMADD231PS(g, t.times(take2, g), v)
		VMOVUPS(zero, in(gradient))
		VMOVUPS(m, in(mean))
		VMOVUPS(v, in(square))
		VSQRTPS(v, v)
		VFMADD213PS(epsilon, correction, v)
		VDIVPS(v, m, m)
		VFNMADD231PS(rate, m, w)
		VMOVUPS(w, in(weights))
	})
	end()
}
