package loop

import (
	"strings"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/units"
)

// doubler asks for 3 to be doubled and then for 21, and records what comes back. If it has a gate, the work waits
// there until the loop has run another timer.
type doubler struct{ gate chan struct{} }

func (d *doubler) Apply(results, arguments []float32) []float32 {
	if d.gate != nil && arguments[0] == 21 {
		<-d.gate
	}
	return append(results, 2*arguments[0])
}

func (d *doubler) Begin(now units.Time, _ *protocol.Setup, stage protocol.Stage) {
	stage.SetTimer(0, now.Add(1))
}

func (*doubler) InTrial() bool { return false }

func (d *doubler) Handle(e input.Event, stage protocol.Stage) {
	switch {
	case e.Kind == input.Computed:
		stage.Record(lap{float64(stage.Computed()[0])})
		stage.End(true, "done")
	case e.ID == 0:
		stage.Compute(d, []float32{3})
		stage.Compute(d, []float32{21})
		stage.SetTimer(1, e.Time.Add(time.Millisecond))
	default:
		close(d.gate)
	}
}

func playDoubler(t *testing.T, task *doubler, clock Clock) []journal.Step {
	recorded := &tape{}
	ends := Ends{Clock: clock, Surface: NewVirtual(time.Millisecond), Queue: input.NewQueue(), Recorder: recorded}
	if _, err := New(task, Options{}).Run(clock.Now(), &protocol.Setup{Display: display.Info{Period: time.Millisecond}}, ends); err != nil {
		t.Fatal(err)
	}
	if last := recorded.steps[len(recorded.steps)-1]; last.Values[0] != 42 || last.Trials[0][0] != 42.0 {
		t.Fatalf("the last step is %+v", last)
	}
	return recorded.steps
}

func TestTheLoopGoesOnDuringAComputation(t *testing.T) {
	if steps := playDoubler(t, &doubler{gate: make(chan struct{})}, NewRealClock()); len(steps) != 4 {
		t.Errorf("%d steps, want the beginning, two timers and the results", len(steps))
	}
}

func TestReplayChecksAComputationAndUsesTheJournals(t *testing.T) {
	const otherProcessor float32 = 42.001
	for want, change := range map[string]func(s []journal.Step){
		"":                       func(s []journal.Step) { s[2].Values[0], s[2].Trials[0][0] = otherProcessor, float64(otherProcessor) },
		"value 0 is 43":          func(s []journal.Step) { s[2].Values[0], s[2].Trials[0][0] = 43, 43.0 },
		"has 0 values":           func(s []journal.Step) { s[2].Values = nil },
		"the task did not ask f": func(s []journal.Step) { s[1] = s[2] },
	} {
		steps, sitting := playDoubler(t, &doubler{}, NewVirtual(time.Millisecond)), &journal.Sitting{Clock: units.Time(time.Second)}
		change(steps)
		again := New(&doubler{}, Options{})
		var err error
		for i := 0; i < len(steps) && err == nil; i++ {
			err = again.Replay(&steps[i], sitting, protocol.Columns(lap{}))
		}
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
