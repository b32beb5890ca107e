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
	// tiles has room for one slab. It holds the only one already, if laid.
	tiles []tile
	laid  bool
}

// slabSize is how many examples are laid out at once. They are whole batches, which every subnetwork finds in the cache.
const slabSize = 16 * BatchSize

func newTiled(examples []Example, frames int) *tiled {
	t := &tiled{examples: examples, frames: frames, order: make([]int, len(examples))}
	for range (min(len(examples), slabSize) + shape.Tile - 1) / shape.Tile {
		t.tiles = append(t.tiles, tile{windows: kernel.Floats(frames * shape.Frame)})
	}
	for subnetwork := range examples[0].Targets {
		targets := make([]Output, len(examples))
		for i, e := range examples {
			targets[i] = e.Targets[subnetwork]
		}
		t.targets = append(t.targets, targets)
	}
	t.arrange(func([]int) {})
	return t
}

// arrange puts the examples in the order that shuffle makes of 0, 1, 2...
func (t *tiled) arrange(shuffle func(order []int)) {
	for i := range t.order {
		t.order[i] = i
	}
	shuffle(t.order)
	t.laid = false
}

func (t *tiled) slabs() int { return (len(t.order) + slabSize - 1) / slabSize }

// slab lays one out, in place of the last.
func (t *tiled) slab(number int) []tile {
	tiles := t.tiles[:0]
	for group := range slices.Chunk(t.order[number*slabSize:min((number+1)*slabSize, len(t.order))], shape.Tile) {
		if tiles = tiles[:len(tiles)+1]; !t.laid {
			t.lay(&tiles[len(tiles)-1], group)
		}
	}
	t.laid = t.slabs() == 1
	return tiles
}

func (t *tiled) lay(into *tile, group []int) {
	into.examples = group
	for frame := range t.frames {
		to := (*[shape.Frame]float32)(into.windows[frame*shape.Frame:])
		for lane := range min(len(group), shape.Tile) {
			for input, value := range &t.examples[group[lane]].Window[frame] {
				to[input*shape.Tile+lane] = value
			}
		}
	}
}
