package catching

import (
	"bytes"
	"math"
	"strings"
	"testing"
	"time"

	"handeye/input"
	"handeye/model/features"
	"handeye/model/forecast"
	"handeye/model/lstm"
	"handeye/protocol"
	"handeye/units"
)

// smallModel is briefly trained on one simulated catcher.
func smallModel(t testing.TB, frames int) *forecast.Model {
	b := simulated(t, "", protocol.Plan{Seed: 2, Trials: 12})
	b.runToEnd()
	var usable []features.Example
	for _, e := range b.task.Examples() {
		if e.LeftOut == "" {
			usable = append(usable, e)
		}
	}
	scale := forecast.FitScale(usable[0].Streams, frames, usable)
	trainer := lstm.NewTrainer(scale.Sizes(), lstm.Schedule{Rate: 0.01, Patience: 9}, lstm.Engine{}, scale.Examples(usable), scale.Examples(usable))
	trainer.Epoch()
	return &forecast.Model{Scale: scale, Bank: trainer.Best(), Simulated: true}
}

func withModel(t testing.TB, model *forecast.Model, text string, plan protocol.Plan) *bench {
	b, file := simulated(t, text, plan), &bytes.Buffer{}
	s := load(t, "model.file = 'm'\n"+text)
	if err := model.Write(file, nil); err != nil {
		t.Fatal(err)
	}
	if err := s.ReadFiles(func(string) ([]byte, error) { return file.Bytes(), nil }); err != nil {
		t.Fatal(err)
	}
	b.task = s.NewTask(plan).(*task)
	b.begin()
	return b
}

func TestLiveScoresAreThoseThatTrainingWouldGiveTheSameThrow(t *testing.T) {
	model := smallModel(t, 45)
	for _, hand := range []string{"right", "left"} {
		b := withModel(t, model, "participant.hand = '"+hand+"'", protocol.Plan{Seed: 3, Trials: 6})
		// Samples come late, so the prediction has to wait for the window's last.
		b.tamper = func(e *input.Event) bool { e.Arrived = e.Arrived.Add(40 * time.Millisecond); return true }
		b.runToEnd()
		for i, e := range b.task.Examples() {
			if e.LeftOut != "" {
				continue
			}
			scaled := model.Examples([]features.Example{e})
			errors := model.Judge(model.Bank.PredictAll(lstm.Engine{}, scaled), scaled)
			var gaze, paddle float64
			for _, at := range errors {
				gaze, paddle = math.Hypot(gaze, at.GazeDegrees), math.Hypot(paddle, at.PaddleCM)
			}
			got, last, root := b.trials[i].modelScores, errors[len(errors)-1], math.Sqrt(features.Distances)
			for _, pair := range [][2]float64{{got.GazeDeparture, gaze / root}, {got.PaddleDeparture, paddle / root}, {got.GazeAtEnd, last.GazeDegrees}, {got.PaddleAtEnd, last.PaddleCM}, {got.ModelSimulated, 1}} {
				if !(math.Abs(pair[0]-pair[1]) < 1e-3) {
					t.Fatalf("%s hand, throw %d: %v live, and %v from its example", hand, i+1, pair[0], pair[1])
				}
			}
		}
	}
}

func TestThePredictionComesEarlyInTheBlankAndIsNotedInTheRoomsAxes(t *testing.T) {
	b := withModel(t, smallModel(t, 2), "participant.hand = 'left'", protocol.Plan{Seed: 3, Trials: 1})
	b.runTo(sceneBlank)
	b.runFor(70 * time.Millisecond)
	if !b.task.throw.prediction.made {
		t.Error("no prediction 70 ms into the blank")
	}
	b.runTo(afterwards)
	note, r := b.note.(Prediction), b.task.results[0]
	last := len(note.Times) - 1
	did := r.frames[int(math.Round(note.Times[last]*75))]
	gaze := units.AngleBetween(note.Gaze[last], did.head.Orientation.Rotate(b.task.calibrator.correction().Apply(did.eye)))
	if paddle := 100 * note.Paddle[last].Sub(did.paddle.Position).Len(); last != 36 || !note.Simulated || !(math.Abs(paddle-r.PaddleAtEnd)+math.Abs(float64(gaze)-r.GazeAtEnd) < 1e-3) {
		t.Errorf("the note is %v° and %v cm from the person, and the row says %+v", gaze, paddle, r.modelScores)
	}
}

func TestAGapOrNoModelLeavesTheScoresEmpty(t *testing.T) {
	model, plan := smallModel(t, 15), protocol.Plan{Seed: 3, Trials: 1}
	for _, from := range []time.Duration{-150 * time.Millisecond, 200 * time.Millisecond} {
		b := withModel(t, model, "", plan)
		b.runTo(flying)
		gap := b.task.throw.launched.Add(b.task.throw.starts[inBlank] + from)
		b.tamper = func(e *input.Event) bool {
			return e.Source != input.Paddle || e.Time < gap || e.Time > gap.Add(80*time.Millisecond)
		}
		b.runTo(afterwards)
		if got := b.trials[0]; !math.IsNaN(got.GazeDeparture) || !math.IsNaN(got.PaddleAtEnd) || b.task.Examples()[0].LeftOut != features.Gap {
			t.Errorf("a gap at %v gives %+v", from, got.modelScores)
		}
	}
	b := simulated(t, "", plan)
	if b.runTo(afterwards); !math.IsNaN(b.trials[0].GazeDeparture) || !math.IsNaN(b.trials[0].ModelSimulated) {
		t.Errorf("no model gives %+v", b.trials[0].modelScores)
	}
}

func TestAModelThatDoesNotSuitIsRefused(t *testing.T) {
	model, full := smallModel(t, 45), []string{input.Head, input.Paddle, input.Gaze}
	for _, c := range []struct {
		text, want string
		setup      protocol.Setup
	}{
		{"", "SIMULATED throws", rig(144, full...)},
		{"", "SIMULATED throws", rig(72, full...)},
		{"", "needs trackers", rig(75, input.Head, input.Paddle)},
		{"timing.pre_blank_ms = [400.0]", "use a shorter window", rig(75, full...)},
		{"timing.blank_ms = 300.0", "lengthen timing.blank_ms", rig(75, full...)},
	} {
		s := load(t, c.text)
		s.model = model
		about, err := s.Suit(&c.setup)
		if err != nil {
			about = err.Error()
		}
		if !strings.Contains(about, c.want) {
			t.Errorf("got %q, want %q", about, c.want)
		}
	}
}

func TestPredictingAllocatesNothing(t *testing.T) {
	b := withModel(t, smallModel(t, 45), "", protocol.Plan{Seed: 3, Trials: 1})
	b.runUntil(func() bool { return b.task.throw.prediction.made })
	if n := testing.AllocsPerRun(20, func() {
		b.task.throw.prediction, b.pending = prediction{}, b.pending[:0]
		b.task.predict(b)
		b.task.Handle(b.pending[0], b)
	}); n != 0 || !b.task.throw.prediction.made {
		t.Errorf("%v allocations", n)
	}
}
