package sequence

import (
	"math/rand/v2"
	"slices"
)

// Chain draws n states of a Markov chain. The first is drawn with the weights, and each later one with the row of
// transitions that belongs to the state before it.
func Chain(random *rand.Rand, n int, weights []float64, transitions [][]float64) []int {
	states := make([]int, n)
	for i := range states {
		states[i] = Draw(random, weights)
		weights = transitions[states[i]]
	}
	return states
}

// LatinSquare returns orders of n conditions in which each comes equally often in each place, and equally often
// after each other (Williams 1949). That takes n orders if n is even, and 2n if it is odd.
func LatinSquare(n int) [][]int {
	var orders [][]int
	for first := range n {
		order := make([]int, n)
		for place := range order {
			offset := (place + 1) / 2 // 0, 1, -1, 2, -2, ...
			if place%2 == 0 {
				offset = n - offset
			}
			order[place] = (first + offset) % n
		}
		orders = append(orders, order)
	}
	if n%2 == 1 && n > 1 {
		for _, order := range orders[:n] {
			mirrored := slices.Clone(order)
			slices.Reverse(mirrored)
			orders = append(orders, mirrored)
		}
	}
	return orders
}

// RunLimit allows at most Longest items in a row to share a level.
type RunLimit struct {
	// Level gives each item's, counted from 0.
	Level   func(item int) int
	Longest int
}

// ShuffledWithin returns the items in a random order that keeps to the limits, or false if it finds none. With one
// limit it finds an order whenever there is one.
func ShuffledWithin(random *rand.Rand, items []int, limits []RunLimit) ([]int, bool) {
	const effort = 200_000 // items placed, over all attempts
	for range 1 + effort/max(len(items), 100) {
		if order := Shuffled(random, items); arrange(random, order, limits) {
			return order, true
		}
	}
	return nil, false
}

// arrange fills each place in turn with an item that neither breaks a limit nor leaves a rest that must.
func arrange(random *rand.Rand, order []int, limits []RunLimit) bool {
	runs := make([]run, len(limits))
	for i, limit := range limits {
		runs[i] = newRun(limit, order)
	}
	for place := range order {
		rest := order[place:]
		for i := range runs {
			runs[i].findUrgent(len(rest))
		}
		first, chosen := random.IntN(len(rest)), -1
		for i := 0; i < len(rest) && chosen < 0; i++ {
			candidate := (first + i) % len(rest)
			if !slices.ContainsFunc(runs, func(r run) bool { return !r.allows(rest[candidate]) }) {
				chosen = candidate
			}
		}
		if chosen < 0 {
			return false
		}
		rest[0], rest[chosen] = rest[chosen], rest[0]
		for i := range runs {
			runs[i].take(rest[0])
		}
	}
	return true
}

// run follows one limit through an order.
type run struct {
	RunLimit
	// left counts the unplaced items of each level. None is above most, and top is the level that last had it.
	left          []int
	most, top     int
	level, length int
	// urgent is a level that must come next, since too few others are left to part its items, or else -1.
	urgent int
}

func newRun(limit RunLimit, items []int) run {
	r := run{RunLimit: limit, level: -1}
	for _, item := range items {
		level := limit.Level(item)
		for len(r.left) <= level {
			r.left = append(r.left, 0)
		}
		r.left[level]++
		r.most = max(r.most, r.left[level])
	}
	return r
}

func (r *run) findUrgent(remaining int) {
	if r.urgent = -1; 2*r.most <= remaining {
		return
	}
	if 2*r.left[r.top] <= remaining {
		r.top = slices.Index(r.left, slices.Max(r.left))
	}
	if r.most = r.left[r.top]; r.most > r.Longest*(remaining-r.most) {
		r.urgent = r.top
	}
}

func (r *run) allows(item int) bool {
	level := r.Level(item)
	return (r.urgent < 0 || level == r.urgent) && (level != r.level || r.length < r.Longest)
}

func (r *run) take(item int) {
	if level := r.Level(item); level != r.level {
		r.level, r.length = level, 0
	}
	r.length++
	r.left[r.level]--
}
