package forecast

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"handeye/model/lstm"
)

// Parts are scaled examples, split three ways.
type Parts struct{ Training, Validation, Test []lstm.Example }

// FrameMeans predicts the training part's mean at each distance, for every throw of the test part.
func (p Parts) FrameMeans() [][]lstm.Output {
	means := make([]lstm.Output, len(p.Training[0].Targets))
	for i, mean := range columnMeans(targetMatrix(p.Training)) {
		means[i/lstm.Outputs][i%lstm.Outputs] = float32(mean)
	}
	return slices.Repeat([][]lstm.Output{means}, len(p.Test))
}

// Regression predicts the test part by ridge regression on the whole window. Each distance gets the penalty that does
// best on the validation part, as each subnetwork gets the epoch that does. With X'X = V diag(e) V',
//
//	B = V diag(1/(e + penalty)) V' X'Y
func (p Parts) Regression() (predictions [][]lstm.Output, penalties []float64, err error) {
	x, y := windowMatrix(p.Training), targetMatrix(p.Training)
	xMeans, yMeans := columnMeans(x), columnMeans(y)
	var gram mat.SymDense
	gram.SymOuterK(1, less(x, xMeans).T())
	var eigen mat.EigenSym
	if !eigen.Factorize(&gram, true) {
		return nil, nil, errors.New("the linear regression cannot be solved")
	}
	var v mat.Dense
	eigen.VectorsTo(&v)
	values, projected := eigen.Values(nil), product(v.T(), product(x.T(), less(y, yMeans)))
	solve := func(penaltyAt func(distance int) float64) *mat.Dense {
		var b mat.Dense
		b.Apply(func(i, j int, value float64) float64 { return value / (max(values[i], 0) + penaltyAt(j/lstm.Outputs)) }, projected)
		return &b
	}

	distances := len(yMeans) / lstm.Outputs
	rotated, wanted := product(less(windowMatrix(p.Validation), xMeans), &v), less(targetMatrix(p.Validation), yMeans)
	penalties, least := make([]float64, distances), slices.Repeat([]float64{math.Inf(1)}, distances)
	for power := -4.0; power <= 6; power += 0.5 {
		penalty := math.Pow(10, power)
		misses := product(rotated, solve(func(int) float64 { return penalty }))
		misses.Sub(misses, wanted)
		for d := range distances {
			if size := mat.Norm(misses.Slice(0, len(p.Validation), d*lstm.Outputs, (d+1)*lstm.Outputs), 2); size < least[d] {
				penalties[d], least[d] = penalty, size
			}
		}
	}

	answers := product(product(less(windowMatrix(p.Test), xMeans), &v), solve(func(d int) float64 { return penalties[d] }))
	for k := range p.Test {
		outputs := make([]lstm.Output, distances)
		for i, answer := range answers.RawRowView(k) {
			outputs[i/lstm.Outputs][i%lstm.Outputs] = float32(answer + yMeans[i])
		}
		predictions = append(predictions, outputs)
	}
	return predictions, penalties, nil
}

func windowMatrix(examples []lstm.Example) *mat.Dense {
	m := mat.NewDense(len(examples), len(examples[0].Window)*lstm.Inputs, nil)
	m.Apply(func(k, i int, _ float64) float64 { return float64(examples[k].Window[i/lstm.Inputs][i%lstm.Inputs]) }, m)
	return m
}

func targetMatrix(examples []lstm.Example) *mat.Dense {
	m := mat.NewDense(len(examples), len(examples[0].Targets)*lstm.Outputs, nil)
	m.Apply(func(k, i int, _ float64) float64 { return float64(examples[k].Targets[i/lstm.Outputs][i%lstm.Outputs]) }, m)
	return m
}

func columnMeans(m *mat.Dense) []float64 {
	rows, columns := m.Dims()
	means := make([]float64, columns)
	for k := range rows {
		for i, value := range m.RawRowView(k) {
			means[i] += value / float64(rows)
		}
	}
	return means
}

// less takes the means off a matrix's columns, in place.
func less(m *mat.Dense, means []float64) *mat.Dense {
	m.Apply(func(_, i int, value float64) float64 { return value - means[i] }, m)
	return m
}

func product(a, b mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Mul(a, b)
	return &m
}
