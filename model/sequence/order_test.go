package sequence

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLatinSquaresBalancePlacesAndNeighbours(t *testing.T) {
	for n := 2; n <= 9; n++ {
		orders, places, pairs := LatinSquare(n), map[[2]int]int{}, map[[2]int]int{}
		for _, order := range orders {
			for place, condition := range order {
				if places[[2]int{place, condition}]++; place > 0 {
					pairs[[2]int{order[place-1], condition}]++
				}
			}
		}
		for _, counts := range []map[[2]int]int{places, pairs} {
			for key, count := range counts {
				if count != 1+n%2 || len(places) != n*n || len(pairs) != n*(n-1) {
					t.Fatalf("%v has %v %d times", orders, key, count)
				}
			}
		}
	}
}

func TestAnOrderIsFoundExactlyWhenOneKeepsToTheLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts, longest := rapid.SliceOfN(rapid.IntRange(1, 30), 1, 4).Draw(t, "counts"), rapid.IntRange(1, 4).Draw(t, "longest")
		var items []int
		for level, count := range counts {
			items = append(items, slices.Repeat([]int{level}, count)...)
		}
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		order, found := ShuffledWithin(random, items, []RunLimit{{func(item int) int { return item }, longest}})
		if most := slices.Max(counts); found != (most <= longest*(len(items)-most+1)) {
			t.Fatalf("found is %v", found)
		}
		for i := longest; i < len(order); i++ {
			if run := order[i-longest : i+1]; slices.Min(run) == slices.Max(run) {
				t.Fatalf("%v has too long a run", order)
			}
		}
		if slices.Sort(order); found && !slices.Equal(order, items) {
			t.Fatalf("the items became %v", order)
		}
	})
}
