package forecast

import (
	"gonum.org/v1/gonum/stat"

	"handeye/model/features"
	"handeye/model/lstm"
	"handeye/units"
)

// Scale z-scores the features that a model uses, and packs them as its network takes them. It is float32, as it is saved.
type Scale struct {
	features.Streams
	Frames int
	// Inputs and Outputs list features, in the network's order. The outputs are the first of the inputs.
	Inputs, Outputs                          []int
	InputMean, InputSD, OutputMean, OutputSD []float32
}

func newScale(streams features.Streams, frames int) *Scale {
	return &Scale{Streams: streams, Frames: frames, Inputs: streams.Inputs(), Outputs: streams.Outputs()}
}

// FitScale takes each feature's mean and standard deviation over every frame of the training part.
func FitScale(streams features.Streams, frames int, training []features.Example) *Scale {
	s := newScale(streams, frames)
	for i, feature := range s.Inputs {
		// Throws on either side of ±180° must end up together.
		last := make([]float64, len(training))
		for k, e := range training {
			last[k] = units.Degrees(e.Seen[len(e.Seen)-1][feature]).Radians()
		}
		centre := float64(units.FromRadians(stat.CircularMean(last, nil)))
		var inputs, outputs []float64
		for _, e := range training {
			turns := turnsOf(feature, e.Seen, centre)
			for _, row := range e.Seen[len(e.Seen)-frames:] {
				inputs = append(inputs, row[feature]+turns)
			}
			for _, row := range e.Targets {
				outputs = append(outputs, row[feature]+turns)
			}
		}
		s.InputMean, s.InputSD = appendMoments(s.InputMean, s.InputSD, inputs, feature)
		if i < len(s.Outputs) {
			s.OutputMean, s.OutputSD = appendMoments(s.OutputMean, s.OutputSD, outputs, feature)
		}
	}
	return s
}

// appendMoments gives a deviation of 1 to a feature that is all but constant, such as the roll of a paddle with no
// orientation of its own, so that rounding errors are not blown up into a signal.
func appendMoments(means, deviations []float32, values []float64, feature int) ([]float32, []float32) {
	mean, deviation := stat.PopMeanStdDev(values, nil)
	if deviation < 1e-4 || deviation < 0.01 && feature >= features.PaddleRoll && feature <= features.PaddleYaw {
		deviation = 1
	}
	return append(means, float32(mean)), append(deviations, float32(deviation))
}

func turnsOf(feature int, seen []features.Row, centre float64) float64 {
	if !features.Wraps(feature) {
		return 0
	}
	return features.Turns(seen[len(seen)-1][feature], centre)
}

// Window scales the last of the rows into a window, and allocates nothing.
func (s *Scale) Window(window []lstm.Frame, seen []features.Row) {
	seen = seen[len(seen)-s.Frames:]
	for i, feature := range s.Inputs {
		mean := float64(s.InputMean[i])
		mean -= turnsOf(feature, seen, mean)
		for t := range seen {
			window[t][i] = float32((seen[t][feature] - mean) / float64(s.InputSD[i]))
		}
	}
}

// Examples scales throws for the network.
func (s *Scale) Examples(throws []features.Example) []lstm.Example {
	scaled := make([]lstm.Example, len(throws))
	for k, e := range throws {
		scaled[k] = lstm.Example{Window: make([]lstm.Frame, s.Frames), Targets: make([]lstm.Output, len(e.Targets))}
		s.Window(scaled[k].Window, e.Seen)
		for o, feature := range s.Outputs {
			mean := float64(s.OutputMean[o]) - turnsOf(feature, e.Seen, float64(s.InputMean[o]))
			for d := range e.Targets {
				scaled[k].Targets[d][o] = float32((e.Targets[d][feature] - mean) / float64(s.OutputSD[o]))
			}
		}
	}
	return scaled
}

// Row turns a network's output back into metres and degrees.
func (s *Scale) Row(output *lstm.Output) (row features.Row) {
	for o, feature := range s.Outputs {
		row[feature] = float64(output[o])*float64(s.OutputSD[o]) + float64(s.OutputMean[o])
	}
	return row
}

// Sizes are those of the network.
func (s *Scale) Sizes() lstm.Sizes {
	return lstm.Sizes{Subnetworks: features.Distances, Frames: s.Frames, Inputs: len(s.Inputs), Outputs: len(s.Outputs)}
}
