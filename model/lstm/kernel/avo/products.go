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
	if t.name == "AVX2" && p.Name == "StepGradient" {
		t.multiplyUnpadded(p, c, a, b)
		return
	}
	for i, part := range t.parts(p) {
		t.multiplyRows(p, fmt.Sprint("part", i), part.rows, part.times, part.vectors, c, a, b)
	}
	end()
}

// part is a run of like blocks down C.
type part struct{ times, rows, vectors int }

// parts prefers twelve sums on AVX2, which hide a multiplication's latency better than the ten that divide evenly.
func (t target) parts(p shape.Product) []part {
	if t.name == "AVX2" && p.Width == shape.Tile && p.Rows == shape.Gates {
		return []part{{15, 6, 2}, {2, 5, 2}}
	}
	if t.name == "AVX2" && p.Width == shape.Tile && p.Rows == shape.Cells {
		return []part{{7, 3, 4}, {2, 2, 4}}
	}
	rows, vectors := t.block(p)
	return []part{{p.Rows / rows, rows, vectors}}
}

func (t target) multiplyRows(p shape.Product, label string, rows, times, vectors int, c, a, b reg.Register) {
	width := vectors * t.lanes
	repeat(label, times, func() {
		repeat(label+"Columns", p.Width/width, func() {
			t.multiplyBlock(p, label+"Depth", rows, vectors, c, a, b, false)
			ADDQ(U32(4*width), b)
			ADDQ(U32(4*width), c)
		})
		SUBQ(U32(4*p.Width), b)
		ADDQ(I32(4*(rows*p.CStep-p.Width)), c)
		ADDQ(U32(4*rows*p.ARowStep), a)
	})
}

// multiplyUnpadded leaves out the padding, an eighth of the work. The used columns are five vectors and a pair.
func (t target) multiplyUnpadded(p shape.Product, c, a, b reg.Register) {
	const rows, first, second = 4, 3, 2
	if (first+second)*t.lanes+2 != shape.Used {
		panic("the gradient has another width")
	}
	repeat("rows", p.Rows/rows, func() {
		t.multiplyBlock(p, "first", rows, first, c, a, b, false)
		ADDQ(U32(4*first*t.lanes), b)
		ADDQ(U32(4*first*t.lanes), c)
		t.multiplyBlock(p, "second", rows, second, c, a, b, true)
		SUBQ(U32(4*first*t.lanes), b)
		ADDQ(U32(4*(rows*p.CStep-first*t.lanes)), c)
		ADDQ(U32(4*rows*p.ARowStep), a)
	})
	end()
}

// gather takes one row's pair of lanes into a vector that has a pair for each of four rows.
func gather(into, from reg.VecVirtual, row int) reg.VecVirtual {
	if row == 0 {
		return from
	}
	VBLENDPS(U8(3<<(2*row)), from, into, into)
	return into
}

func broadcastPair(from Mem) reg.VecVirtual {
	pair := YMM()
	VBROADCASTSD(from, pair)
	return pair
}

// multiplyBlock takes, if asked, a further pair of columns of four rows as one more vector.
func (t target) multiplyBlock(p shape.Product, label string, rows, vectors int, c, a, b reg.Register, andPair bool) {
	sums := make([]reg.VecVirtual, rows*vectors)
	place := func(i int) Mem { return at(c, i/vectors*p.CStep+i%vectors*t.lanes) }
	for i := range sums {
		if sums[i] = t.vector(); p.Adds {
			VMOVUPS(place(i), sums[i])
		} else {
			VXORPS(sums[i], sums[i], sums[i])
			// A long window's steps outgrow the second-level cache, and a store that misses it stalls the next block.
			if p.Rows == shape.Gates && i%vectors*t.lanes%16 == 0 {
				PREFETCHT0(place(i))
			}
		}
	}
	var pairs reg.VecVirtual
	pairAt := func(row int) Mem { return at(c, row*p.CStep+vectors*t.lanes) }
	for row := 0; andPair && row < rows; row++ {
		pairs = gather(pairs, broadcastPair(pairAt(row)), row)
	}
	unroll := 2 - p.Depth%2
	left, right := GP64(), GP64()
	MOVQ(a, left)
	MOVQ(b, right)
	repeat(label, p.Depth/unroll, func() {
		for k := range unroll {
			if t.name == "AVX2" && rows > 1 && rows < vectors {
				var factors []reg.VecVirtual
				for row := range rows {
					factors = append(factors, t.vector())
					VBROADCASTSS(at(left, row*p.ARowStep+k*p.ADepthStep), factors[row])
				}
				for v := range vectors {
					operand := t.load(at(right, k*p.BStep+v*t.lanes))
					for row, factor := range factors {
						VFMADD231PS(operand, factor, sums[row*vectors+v])
					}
				}
				continue
			}
			operands := make([]Op, vectors)
			for v := range operands {
				if operands[v] = at(right, k*p.BStep+v*t.lanes); rows > 1 {
					operands[v] = t.load(operands[v])
				}
			}
			var factors reg.VecVirtual
			for row := range rows {
				factor := t.vector()
				VBROADCASTSS(at(left, row*p.ARowStep+k*p.ADepthStep), factor)
				for v, operand := range operands {
					VFMADD231PS(operand, factor, sums[row*vectors+v])
				}
				if andPair {
					factors = gather(factors, factor, row)
				}
			}
			if andPair {
				VFMADD231PS(broadcastPair(at(right, k*p.BStep+vectors*t.lanes)), factors, pairs)
			}
		}
		ADDQ(U32(4*unroll*p.ADepthStep), left)
		ADDQ(U32(4*unroll*p.BStep), right)
	})
	for i, sum := range sums {
		VMOVUPS(sum, place(i))
	}
	for half := 0; andPair && half < 2; half++ {
		two := XMM()
		VEXTRACTF128(U8(half), pairs, two)
		VMOVLPS(two, pairAt(2*half))
		VMOVHPS(two, pairAt(2*half+1))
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

// prefetch asks for every cache line of a slice, and does not wait for them.
func prefetch() {
	TEXT("prefetchX86", NOSPLIT, "func(floats []float32)")
	Pragma("noescape")
	floats := base("floats")
	sweep("lines", Load(Param("floats").Len(), GP64()), 16, func(in func(reg.Register) Mem) { PREFETCHT0(in(floats)) })
	RET()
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
