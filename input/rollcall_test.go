package input

import (
	"testing"
	"time"

	"handeye/units"
)

type callee struct {
	heard units.Time
	calls int
}

func (c *callee) Call()             { c.calls++ }
func (c *callee) Heard() units.Time { return c.heard }

func TestATrialsTimerWaitsForASilentDevice(t *testing.T) {
	const ms, timer = units.Time(time.Millisecond), units.Time(time.Minute)
	q, device := NewQueue(), &callee{}
	q.Enrol(device)
	q.Push(Event{Kind: DeviceLost, Arrived: 1})
	for _, c := range []struct {
		what            string
		now, heard, due units.Time
		inTrial         bool
		calls           int
	}{
		{"while a response can still come", timer - 61*ms, 0, timer, true, 0},
		{"once it cannot", timer - 60*ms, timer - 500*ms, 0, true, 1},
		{"unanswered", timer + 900*ms, timer - 500*ms, 0, true, 1},
		{"answered", timer - 30*ms, timer - 35*ms, timer, true, 0},
		{"between trials", timer, timer - 4000*ms, timer, false, 0},
		{"long silent between trials", timer, timer - 6000*ms, timer, false, 1},
	} {
		*device = callee{heard: c.heard}
		if due := q.Admit(timer, c.now, c.inTrial); due != c.due || device.calls != c.calls {
			t.Errorf("%s: due at %d after %d calls", c.what, due, device.calls)
		}
	}
	if due := q.Admit(timer+10*ms, timer, true); due != timer+10*ms {
		t.Error("a timer of 10 ms is held back")
	}
	q.Admit(timer, 0, true)
	device.heard = timer + 1001*ms
	q.Push(Event{Kind: DeviceLost, Arrived: timer + 1000*ms})
	if due := q.Admit(timer, device.heard, true); due != timer+1000*ms {
		t.Errorf("the timer is due at %d, and would not follow the loss", due)
	}
}
