//go:build ignore

// This program writes the assembly of package kernel. Run it with go generate. It has a module file of its own, so
// that building handeye needs no avo.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"handeye/model/lstm/kernel/shape"
)

// target is an instruction set. All get the same operations in the same order, so they give the same bits.
type target struct {
	name      string
	lanes     int
	registers int
	vector    func() reg.VecVirtual
	constants map[float32]Mem
}

func main() {
	const armFile = "kernels_arm64.s"
	constants := map[float32]Mem{}
	if !slices.Contains(os.Args, armFile) {
		for _, t := range []target{{"AVX2", 8, 16, YMM, constants}, {"AVX512", 16, 32, ZMM, constants}} {
			t.kernels()
			t.peak()
		}
		transpose()
		prefetch()
		Generate()
		return
	}
	target{"NEON", 4, spareVector, XMM, constants}.kernels()
	Generate()
	x86, err := os.ReadFile(armFile)
	if err == nil {
		err = os.WriteFile(armFile, []byte(toNEON(string(x86))), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func (t target) kernels() {
	for _, product := range shape.Products() {
		t.multiply(product)
	}
	t.forward()
	t.backward()
	t.adam()
}

func (t target) begin(name, signature string) {
	TEXT(name+t.name, NOSPLIT, signature)
	Pragma("noescape")
}

func end() {
	VZEROUPPER()
	RET()
}

func base(slice string) reg.Register { return Load(Param(slice).Base(), GP64()) }

// at addresses a float.
func at(pointer reg.Register, index int) Mem { return Mem{Base: pointer, Disp: 4 * index} }

func (t target) load(from Op) reg.VecVirtual {
	v := t.vector()
	VMOVUPS(from, v)
	return v
}

// constant is a value in every lane: in a register where there are enough, else in memory.
func (t target) constant(value float32) Op {
	data, known := t.constants[value]
	if !known {
		data = GLOBL(fmt.Sprintf("constant%d", len(t.constants)), RODATA|NOPTR)
		for lane := range 8 {
			DATA(4*lane, F32(value))
		}
		t.constants[value] = data
	}
	if t.registers <= 16 {
		return data
	}
	v := t.vector()
	VBROADCASTSS(data, v)
	return v
}

// repeat emits a loop that runs its body so many times.
func repeat(label string, times int, body func()) {
	if times == 1 {
		body()
		return
	}
	count := GP64()
	MOVQ(U32(times), count)
	Label(label)
	body()
	DECQ(count)
	JNZ(LabelRef(label))
}

// sweep emits a loop along slices of n floats, a step of them at a time. The body addresses a slice's current floats.
func sweep(label string, n reg.Register, step int, body func(in func(slice reg.Register) Mem)) {
	i := GP64()
	XORQ(i, i)
	Label(label)
	body(func(slice reg.Register) Mem { return Mem{Base: slice, Index: i, Scale: 4} })
	ADDQ(U32(step), i)
	CMPQ(i, n)
	JLT(LabelRef(label))
}
