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
	last := make([]float64, len(training))
	inputs, outputs := make([]float64, 0, len(training)*frames), make([]float64, 0, len(training)*features.Distances)
	for i, feature := range s.Inputs {
		// Throws on either side of ±180° must end up together.
		for k, e := range training {
			last[k] = units.Degrees(e.Seen[len(e.Seen)-1][feature]).Radians()
		}
		centre := float64(units.FromRadians(stat.CircularMean(last, nil)))
		inputs, outputs = inputs[:0], outputs[:0]
		for _, e := range training {
			turns := turnsOf(feature, e.Seen[len(e.Seen)-1][feature], centre)
			for t := len(e.Seen) - frames; t < len(e.Seen); t++ {
				inputs = append(inputs, float64(e.Seen[t][feature])+turns)
			}
			for d := 0; d < len(e.Targets) && i < len(s.Outputs); d++ {
				outputs = append(outputs, float64(e.Targets[d][feature])+turns)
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

func turnsOf[F float32 | float64](feature int, lastSeen F, centre float64) float64 {
	if !features.Wraps(feature) {
		return 0
	}
	return features.Turns(float64(lastSeen), centre)
}

// scaleWindow scales the last of the rows into a window, and allocates nothing.
func scaleWindow[F float32 | float64, R ~[features.Count]F](s *Scale, window []lstm.Frame, seen []R) {
	seen = seen[len(seen)-s.Frames:]
	for i, feature := range s.Inputs {
		mean := float64(s.InputMean[i])
		mean -= turnsOf(feature, seen[len(seen)-1][feature], mean)
		for t := range seen {
			window[t][i] = float32((float64(seen[t][feature]) - mean) / float64(s.InputSD[i]))
		}
	}
}

// Examples scales throws for the network.
func (s *Scale) Examples(throws []features.Example) []lstm.Example {
	scaled := make([]lstm.Example, len(throws))
	for k, e := range throws {
		scaled[k] = lstm.Example{Window: make([]lstm.Frame, s.Frames), Targets: make([]lstm.Output, len(e.Targets))}
		scaleWindow(s, scaled[k].Window, e.Seen)
		for o, feature := range s.Outputs {
			mean := float64(s.OutputMean[o]) - turnsOf(feature, e.Seen[len(e.Seen)-1][feature], float64(s.InputMean[o]))
			for d := range e.Targets {
				scaled[k].Targets[d][o] = float32((float64(e.Targets[d][feature]) - mean) / float64(s.OutputSD[o]))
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
