package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"handeye/model/features"
	"handeye/model/lstm"
)

// Error is how far predictions lie from what people did, at one distance. What was not predicted is NaN.
type Error struct {
	// MSE is the mean over throws of the mean squared error of the z-scored outputs, and SD its spread between throws.
	MSE, SD float64
	// RMSE is each output's, in metres or degrees.
	RMSE [features.MotorCount]float64
	// These are the root mean squares of the angle between the gazes, and of the distance between the paddles.
	GazeDegrees, PaddleCM float64
}

// Judge returns the error at each distance.
func (s *Scale) Judge(predictions [][]lstm.Output, examples []lstm.Example) []Error {
	all, losses, count := make([]Error, len(predictions[0])), make([]float64, len(examples)), float64(len(examples))
	for d := range all {
		e := &all[d]
		clear(losses)
		for k := range examples {
			output, target := &predictions[k][d], &examples[k].Targets[d]
			said, did := s.Row(output), s.Row(target)
			for o, feature := range s.Outputs {
				losses[k] += square(float64(output[o]-target[o])) / float64(len(s.Outputs))
				e.RMSE[feature] += square(said[feature] - did[feature])
			}
			gaze, paddle := features.Departure(&said, &did)
			e.GazeDegrees, e.PaddleCM = e.GazeDegrees+square(gaze), e.PaddleCM+square(paddle)
		}
		root := func(sum float64, predicted bool) float64 {
			if !predicted {
				return math.NaN()
			}
			return math.Sqrt(sum / count)
		}
		e.MSE, e.SD = stat.MeanStdDev(losses, nil)
		e.GazeDegrees, e.PaddleCM = root(e.GazeDegrees, s.Gaze), root(e.PaddleCM, s.Paddle)
		for feature, sum := range e.RMSE {
			e.RMSE[feature] = root(sum, slices.Contains(s.Outputs, feature))
		}
	}
	return all
}

func square(x float64) float64 { return x * x }

// Ablation is what one subnetwork loses with each input. Both maps are by input and then by output, in the network's order.
type Ablation struct {
	Subnetwork int
	// Increase is the rise in an output's RMSE, in metres or degrees. Scaled is the same as a share of that output's
	// largest. It is 0 where the error fell, and for an output that never moves.
	Increase, Scaled [][]float64
}

// Ablate holds each input in turn at its training mean, in every frame, without training again.
func (m *Model) Ablate(engine lstm.Engine, test []lstm.Example, subnetworks ...int) []Ablation {
	few, blinded := &lstm.Bank{Sizes: m.Bank.Sizes}, make([]lstm.Example, len(test))
	few.Subnetworks = len(subnetworks)
	maps := make([]Ablation, len(subnetworks))
	for d, subnetwork := range subnetworks {
		few.Weights, maps[d].Subnetwork = append(few.Weights, m.Bank.Weights[subnetwork]), subnetwork
		for k := range test {
			blinded[k].Targets = append(blinded[k].Targets, test[k].Targets[subnetwork])
		}
	}
	for k := range test {
		blinded[k].Window = slices.Clone(test[k].Window)
	}
	whole := m.Judge(few.PredictAll(engine, blinded), blinded)
	for input := range m.Inputs {
		for k := range test {
			copy(blinded[k].Window, test[k].Window)
			for t := range blinded[k].Window {
				blinded[k].Window[t][input] = 0
			}
		}
		for d, without := range m.Judge(few.PredictAll(engine, blinded), blinded) {
			increase := make([]float64, len(m.Outputs))
			for o, feature := range m.Outputs {
				increase[o] = without.RMSE[feature] - whole[d].RMSE[feature]
			}
			maps[d].Increase = append(maps[d].Increase, increase)
		}
	}
	for d := range maps {
		maps[d].scale(test)
	}
	return maps
}

func (a *Ablation) scale(test []lstm.Example) {
	largest := slices.Repeat([]float64{math.Inf(1)}, len(a.Increase[0]))
	for o := range largest {
		if slices.ContainsFunc(test, func(e lstm.Example) bool { return square(float64(e.Targets[a.Subnetwork][o])) > 0.01 }) {
			largest[o] = math.SmallestNonzeroFloat64
		}
	}
	for _, row := range a.Increase {
		for o, increase := range row {
			largest[o] = max(largest[o], increase)
		}
	}
	for _, row := range a.Increase {
		scaled := make([]float64, len(row))
		for o, increase := range row {
			scaled[o] = max(increase, 0) / largest[o]
		}
		a.Scaled = append(a.Scaled, scaled)
	}
}
