package lstm

import (
	"slices"

	"handeye/model/lstm/kernel"
	"handeye/model/lstm/kernel/shape"
)

// tile is up to shape.Tile examples, with their windows side by side: frame, input, lane.
type tile struct {
	examples []int
	windows  []float32
}

// tiled is examples as the kernels take them.
type tiled struct {
	examples []Example
	frames   int
	// targets are by subnetwork and then by example, so that those of one subnetwork stay in the cache.
	targets [][]Output
	order   []int
	tiles   []tile
}

func newTiled(examples []Example, frames int) *tiled {
	t := &tiled{examples: examples, frames: frames, order: make([]int, len(examples))}
	for group := range slices.Chunk(t.order, shape.Tile) {
		t.tiles = append(t.tiles, tile{group, kernel.Floats(frames * shape.Frame)})
	}
	for _, e := range examples {
		if t.targets == nil {
			t.targets = make([][]Output, len(e.Targets))
		}
		for subnetwork, target := range e.Targets {
			t.targets[subnetwork] = append(t.targets[subnetwork], target)
		}
	}
	t.arrange(func([]int) {})
	return t
}

// arrange lays the examples out afresh, in the order that shuffle makes of 0, 1, 2...
func (t *tiled) arrange(shuffle func(order []int)) {
	for i := range t.order {
		t.order[i] = i
	}
	shuffle(t.order)
	for _, group := range t.tiles {
		for frame := range t.frames {
			to := (*[shape.Frame]float32)(group.windows[frame*shape.Frame:])
			for lane := range min(len(group.examples), shape.Tile) {
				for input, value := range &t.examples[group.examples[lane]].Window[frame] {
					to[input*shape.Tile+lane] = value
				}
			}
		}
	}
}
