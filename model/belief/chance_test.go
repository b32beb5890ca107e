package belief

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"
)

func TestEveryProcessorGetsTheSameChances(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		some := func(n int) []float64 { return rapid.SliceOfN(rapid.Float64Range(0.001, 9), n, n).Draw(t, "values") }
		histories, targets := rapid.IntRange(1, 3).Draw(t, "histories"), rapid.IntRange(2, 9).Draw(t, "targets")
		width := padded(rapid.IntRange(1, 40).Draw(t, "nodes"))
		start, terms, weights, scales := some(histories*width), some((1+targets)*width), some(histories*targets), some(histories)
		want := slices.Clone(start)
		for place := range want {
			j, i := place/width, place%width
			chance := terms[i]
			for k := range targets {
				chance += weights[j*targets+k] * terms[(1+k)*width+i]
			}
			want[place] *= chance * scales[j]
		}
		for _, multiply := range []func(product, terms, weights, scales []float64){multiplyChances, multiplyPortably} {
			got := slices.Clone(start)
			if multiply(got, terms, weights, scales); !floats.EqualApprox(got, want, 1e-13) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}
