package feed

import (
	"runtime"
	"testing"

	"handeye/display"
	"handeye/input"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/units"
)

func shown() *journal.Step {
	return &journal.Step{Event: &input.Event{Kind: input.Shown}, Scene: &display.Scene{Items: make([]display.Item, 2), World: display.World{Solids: make([]display.Solid, 3)}}}
}

func TestAnUnreadTapNeitherWaitsNorAllocatesNorLosesAFault(t *testing.T) {
	tap, step := newTap(), shown()
	if count := testing.AllocsPerRun(routineSlots-1, func() { tap.add(step) }); count != 0 {
		t.Errorf("%v allocations", count)
	}
	for range 10_000 {
		tap.add(step)
	}
	tap.add(&journal.Step{Event: &input.Event{Kind: input.DeviceLost}})
	tap.tell(loop.Line{Text: "LOST"})
	var message Message
	tap.drain(&message, func() {})
	if len(message.Steps) != 2 || message.Steps[0].Event.Kind != input.DeviceLost || len(message.Lines) != 1 {
		t.Errorf("the message is %+v", message)
	}
}

func TestScenesArriveWholeAndInOrder(t *testing.T) {
	const last = 20_000
	tap, done := newTap(), make(chan struct{})
	go func() {
		defer close(done)
		step := shown()
		for i := range last {
			step.Event.Time, step.Scene.Items[1].Size = units.Time(i+1), float64(i+1)
			tap.add(step)
			runtime.Gosched()
		}
	}()
	var message Message
	var latest units.Time
	for over := false; !over; runtime.Gosched() {
		select {
		case <-done:
			over = true
		default:
		}
		tap.drain(&message, func() {
			for _, step := range message.Steps {
				if step.Event.Time <= latest || step.Scene.Items[1].Size != float64(step.Event.Time) {
					t.Errorf("after %d came %d, with the scene of %v", latest, step.Event.Time, step.Scene.Items[1].Size)
				}
				latest = step.Event.Time
			}
		})
	}
	if latest == 0 {
		t.Error("no scene arrived")
	}
}

// BenchmarkTap is what a scene costs the loop when there is a console.
func BenchmarkTap(b *testing.B) {
	tap, step := newTap(), shown()
	b.ReportAllocs()
	for b.Loop() {
		tap.add(step)
		tap.read.Store(tap.written.Load())
	}
}
