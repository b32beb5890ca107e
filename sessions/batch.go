package sessions

import (
	"handeye/display"
	"handeye/input"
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
}

func newBatch() *batch {
	b := &batch{steps: make([]journal.Step, 0, batchSteps)}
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
	b.steps = append(b.steps, copied)
}

func (b *batch) full() bool { return len(b.steps) == batchSteps || b.shown == batchScenes }

// hasResults looks only at the last step, because a result closes its batch.
func (b *batch) hasResults() bool { return b.steps[len(b.steps)-1].HasResults() }

func (b *batch) time() units.Time {
	if first := b.steps[0].Event; first != nil {
		return first.Arrived
	}
	return 0
}

func (b *batch) reset() { b.steps, b.shown = b.steps[:0], 0 }
