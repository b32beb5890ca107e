//go:build ignore

package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"handeye/model/lstm/kernel/shape"
)

// block returns the largest part of C, in rows and vectors, that divides it and whose sums fit in the registers.
func (t target) block(p shape.Product) (rows, vectors int) {
	for v := 1; v <= p.Width/t.lanes; v++ {
		for r := 1; r <= p.Rows; r++ {
			fits := r*v+v+1 <= t.registers || r == 1 && v+1 <= t.registers
			if fits && p.Rows%r == 0 && p.Width/t.lanes%v == 0 && r*v > rows*vectors && (v > 1 || p.Width == t.lanes) {
				rows, vectors = r, v
			}
		}
	}
	return rows, vectors
}

func (t target) multiply(p shape.Product) {
	t.begin("multiply"+p.Name, "func(c, a, b []float32)")
	c, a, b := base("c"), base("a"), base("b")
	rows, vectors := t.block(p)
	width := vectors * t.lanes
	repeat("rows", p.Rows/rows, func() {
		repeat("columns", p.Width/width, func() {
			t.multiplyBlock(p, rows, vectors, c, a, b)
			ADDQ(U32(4*width), b)
			ADDQ(U32(4*width), c)
		})
		SUBQ(U32(4*p.Width), b)
		ADDQ(I32(4*(rows*p.CStep-p.Width)), c)
		ADDQ(U32(4*rows*p.ARowStep), a)
	})
	end()
}

func (t target) multiplyBlock(p shape.Product, rows, vectors int, c, a, b reg.Register) {
	sums := make([]reg.VecVirtual, rows*vectors)
	place := func(i int) Mem { return at(c, i/vectors*p.CStep+i%vectors*t.lanes) }
	for i := range sums {
		if sums[i] = t.vector(); p.Adds {
			VMOVUPS(place(i), sums[i])
		} else {
			VXORPS(sums[i], sums[i], sums[i])
		}
	}
	unroll := 2 - p.Depth%2
	left, right := GP64(), GP64()
	MOVQ(a, left)
	MOVQ(b, right)
	repeat("depth", p.Depth/unroll, func() {
		for k := range unroll {
			operands := make([]Op, vectors)
			for v := range operands {
				if operands[v] = at(right, k*p.BStep+v*t.lanes); rows > 1 {
					operands[v] = t.load(operands[v])
				}
			}
			for row := range rows {
				factor := t.vector()
				VBROADCASTSS(at(left, row*p.ARowStep+k*p.ADepthStep), factor)
				for v, operand := range operands {
					VFMADD231PS(operand, factor, sums[row*vectors+v])
				}
			}
		}
		ADDQ(U32(4*unroll*p.ADepthStep), left)
		ADDQ(U32(4*unroll*p.BStep), right)
	})
	for i, sum := range sums {
		VMOVUPS(sum, place(i))
	}
}

// transpose works on blocks of 8 rows by 4 lanes. Loading rows n and n+4 into one vector saves a third of the shuffles.
func transpose() {
	TEXT("transposeAVX2", NOSPLIT, "func(to, from []float32)")
	Pragma("noescape")
	to, from := base("to"), base("from")
	repeat("rows", shape.Row/8, func() {
		for lane := 0; lane < shape.Tile; lane += 4 {
			Comment(fmt.Sprintf("Lanes %d to %d", lane, lane+3))
			var rows [4]reg.VecVirtual
			for i := range rows {
				rows[i] = YMM()
				VBROADCASTF128(at(from, i*shape.Tile+lane), rows[i])
				VINSERTF128(U8(1), at(from, (i+4)*shape.Tile+lane), rows[i], rows[i])
			}
			for half, unpack := range []func(...Op){VUNPCKLPS, VUNPCKHPS} {
				upper, lower := YMM(), YMM()
				unpack(rows[1], rows[0], upper)
				unpack(rows[3], rows[2], lower)
				for i, join := range []func(...Op){VUNPCKLPD, VUNPCKHPD} {
					column := YMM()
					join(lower, upper, column)
					VMOVUPS(column, at(to, (lane+2*half+i)*shape.Row))
				}
			}
		}
		ADDQ(U32(4*8*shape.Tile), from)
		ADDQ(U32(4*8), to)
	})
	end()
}

// peak does nothing but multiply and add, and returns how many operations that was. It is the benchmarks' yardstick.
func (t target) peak() {
	t.begin("peak", "func() (operations int)")
	const rounds = 1 << 16
	vectors := make([]reg.VecVirtual, 13)
	for i := range vectors {
		vectors[i] = t.load(t.constant(1.0 / 3))
	}
	repeat("rounds", rounds, func() {
		for _, sum := range vectors[1:] {
			VFMADD231PS(vectors[0], vectors[0], sum)
		}
	})
	operations := GP64()
	MOVQ(U32(2*t.lanes*len(vectors[1:])*rounds), operations)
	Store(operations, ReturnIndex(0))
	end()
}
