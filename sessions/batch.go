package sessions

import (
	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/units"
)

const (
	batchSteps  = 512
	batchScenes = 64
	sceneParts  = 4
)

// batch is the steps of one record, in memory that is used again, so that adding a step allocates nothing.
type batch struct {
	steps  []journal.Step
	events [batchSteps]input.Event
	scenes [batchScenes]display.Scene
	shown  int
	values []float32
}

func newBatch() *batch {
	b := &batch{steps: make([]journal.Step, 0, batchSteps), values: make([]float32, 0, protocol.MaxValues)}
	for i := range b.scenes {
		b.scenes[i].Items, b.scenes[i].World.Solids = make([]display.Item, 0, sceneParts), make([]display.Solid, 0, sceneParts)
	}
	return b
}

func (b *batch) add(step *journal.Step) {
	copied := *step
	if step.Event != nil {
		copied.Event = &b.events[len(b.steps)]
		*copied.Event = *step.Event
	}
	if step.Scene != nil {
		copied.Scene = &b.scenes[b.shown]
		copied.Scene.CopyFrom(step.Scene)
		b.shown++
	}
	if len(step.Values) > 0 {
		b.values = append(b.values, step.Values...)
		copied.Values = b.values
	}
	b.steps = append(b.steps, copied)
}

func (b *batch) full() bool {
	return len(b.steps) == batchSteps || b.shown == batchScenes || len(b.values) > 0
}

// hasResults looks only at the last step, because a result closes its batch.
func (b *batch) hasResults() bool { return b.steps[len(b.steps)-1].HasResults() }

func (b *batch) time() units.Time {
	if first := b.steps[0].Event; first != nil {
		return first.Arrived
	}
	return 0
}

func (b *batch) reset() { b.steps, b.shown, b.values = b.steps[:0], 0, b.values[:0] }
