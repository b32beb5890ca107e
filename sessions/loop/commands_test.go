package loop

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/display"
	"handeye/input"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/protocol/pointing"
	"handeye/sessions/journal"
	"handeye/units"
)

// steered is a steady participant, with an experimenter whose commands are all planned when the sitting begins.
type steered struct {
	commands []input.Event
	tape
	sitting journal.Sitting
	task    func() protocol.Task
}

func (s *steered) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	after := func(kind input.Kind, ms time.Duration) {
		at := onset.Add(ms * time.Millisecond)
		act(input.Event{Kind: kind, Name: input.KeySpace, X: 0.5, Y: 0.25, Time: at, Arrived: at})
	}
	for _, command := range s.commands {
		act(command)
	}
	switch s.commands = nil; scene.Name {
	case protocol.SceneInstructions, "fixation":
		after(input.KeyDown, 300)
	case "target":
		after(input.TouchDown, 300)
	case protocol.ScenePaused, "cross":
		after(input.GoOnAsked, 700)
	}
}

func steer(t *rapid.T, kinds ...input.Kind) *steered {
	settings, err := pointing.Load(&tomlfile.File{Text: pointing.Template})
	if err != nil {
		t.Fatal(err)
	}
	s := &steered{task: func() protocol.Task { return settings.NewTask(protocol.Plan{Trials: 4, Order: pointing.Sequential}) }}
	for _, kind := range kinds {
		at := units.Time(rapid.IntRange(1100, 6000).Draw(t, "ms")) * units.Time(time.Millisecond)
		s.commands = append(s.commands, input.Event{Kind: kind, Name: input.Touch, Time: at, Arrived: at})
	}
	s.sitting.Setup = protocol.Setup{
		Screen: units.Screen{WidthCM: 30, HeightCM: 22, DistanceCM: 40}, Touch: input.FractionMap(), StartKey: input.KeySpace, Display: display.Info{Period: 10 * time.Millisecond},
	}
	virtual := NewVirtual(10 * time.Millisecond)
	outcome, err := New(s.task(), Options{Participant: s}).Run(0, &s.sitting.Setup, Ends{Clock: virtual, Surface: virtual, Queue: input.NewQueue(), Recorder: s, Tell: func(Line) {}})
	if err != nil || !outcome.Complete {
		t.Fatalf("%v, %v", outcome, err)
	}
	return s
}

func TestRemarksChangeNoStepAndCauseNoSaving(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		saved, quiet := 0, steer(t).steps
		steps := slices.DeleteFunc(steer(t, input.Remark, input.Remark, input.Remark).steps, func(step journal.Step) bool {
			return step.Event != nil && step.Event.IsCommand() && !step.HasResults()
		})
		for i := range steps {
			if len(steps[i].Trials) > 0 || i == len(steps)-1 {
				saved, steps[i].Notes = saved+len(steps[i].Notes), nil
			}
		}
		if saved != 3 || !reflect.DeepEqual(steps, quiet) {
			t.Fatalf("%d remarks were saved with trials, and there are %d steps for %d", saved, len(steps), len(quiet))
		}
	})
}

func TestNoCommandCutsIntoATrialAndAllAreReplayed(t *testing.T) {
	kinds := rapid.SampledFrom([]input.Kind{input.PauseAsked, input.GoOnAsked, input.Recalibration, input.Remark})
	rapid.Check(t, func(t *rapid.T) {
		s := steer(t, rapid.SliceOfN(kinds, 1, 8).Draw(t, "commands")...)
		again, columns := New(s.task(), Options{}), protocol.Columns(pointing.Trial{Belief: make([]float64, 5)})
		begun, finished := 0, 0
		for i, step := range s.steps {
			if err := again.Replay(&s.steps[i], &s.sitting, columns); err != nil {
				t.Fatal(err)
			}
			if finished += len(step.Trials); step.Scene != nil && step.Scene.Name == "intermediate" {
				begun++
			}
		}
		if begun != 4 || finished != 4 {
			t.Fatalf("%d trials were begun and %d finished", begun, finished)
		}
	})
}
