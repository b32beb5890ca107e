package forecast

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"handeye/model/lstm"
)

// Parts are scaled examples, split three ways.
type Parts struct{ Training, Validation, Test []lstm.Example }

// FrameMeans predicts the training part's mean at each distance, for every throw of the test part.
func (p Parts) FrameMeans() [][]lstm.Output {
	means := make([]lstm.Output, len(p.Training[0].Targets))
	for i, mean := range columnMeans(p.Training, targetsOf) {
		means[i/lstm.Outputs][i%lstm.Outputs] = float32(mean)
	}
	return slices.Repeat([][]lstm.Output{means}, len(p.Test))
}

// Regression predicts the test part by ridge regression on the whole window. Each distance gets the penalty that does
// best on the validation part, as each subnetwork gets the epoch that does. With X'X = V diag(e) V',
//
//	B = V diag(1/(e + penalty)) V' X'Y
func (p Parts) Regression() (predictions [][]lstm.Output, penalties []float64, err error) {
	xMeans, yMeans := columnMeans(p.Training, windowOf), columnMeans(p.Training, targetsOf)
	gram, cross := mat.NewSymDense(len(xMeans), nil), mat.NewDense(len(xMeans), len(yMeans), nil)
	for some := range slices.Chunk(p.Training, cachedRows) {
		x := centred(some, windowOf, xMeans)
		gram.SymRankK(gram, 1, x.T())
		blas64.Gemm(blas.Trans, blas.NoTrans, 1, x.RawMatrix(), centred(some, targetsOf, yMeans).RawMatrix(), 1, cross.RawMatrix())
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(gram, true) {
		return nil, nil, errors.New("the linear regression cannot be solved")
	}
	var v mat.Dense
	eigen.VectorsTo(&v)
	values, projected := eigen.Values(nil), product(v.T(), cross)
	solve := func(penaltyAt func(distance int) float64) *mat.Dense {
		var b mat.Dense
		b.Apply(func(i, j int, value float64) float64 { return value / (max(values[i], 0) + penaltyAt(j/lstm.Outputs)) }, projected)
		return &b
	}

	distances := len(yMeans) / lstm.Outputs
	penaltyOf := func(tried int) float64 { return math.Pow(10, float64(tried)/2-4) }
	squares := make([][triedPenalties]float64, distances)
	for some := range slices.Chunk(p.Validation, matrixRows) {
		rotated, wanted := product(centred(some, windowOf, xMeans), &v), centred(some, targetsOf, yMeans)
		for tried := range triedPenalties {
			penalty := penaltyOf(tried)
			misses := product(rotated, solve(func(int) float64 { return penalty }))
			misses.Sub(misses, wanted)
			for i, miss := range misses.RawMatrix().Data {
				squares[i%len(yMeans)/lstm.Outputs][tried] += miss * miss
			}
		}
	}
	for d := range squares {
		penalties = append(penalties, penaltyOf(floats.MinIdx(squares[d][:])))
	}

	weights := product(&v, solve(func(d int) float64 { return penalties[d] }))
	for some := range slices.Chunk(p.Test, matrixRows) {
		answers := product(centred(some, windowOf, xMeans), weights)
		for k := range some {
			outputs := make([]lstm.Output, distances)
			for i, answer := range answers.RawRowView(k) {
				outputs[i/lstm.Outputs][i%lstm.Outputs] = float32(answer + yMeans[i])
			}
			predictions = append(predictions, outputs)
		}
	}
	return predictions, penalties, nil
}

const (
	// matrixRows is how many examples are made into a matrix at once.
	matrixRows = 1024
	// cachedRows stay in the cache while each input is multiplied by every other.
	cachedRows = 64
	// triedPenalties run from 1e-4 to 1e6, two to a decade.
	triedPenalties = 21
)

// rowOf appends a part of an example to a matrix's values.
type rowOf func(values []float64, e lstm.Example) []float64

func windowOf(values []float64, e lstm.Example) []float64 {
	for t := range e.Window {
		for _, value := range &e.Window[t] {
			values = append(values, float64(value))
		}
	}
	return values
}

func targetsOf(values []float64, e lstm.Example) []float64 {
	for d := range e.Targets {
		for _, value := range &e.Targets[d] {
			values = append(values, float64(value))
		}
	}
	return values
}

func columnMeans(examples []lstm.Example, of rowOf) []float64 {
	row := of(nil, examples[0])
	means := make([]float64, len(row))
	for _, e := range examples {
		floats.AddScaled(means, 1/float64(len(examples)), of(row[:0], e))
	}
	return means
}

func centred(examples []lstm.Example, of rowOf, means []float64) *mat.Dense {
	values := make([]float64, 0, len(examples)*len(means))
	for _, e := range examples {
		values = of(values, e)
		floats.Sub(values[len(values)-len(means):], means)
	}
	return mat.NewDense(len(examples), len(means), values)
}

func product(a, b mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Mul(a, b)
	return &m
}
