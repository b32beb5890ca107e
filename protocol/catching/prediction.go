package catching

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"handeye/input"
	"handeye/model/features"
	"handeye/model/forecast"
	"handeye/model/resample"
	"handeye/protocol"
	"handeye/units"
)

// PredictionTopic is that of the note which goes with each throw that a model scored.
const PredictionTopic = "prediction"

// Prediction is what the model expected, in the room's axes. It predicts relative to the head, so each frame is placed
// by where the head then really was.
type Prediction struct {
	// Times are in seconds since the launch.
	Times     []float64    `json:"times_s"`
	Gaze      []units.Vec3 `json:"gaze,omitempty"`
	Paddle    []units.Vec3 `json:"paddle,omitempty"`
	Simulated bool         `json:"simulated,omitempty"`
}

// prediction is the state of one throw's.
type prediction struct {
	asked, made bool
	rows        [features.Distances]features.Row
}

// ReadFiles implements protocol.FileUser.
func (s *settings) ReadFiles(read func(name string) ([]byte, error)) error {
	if s.Model.File == "" {
		return nil
	}
	content, err := read(s.Model.File)
	if err != nil {
		return err
	}
	if s.model, err = forecast.Read(content); err != nil {
		return fmt.Errorf("the model %s cannot be used: %w; name a model-*.safetensors that `handeye train` wrote", s.Model.File, err)
	}
	return nil
}

// suitModel refuses a rig or a timing on which some throws could never be scored.
func (s *settings) suitModel(setup *protocol.Setup) (string, error) {
	m := s.model
	if m == nil {
		return "", nil
	}
	has := func(role string) bool { return slices.Contains(setup.Streams, role) }
	if !has(input.Head) || m.Paddle && !has(input.Paddle) || m.Gaze && !has(input.Gaze) {
		return "", fmt.Errorf("the model needs trackers for the head and for %s, and the rig lacks one: add it, or run without the model", m.Streams)
	}
	window := units.InMilliseconds(resample.FrameTime(m.Frames))
	for _, c := range s.conditions() {
		starts := s.starts(c.pre, setup.Display.Period)
		if !features.Fills(starts[inBlank], m.Frames) {
			return "", fmt.Errorf("the model's window of %.0f ms is longer than a ball that is seen for %v ms: use a shorter window, or lengthen timing.pre_blank_ms", window, c.pre)
		}
		if !features.CoversDistances(starts[postBlank] - starts[inBlank]) {
			return "", errors.New("the model predicts a blank of 500 ms, and this one is shorter: lengthen timing.blank_ms, or run without the model")
		}
	}
	about := fmt.Sprintf("A model with a window of %.0f ms predicts %s.", window, m.Streams)
	if m.Simulated {
		about += " It was trained on SIMULATED throws."
	}
	return about + "\n", nil
}

// ballView is the throw's parabola as a stream that is known at every moment.
type ballView throw

func (v *ballView) At(at units.Time) (units.Pose, bool) {
	return units.PoseAt(v.path.Throw().At(at.Sub(v.launched).Seconds())), true
}

func (v *ballView) Latest(at units.Time) units.Time { return at }

// recorded is the present throw as a model sees it. Gaze has the latest calibration, since a later one would be a
// look into the future.
func (t *task) recorded(streams features.Streams) features.Throw {
	w, s := &t.throw, &t.streams
	return features.Throw{
		Streams: streams, HeadPoses: s.head, PaddlePoses: s.paddle, BallPoses: (*ballView)(w), Eye: s.eye, Correction: t.calibrator.correction(),
		Launch: w.launched, Blank: w.launched.Add(w.starts[inBlank]), BallRadius: t.Ball.Radius, LeftHand: t.Participant.Hand == "left",
		MaxGap: t.Tracking.MaxGap.Duration(),
	}
}

// predict asks for the whole blank as soon as it has begun and the trackers have caught up with the window.
func (t *task) predict(stage protocol.Stage) {
	p := &t.throw.prediction
	if t.live == nil || p.asked || t.throw.stretch == preBlank {
		return
	}
	recorded := t.recorded(t.live.Streams)
	if p.asked = recorded.Arrived() || t.now.Sub(recorded.Blank) >= lateSamples; !p.asked {
		return
	}
	if arguments, whole := t.live.Arguments(&recorded); whole {
		stage.Compute(t.live, arguments)
	}
}

func (t *task) takePrediction(results []float32) {
	if p := &t.throw.prediction; p.asked {
		t.live.Rows(&p.rows, results)
		p.made = true
	}
}

// judgePrediction leaves the scores unknown unless the window and the whole blank were tracked.
func (t *task) judgePrediction(stage protocol.Stage) modelScores {
	unknown := protocol.Unknown[float64]()
	scores := modelScores{unknown, unknown, unknown, unknown, unknown}
	if t.live == nil {
		return scores
	}
	if scores.ModelSimulated = 0; t.live.Simulated {
		scores.ModelSimulated = 1
	}
	if !t.throw.prediction.made {
		return scores
	}
	recorded, note := t.recorded(t.live.Streams), Prediction{Simulated: t.live.Simulated}
	var gaze, paddle, gazeSquares, paddleSquares float64
	for frame := range features.Distances {
		said := &t.throw.prediction.rows[frame]
		did, body, known := recorded.InBlank(frame)
		if !known {
			return scores
		}
		gaze, paddle = features.Departure(said, &did)
		gazeSquares, paddleSquares = gazeSquares+gaze*gaze, paddleSquares+paddle*paddle
		note.Times = append(note.Times, recorded.Time(frame).Sub(recorded.Launch).Seconds())
		if recorded.Gaze {
			note.Gaze = append(note.Gaze, body.GazeInRoom(said))
		}
		if recorded.Paddle {
			note.Paddle = append(note.Paddle, body.PaddleInRoom(said))
		}
	}
	if recorded.Gaze {
		scores.GazeDeparture, scores.GazeAtEnd = math.Sqrt(gazeSquares/features.Distances), gaze
	}
	if recorded.Paddle {
		scores.PaddleDeparture, scores.PaddleAtEnd = math.Sqrt(paddleSquares/features.Distances), paddle
	}
	stage.Note(PredictionTopic, note)
	return scores
}

// example keeps the throw just made for training, or says why it is no use.
func (t *task) example(row *trial) (e features.Example) {
	switch starts := t.throw.starts; {
	case row.Practice:
		e.LeftOut = features.Practice
	case !t.streams.hasHead:
		e.LeftOut = "no head tracker"
	case !row.TrackingOK:
		e.LeftOut = features.Gap
	case !row.TimingOK:
		e.LeftOut = "spoiled timing"
	case !features.CoversDistances(starts[postBlank] - starts[inBlank]):
		e.LeftOut = features.ShortBlank
	default:
		recorded := t.recorded(features.Streams{Paddle: t.streams.hasPaddle, Gaze: t.streams.hasGaze})
		e = recorded.Example()
	}
	e.Participant, e.Trial = row.Participant, strconv.Itoa(row.Trial)
	return e
}

// Examples implements features.Source.
func (t *task) Examples() []features.Example {
	examples := make([]features.Example, len(t.results))
	for i := range t.results {
		examples[i] = t.results[i].example
	}
	return examples
}
