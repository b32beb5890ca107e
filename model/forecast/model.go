// Package forecast is the catching model as a whole: a bank of LSTMs, the scaling of its features, its file, and the
// baselines that it is judged against.
package forecast

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"handeye/model/features"
	"handeye/model/lstm"
	"handeye/model/lstm/kernel"
)

// format is raised whenever the file or the meaning of a feature changes.
const format = "1"

// Model predicts paddle and gaze through the blank from the frames before it.
type Model struct {
	*Scale
	Bank *lstm.Bank
	// Simulated is set if no person made the data that it was trained on.
	Simulated bool
}

func names(list []int) string {
	var all []string
	for _, feature := range list {
		all = append(all, features.Name(feature))
	}
	return strings.Join(all, ",")
}

type moment struct {
	name   string
	values *[]float32
	count  int
}

func (s *Scale) moments() []moment {
	in, out := len(s.Inputs), len(s.Outputs)
	return []moment{{"input_mean", &s.InputMean, in}, {"input_sd", &s.InputSD, in}, {"output_mean", &s.OutputMean, out}, {"output_sd", &s.OutputSD, out}}
}

// Write writes the model as safetensors, with further metadata that says where it came from.
func (m *Model) Write(out io.Writer, origin map[string]string) error {
	a := lstm.NewArchive()
	a.Metadata = map[string]string{
		"handeye_model": format, "frames": strconv.Itoa(m.Frames), "inputs": names(m.Inputs), "outputs": names(m.Outputs),
		"simulated": strconv.FormatBool(m.Simulated),
	}
	maps.Copy(a.Metadata, origin)
	for _, moment := range m.moments() {
		a.Put(moment.name, *moment.values, moment.count)
	}
	m.Bank.Save(a)
	return a.Write(out)
}

// Read reads a model's file.
func Read(content []byte) (*Model, error) {
	a, err := lstm.ReadArchive(content)
	if err != nil {
		return nil, err
	}
	if a.Metadata["handeye_model"] != format {
		return nil, errors.New("it is not a model of this handeye's")
	}
	inputs := a.Metadata["inputs"]
	streams := features.Streams{Paddle: strings.Contains(inputs, "paddle"), Gaze: strings.Contains(inputs, "gaze")}
	frames, _ := strconv.Atoi(a.Metadata["frames"]) // 0 is refused below
	m := &Model{Scale: newScale(streams, frames), Simulated: a.Metadata["simulated"] != "false"}
	if frames < 1 || frames > features.MaxFrames || len(m.Outputs) == 0 || inputs != names(m.Inputs) {
		return nil, errors.New("its window or its inputs are not ones that handeye has")
	}
	for _, moment := range m.moments() {
		if *moment.values, err = a.Get(moment.name, moment.count); err != nil {
			return nil, err
		}
	}
	if least := slices.Min(slices.Concat(m.InputSD, m.OutputSD)); least <= 0 {
		return nil, fmt.Errorf("it has a standard deviation of %v", least)
	}
	m.Bank, err = lstm.LoadBank(a, m.Sizes())
	return m, err
}

// Live predicts one throw at a time, and allocates nothing. Apply shares no memory with the other methods, so it can
// run on another thread.
type Live struct {
	*Model
	rows      []features.Row
	scaled    []lstm.Frame
	arguments []float32

	predictor *lstm.Predictor
	window    []lstm.Frame
	outputs   []lstm.Output
}

// Live prepares the model for a session.
func (m *Model) Live() *Live {
	return &Live{
		Model: m, rows: make([]features.Row, m.Frames), scaled: make([]lstm.Frame, m.Frames), arguments: make([]float32, m.Frames*lstm.Inputs),
		predictor: m.Bank.NewPredictor(kernel.Available()[0]), window: make([]lstm.Frame, m.Frames), outputs: make([]lstm.Output, features.Distances),
	}
}

// Arguments returns a throw's window for Apply, or false if it has a gap.
func (l *Live) Arguments(throw *features.Throw) ([]float32, bool) {
	if !throw.Window(l.rows) {
		return nil, false
	}
	scaleWindow(l.Scale, l.scaled, l.rows)
	for t := range l.scaled {
		copy(l.arguments[t*lstm.Inputs:], l.scaled[t][:])
	}
	return l.arguments, true
}

// Apply appends the z-scored outputs of every subnetwork.
func (l *Live) Apply(results, arguments []float32) []float32 {
	for t := range l.window {
		l.window[t] = lstm.Frame(arguments[t*lstm.Inputs:])
	}
	l.predictor.Predict(l.window, l.outputs)
	for i := range l.outputs {
		results = append(results, l.outputs[i][:]...)
	}
	return results
}

// Rows turns what Apply gave into a row for each distance.
func (l *Live) Rows(rows *[features.Distances]features.Row, results []float32) {
	for i := range rows {
		rows[i] = l.Row((*lstm.Output)(results[i*lstm.Outputs:]))
	}
}
