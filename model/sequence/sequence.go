// Package sequence draws series of targets.
package sequence

import (
	"math/rand/v2"
	"slices"
	"sort"
)

// Markov draws n targets, as indices into weights. Each repeats the last with the given probability, and is
// otherwise drawn in proportion to the weights. Agreement between trials thus decays exponentially with their lag.
func Markov(random *rand.Rand, n int, repeat float64, weights []float64) []int {
	targets, sums := make([]int, n), sums(weights)
	for i := range targets {
		if i > 0 && random.Float64() < repeat {
			targets[i] = targets[i-1]
		} else {
			targets[i] = drawFrom(random, sums)
		}
	}
	return targets
}

// Draw picks an index in proportion to weights, which need not sum to 1.
func Draw(random *rand.Rand, weights []float64) int { return drawFrom(random, sums(weights)) }

// sums adds in order, so that a seed gives the same draws on every processor.
func sums(weights []float64) []float64 {
	running := slices.Clone(weights)
	for i := 1; i < len(running); i++ {
		running[i] += running[i-1]
	}
	return running
}

// drawFrom takes the running sums of the weights.
func drawFrom(random *rand.Rand, sums []float64) int {
	last := len(sums) - 1
	point := random.Float64() * sums[last]
	return sort.Search(last, func(i int) bool { return point < sums[i] })
}

// Shuffled returns a copy in random order.
func Shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
