package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"handeye/model/lstm/kernel/shape"
)

// Every buffer is compared whole, so a write beyond a kernel's part of it shows too.
func TestEveryKernelMatchesThePortableOne(t *testing.T) {
	const n = 3 * shape.Tile
	calls := map[string]func(s *Set, b [5][]float32){
		"forward":   func(s *Set, b [5][]float32) { s.Forward(b[0], b[1], b[2][:n], b[3], b[4]) },
		"in place":  func(s *Set, b [5][]float32) { s.Forward(b[0], b[1], b[1][:n], b[3], b[4]) },
		"backward":  func(s *Set, b [5][]float32) { s.Backward(b[0], b[1], b[2], b[3], b[4][:n]) },
		"transpose": func(s *Set, b [5][]float32) { s.Transpose(b[0], b[1]) },
		"adam": func(s *Set, b [5][]float32) {
			for i := range n {
				b[3][i] *= b[3][i]
			}
			s.Adam(b[0][:n], b[1], b[2], b[3], 0.01, 3)
		},
	}
	for i, product := range shape.Products() {
		calls[product.Name] = func(s *Set, b [5][]float32) { s.Multiply(i, b[0], b[1], b[2]) }
	}
	// A set may leave out a row's padding, which is 0 in use.
	calls["StepGradient"] = func(s *Set, b [5][]float32) {
		for row := range slices.Chunk(b[2][:shape.Tile*shape.Row], shape.Row) {
			clear(row[shape.Used:])
		}
		s.Multiply(shape.StepGradient, b[0], b[1], b[2])
	}
	sets := Available()
	random, start := rand.New(rand.NewPCG(1, 1)), make([]float32, 5*6000)
	for name, call := range calls {
		for i := range start {
			start[i] = 2*random.Float32() - 1
		}
		run := func(s *Set) []float32 {
			all := slices.Clone(start)
			call(s, [5][]float32(slices.Collect(slices.Chunk(all, len(all)/5))))
			return all
		}
		want := run(sets[len(sets)-1])
		if slices.Equal(want, start) {
			t.Errorf("%s does nothing", name)
		}
		for _, set := range sets {
			for i, got := range run(set) {
				if !(math.Abs(float64(got-want[i])) < 1e-5) {
					t.Fatalf("%s in %s: %g at %d, want %g", name, set.Name, got, i, want[i])
				}
			}
		}
	}
}

func TestActivationsHoldForEveryFloat(t *testing.T) {
	sets := Available()
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.OneOf(rapid.Float32(), rapid.Float32Range(-25, 25)), 4*shape.Tile, 4*shape.Tile).Draw(t, "gates")
		for _, set := range sets {
			gates := slices.Clone(values)
			set.Forward(gates, Floats(shape.Tile), Floats(shape.Tile), Floats(shape.Tile), Floats(shape.Tile))
			for i, x := range values {
				want := 1 / (1 + math.Exp(-float64(x)))
				if i/shape.Tile == 2 {
					want = math.Tanh(float64(x))
				}
				if !(math.Abs(float64(gates[i])-want) < 3e-7) {
					t.Fatalf("%s: gate %d makes %g of %g, want %g", set.Name, i/shape.Tile, gates[i], x, want)
				}
			}
		}
	})
}

func TestAFadedGradientBecomesZero(t *testing.T) {
	filled := func(n int, value float32) []float32 { return slices.Repeat([]float32{value}, n*shape.Tile) }
	for _, set := range Available() {
		gates := filled(4, 0.5)
		set.Backward(gates, filled(1, 1), filled(1, 0.5), filled(1, 1e-30), filled(1, -1e-30))
		if !slices.Equal(gates, filled(4, 0)) {
			t.Errorf("%s leaves %g", set.Name, gates[0])
		}
	}
}

func TestChoose(t *testing.T) {
	if set, err := Choose(""); err != nil || set.Name != Available()[0].Name {
		t.Errorf("the default is %v, %v", set, err)
	}
	if _, err := Choose("abacus"); err == nil || !strings.Contains(err.Error(), "portable") {
		t.Errorf("an unknown name gives %v", err)
	}
}
