package training

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"runtime"
	"strconv"
	"strings"

	"handeye/internal/results"
	"handeye/model/features"
	"handeye/model/forecast"
	"handeye/model/lstm"
	"handeye/sessions"
	"handeye/sessions/analysis"
)

// The predictors that are compared, as indexes of a result's errors.
const (
	byLSTM = iota
	byRegression
	byMean
	predictors
)

func predictorName(predictor int) string {
	return [predictors]string{"lstm", "regression", "mean"}[predictor]
}

// result is one window's analyses, all on the test part.
type result struct {
	*forecast.Scale
	trained, tested int
	progress        []lstm.Progress
	errors          [predictors][]forecast.Error
	penalties       []float64
	ablations       []forecast.Ablation
}

// finish writes a window's model, and judges it.
func (j *job) finish(w *window) (*result, error) {
	model := &forecast.Model{Scale: w.Scale, Bank: w.trainer.Best(), Simulated: j.study.Simulated}
	r := &result{Scale: w.Scale, trained: len(w.Training), tested: len(w.Test), progress: w.trainer.Progress()}
	origin := map[string]string{
		runKey: j.run, "program": sessions.Version(), "seed": strconv.FormatUint(j.Seed, 10), "epochs": strconv.Itoa(w.trainer.Epochs()),
		"training_throws": strconv.Itoa(len(w.Training)),
	}
	if err := j.out.MarkIncomplete(); err != nil {
		return nil, err
	}
	if err := j.put(modelFile, w, func(out io.Writer) error { return model.Write(out, origin) }); err != nil {
		return nil, err
	}
	// A large study has no memory to spare, so each part is let go once it has served.
	w.trainer = nil
	regression, penalties, err := w.Regression()
	if err != nil {
		return nil, err
	}
	r.errors[byRegression], r.errors[byMean], r.penalties = w.Judge(regression, w.Test), w.Judge(w.FrameMeans(), w.Test), penalties
	w.Training, w.Validation = nil, nil
	runtime.GC() // so that the test part's large arrays take their place
	predictions := model.Bank.PredictAll(j.Engine, w.Test)
	r.errors[byLSTM] = w.Judge(predictions, w.Test)
	r.ablations = model.Ablate(j.Engine, w.Test, 0, 19, 34) // 13, 267 and 467 ms, as in the paper
	return r, j.put(testFile, w, j.testArchive(w, predictions).Write)
}

// testArchive holds the test part and what the model made of it, in metres and degrees.
func (j *job) testArchive(w *window, predictions [][]lstm.Output) *lstm.Archive {
	answers := len(w.Test) * features.Distances * len(w.Outputs)
	inputs, targets, predicted := make([]byte, 0, 4*len(w.Test)*w.Frames*len(w.Inputs)), make([]byte, 0, 4*answers), make([]byte, 0, 4*answers)
	for k, e := range w.Test {
		for _, frame := range e.Window {
			for i := range w.Inputs {
				inputs = appendFloat(inputs, frame[i]*w.InputSD[i]+w.InputMean[i])
			}
		}
		for d := range e.Targets {
			did, said := w.Row(&e.Targets[d]), w.Row(&predictions[k][d])
			for _, feature := range w.Outputs {
				targets, predicted = appendFloat(targets, float32(did[feature])), appendFloat(predicted, float32(said[feature]))
			}
		}
	}
	a := lstm.NewArchive()
	a.Metadata[runKey], a.Metadata["simulated"] = j.run, strconv.FormatBool(j.study.Simulated)
	a.PutBytes("inputs", inputs, len(w.Test), w.Frames, len(w.Inputs))
	a.PutBytes("targets", targets, len(w.Test), features.Distances, len(w.Outputs))
	a.PutBytes("predictions", predicted, len(w.Test), features.Distances, len(w.Outputs))
	return a
}

func appendFloat(to []byte, value float32) []byte {
	return binary.LittleEndian.AppendUint32(to, math.Float32bits(value))
}

// analysisPrefix begins the name of every table and figure.
const analysisPrefix = "lstm-"

func (j *job) saveAnalyses(ctx context.Context, judged []*result) (string, error) {
	var summary strings.Builder
	if err := analysis.WriteText(&summary, []analysis.Table{j.overview(judged)}); err != nil {
		return "", err
	}
	files := append(analysis.FigureFiles(figures(judged, j.study.Simulated), j.Formats), results.Text("results.txt", j.study.Describe()+"\n"+summary.String()))
	for _, table := range j.tables(judged) {
		files = append(files, results.File{Name: table.Name + ".csv", Write: func(out io.Writer) error { return sessions.WriteTable(out, table, j.study.Simulated) }})
	}
	return summary.String(), j.out.Replace(ctx, files)
}

func (j *job) overview(judged []*result) analysis.Table {
	t := analysis.Table{
		Title:  fmt.Sprintf("Error on the test part, %d ms ahead", milliseconds(features.Distances)),
		Header: []string{"window", "predictor", "throws", "MSE (z)", "gaze RMSE", "paddle RMSE"},
	}
	if j.study.Simulated {
		t.Title += " (simulated)"
	}
	for _, r := range judged {
		for predictor, all := range r.errors {
			e, gaze, paddle := all[features.Distances-1], "-", "-"
			if r.Gaze {
				gaze = fmt.Sprintf("%.2f°", e.GazeDegrees)
			}
			if r.Paddle {
				paddle = fmt.Sprintf("%.1f cm", e.PaddleCM)
			}
			t.Rows = append(t.Rows, []string{fmt.Sprintf("%d ms", milliseconds(r.Frames)), predictorName(predictor), strconv.Itoa(r.tested), fmt.Sprintf("%.3f", e.MSE), gaze, paddle})
		}
	}
	if trained := judged[0].trained; trained < fewThrows {
		t.Notes = append(t.Notes, fmt.Sprintf("Only %d throws were trained on, and the paper had 918: these errors say little.", trained))
	}
	return t
}
