// Package sequence draws series of targets.
package sequence

import (
	"math/rand/v2"
	"slices"
)

// Markov draws n targets, as indices into weights. Each repeats the last with the given probability, and is
// otherwise drawn in proportion to the weights. Agreement between trials thus decays exponentially with their lag.
func Markov(random *rand.Rand, n int, repeat float64, weights []float64) []int {
	targets := make([]int, n)
	for i := range targets {
		if i > 0 && random.Float64() < repeat {
			targets[i] = targets[i-1]
		} else {
			targets[i] = Draw(random, weights)
		}
	}
	return targets
}

// Draw picks an index in proportion to weights, which need not sum to 1.
func Draw(random *rand.Rand, weights []float64) int {
	var total float64
	for _, weight := range weights {
		total += weight
	}
	point, reached := random.Float64()*total, 0.0
	for i, weight := range weights {
		if reached += weight; point < reached {
			return i
		}
	}
	return len(weights) - 1
}

// Shuffled returns a copy in random order.
func Shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}
