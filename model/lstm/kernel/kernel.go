// Package kernel holds the arithmetic of an LSTM in float32: in portable Go, and in AVX2, AVX-512 and NEON assembly.
package kernel

import (
	"fmt"
	"strings"
	"unsafe"

	"handeye/model/lstm/kernel/shape"
)

//go:generate -command avo go run -modfile=avo/avo.mod avo/main.go avo/products.go avo/cells.go avo/neon.go -pkg kernel
//go:generate avo -out kernels_amd64.s -stubs kernels_amd64.go
//go:generate avo -out kernels_arm64.s -stubs kernels_arm64.go

// Set is one implementation of every kernel. Its methods check lengths, which the assembly does not.
type Set struct {
	Name string

	products  [shape.ProductCount]func(c, a, b []float32)
	forward   func(gates, before, state, squashed, hidden []float32)
	backward  func(gates, before, squashed, dHidden, dState []float32)
	prefetch  func(floats []float32)
	transpose func(to, from []float32)
	adam      func(weights, gradient, mean, square []float32, rate, correction float32)

	// lasts holds the last index that each product touches in C, A and B.
	lasts [shape.ProductCount][3]int
}

// Available lists the sets that this processor can run, the fastest first. The last is the portable one.
func Available() []*Set {
	sets := append(accelerated(), portable())
	for _, set := range sets {
		for i, p := range shape.Products() {
			set.lasts[i] = [3]int{(p.Rows-1)*p.CStep + p.Width - 1, (p.Rows-1)*p.ARowStep + (p.Depth-1)*p.ADepthStep, (p.Depth-1)*p.BStep + p.Width - 1}
		}
	}
	return sets
}

// Choose returns the set of that name, or the fastest for "".
func Choose(name string) (*Set, error) {
	var names []string
	for _, set := range Available() {
		if name == "" || strings.EqualFold(name, set.Name) {
			return set, nil
		}
		names = append(names, set.Name)
	}
	return nil, fmt.Errorf("this processor has no kernels named %q: use %s", name, strings.Join(names, " or "))
}

// Floats returns zeros that begin on a cache line. A vector that straddles two lines takes twice as long to load.
func Floats(n int) []float32 {
	const line = 64
	floats := make([]float32, n+line/4)
	skip := int(-uintptr(unsafe.Pointer(&floats[0])) % line / 4)
	return floats[skip : skip+n : skip+n]
}

// Multiply computes one of shape.Products.
func (s *Set) Multiply(product int, c, a, b []float32) {
	last := &s.lasts[product]
	_, _, _ = c[last[0]], a[last[1]], b[last[2]]
	s.products[product](c, a, b)
}

// Forward takes cells one step on. Their number, len(state), is a multiple of shape.Tile. The gates are four runs of
// that length (input, forget, candidate, output), which it squashes in place. Before may be the same as state.
//
//	state = forget*before + input*candidate,  squashed = tanh(state),  hidden = output*squashed
func (s *Set) Forward(gates, before, state, squashed, hidden []float32) {
	n := whole(state)
	s.forward(gates[:4*n], before[:n], state, squashed[:n], hidden[:n])
}

// Backward undoes Forward for gradients. It replaces the squashed gates by the gradient of the unsquashed ones, and
// the gradient of the state by that of the state before.
func (s *Set) Backward(gates, before, squashed, dHidden, dState []float32) {
	n := whole(dState)
	s.backward(gates[:4*n], before[:n], squashed[:n], dHidden[:n], dState)
}

// Transpose turns shape.Row rows of shape.Tile into shape.Tile rows of shape.Row.
func (s *Set) Transpose(to, from []float32) {
	s.transpose(to[:shape.Row*shape.Tile], from[:shape.Row*shape.Tile])
}

// Prefetch says that some floats will soon be needed.
func (s *Set) Prefetch(floats []float32) {
	if s.prefetch != nil {
		s.prefetch(floats)
	}
}

// Adam takes one step, and clears the gradient. The caller works the step's number into both factors:
//
//	weight -= rate * mean / (correction*sqrt(square) + epsilon)
func (s *Set) Adam(weights, gradient, mean, square []float32, rate, correction float32) {
	n := whole(weights)
	s.adam(weights, gradient[:n], mean[:n], square[:n], rate, correction)
}

func whole(floats []float32) int {
	if len(floats) == 0 || len(floats)%shape.Tile != 0 {
		panic("kernel: the length is not a whole number of tiles")
	}
	return len(floats)
}
