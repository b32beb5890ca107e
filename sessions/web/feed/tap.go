package feed

import (
	"sync/atomic"

	"handeye/display"
	"handeye/input"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
)

const (
	tapSlots = 256
	// routineSlots leaves room for a lost device or a line, however many scenes and touches lie waiting.
	routineSlots = tapSlots / 2
	sceneParts   = 8
)

// tap passes what the console shows from the loop to one reader. The loop's side takes no lock, wakes no thread and
// allocates nothing. What does not fit is dropped: results reach the console by way of the journal.
type tap struct {
	slots         [tapSlots]slot
	written, read atomic.Uint64
}

// slot holds an event, with its scene if it is an onset, or else a line.
type slot struct {
	event input.Event
	scene display.Scene
	line  loop.Line
}

func newTap() *tap {
	t := &tap{}
	for i := range t.slots {
		t.slots[i].scene.Items, t.slots[i].scene.World.Solids = make([]display.Item, 0, sceneParts), make([]display.Solid, 0, sceneParts)
	}
	return t
}

// free returns the slot to fill, or nil if so many are in use.
func (t *tap) free(limit uint64) *slot {
	if written := t.written.Load(); written-t.read.Load() < limit {
		return &t.slots[written%tapSlots]
	}
	return nil
}

func (t *tap) add(step *journal.Step) {
	e, limit := step.Event, uint64(routineSlots)
	switch {
	case e == nil || e.IsSample() || e.Kind == input.Frame || e.Kind == input.Timer:
		return
	case e.IsCommand() || e.Kind == input.DeviceLost || e.Kind == input.DeviceFound || e.Kind == input.Stop:
		limit = tapSlots
	}
	if s := t.free(limit); s != nil {
		if s.event = *e; step.Scene != nil {
			s.scene.CopyFrom(step.Scene)
		}
		t.written.Add(1)
	}
}

func (t *tap) tell(line loop.Line) {
	if s := t.free(tapSlots); s != nil {
		s.event.Kind, s.line = "", line
		t.written.Add(1)
	}
}

// drain fills a message from the slots in use, and keeps them until use has returned. Of the scenes it takes the last.
func (t *tap) drain(message *Message, use func()) {
	message.Steps, message.Lines, message.Missed = message.Steps[:0], message.Lines[:0], 0
	var shown *slot
	end := t.written.Load()
	for i := t.read.Load(); i < end; i++ {
		switch s := &t.slots[i%tapSlots]; s.event.Kind {
		case "":
			message.Lines = append(message.Lines, s.line)
		case input.Shown:
			shown, message.Missed = s, message.Missed+s.event.ID
		default:
			message.Steps = append(message.Steps, journal.Step{Event: &s.event})
		}
	}
	if shown != nil {
		message.Steps = append(message.Steps, journal.Step{Event: &shown.event, Scene: &shown.scene})
	}
	use()
	t.read.Store(end)
}
