package analysis

// groupBy keeps the order of first appearance, and the order within each group.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	indices := map[K]int{}
	for _, run := range splitWhere(items, func(a, b T) bool { return keyOf(a) != keyOf(b) }) {
		if index, seen := indices[keyOf(run[0])]; seen {
			groups[index] = append(groups[index], run...)
		} else {
			indices[keyOf(run[0])], groups = len(groups), append(groups, run)
		}
	}
	return groups
}

func splitWhere[T any](items []T, apart func(before, after T) bool) (runs [][]T) {
	start := 0
	for end := 1; end <= len(items); end++ {
		if end == len(items) || apart(items[end-1], items[end]) {
			runs, start = append(runs, items[start:end:end]), end
		}
	}
	return runs
}
