package input

import "testing"

func TestAFloodIsCountedAndLeavesRoomForTouches(t *testing.T) {
	q := NewQueue()
	for range queueLength {
		q.Push(Event{Kind: PoseSample, Source: Head})
	}
	q.Push(Event{Kind: TouchDown, Source: Touch})
	var last Event
	for len(q.Events()) > 0 {
		last = <-q.Events()
	}
	if last.Kind != TouchDown {
		t.Errorf("the touch was lost behind %v", last)
	}
	q.Push(Event{Kind: PoseSample, Source: Head})
	if e := <-q.Events(); e.Kind != Overflow || e.Source != Head || e.ID != queueLength-sampleLimit {
		t.Errorf("the loss was reported as %+v", e)
	}
}
