package analysis

import (
	"iter"
	"slices"
)

// groupBy keeps the order of first appearance, and the order within each group.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	indices := map[K]int{}
	for run := range runsOf(items, func(a, b T) bool { return keyOf(a) != keyOf(b) }) {
		if index, seen := indices[keyOf(run[0])]; seen {
			groups[index] = append(groups[index], run...)
		} else {
			indices[keyOf(run[0])], groups = len(groups), append(groups, run)
		}
	}
	return groups
}

// runsOf cuts between each two neighbours that are apart.
func runsOf[T any](items []T, apart func(before, after T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 1; end <= len(items); end++ {
			if end == len(items) || apart(items[end-1], items[end]) {
				if !yield(items[start:end:end]) {
					return
				}
				start = end
			}
		}
	}
}

func countRuns[T any](items []T, apart func(before, after T) bool) (count int) {
	for range runsOf(items, apart) {
		count++
	}
	return count
}

func splitWhere[T any](items []T, apart func(before, after T) bool) [][]T {
	return slices.AppendSeq(make([][]T, 0, countRuns(items, apart)), runsOf(items, apart))
}
