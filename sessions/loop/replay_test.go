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

// stopwatch shows a dot, and records how long after it a timer ran out.
type stopwatch struct{ onset units.Time }

type lap struct {
	Seconds float64 `column:"seconds"`
}

func (*stopwatch) Begin(_ units.Time, _ *protocol.Setup, stage protocol.Stage) {
	stage.Show(&display.Scene{Name: "dot", Items: []display.Item{{Size: 1}}}, protocol.Soonest)
}

func (*stopwatch) InTrial() bool { return false }

func (s *stopwatch) Handle(e input.Event, stage protocol.Stage) {
	if e.Kind == input.Shown {
		s.onset = e.Time
		stage.SetTimer(0, e.Time.Add(time.Second))
		return
	}
	stage.Record(lap{e.Time.Sub(s.onset).Seconds()})
	stage.End(true, "done")
}

// tape keeps steps as a journal would.
type tape struct{ steps []journal.Step }

func (t *tape) Await() error { return nil }

func (t *tape) Add(step *journal.Step) {
	encoded, _ := journal.Encode(step)
	t.steps = append(t.steps, journal.Step{})
	_ = journal.Decode(encoded, &t.steps[len(t.steps)-1])
}

// A journal can be rewritten with valid checksums, so the replay itself must find each difference.
func TestReplayFindsEveryKindOfDifference(t *testing.T) {
	for _, c := range []struct {
		want   string
		change func(steps []journal.Step)
	}{
		{"", func([]journal.Step) {}},
		{"", func(s []journal.Step) { s[2].Trials[0][0], s[1].Scene.Items[0].Size = 1+1e-9, 1-1e-9 }},
		{"seconds is 1.00001 in the journal", func(s []journal.Step) { s[2].Trials[0][0] = 1.00001 }},
		{"0 trials", func(s []journal.Step) { s[2].Trials = nil }},
		{"is not the scene", func(s []journal.Step) { s[1].Scene.Items[0].At.X = 0.001 }},
		{"was due at 5 ns", func(s []journal.Step) { s[1].Due = 5 }},
		{"a timer that the task did not set", func(s []journal.Step) { s[1].Event.Time++ }},
	} {
		sitting := &journal.Sitting{Setup: protocol.Setup{Display: display.Info{Period: 10 * time.Millisecond}}}
		virtual, recorded := NewVirtual(sitting.Setup.Display.Period), &tape{}
		_, err := New(&stopwatch{}, Options{}).Run(0, &sitting.Setup, Ends{Clock: virtual, Surface: virtual, Queue: input.NewQueue(), Recorder: recorded})
		if err != nil {
			t.Fatal(err)
		}
		c.change(recorded.steps)
		again := New(&stopwatch{}, Options{})
		for i := 0; i < len(recorded.steps) && err == nil; i++ {
			err = again.Replay(&recorded.steps[i], sitting, protocol.Columns(lap{}))
		}
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestATrialThatDoesNotFitItsColumnsIsNeverRecorded(t *testing.T) {
	virtual, recorded := NewVirtual(10*time.Millisecond), &tape{}
	setup := &protocol.Setup{Display: display.Info{Period: 10 * time.Millisecond}}
	_, err := New(&stopwatch{}, Options{Columns: 2}).Run(0, setup, Ends{Clock: virtual, Surface: virtual, Queue: input.NewQueue(), Recorder: recorded})
	if err == nil || !strings.Contains(err.Error(), "1 values for 2 columns") || recorded.steps[len(recorded.steps)-1].HasResults() {
		t.Errorf("got %v, after %+v", err, recorded.steps)
	}
}
