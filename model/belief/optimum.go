package belief

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"
)

// point is a model's parameters, with the log-likelihood there plus the log prior of any biases.
type point struct {
	Parameters
	bias   []float64
	height float64
}

// biasSD is the prior on each location's bias. It keeps the bias finite for a target that was never missed.
const biasSD = 1.0

func (l *likelihood) evaluate(p point) point {
	l.set(p.Parameters, p.bias)
	p.height = l.total() - floats.Dot(p.bias, p.bias)/(2*biasSD*biasSD)
	return p
}

// The optimiser knows no bounds, so it turns angles, and a parameter is angleShift × expm1(span × sin² angle).
// A peak on a bound is then an ordinary peak.
const angleShift = 0.05

func fromAngle(angle float64) (value, slope float64) {
	span, sin := math.Log1p(UpperBound/angleShift), math.Sin(angle)
	value = min(angleShift*math.Expm1(span*sin*sin), UpperBound)
	return value, (value + angleShift) * span * math.Sin(2*angle)
}

func toAngle(value float64) float64 {
	const inside = 0.01 // on the bound itself there is no slope to follow
	share := math.Log1p(value/angleShift) / math.Log1p(UpperBound/angleShift)
	return min(max(math.Asin(math.Sqrt(min(share, 1))), inside), math.Pi/2-inside)
}

// atAngles evaluates a vector of phi's angle, the lambdas' angles and any biases, and gives a score for each entry.
func (l *likelihood) atAngles(angles []float64, scores []score) point {
	p := point{Parameters: Parameters{Lambda: make([]float64, l.Conditions)}}
	stretch := make([]float64, 1+l.Conditions)
	p.Phi, stretch[0] = fromAngle(angles[0])
	if l.model.forgets() {
		for c := range p.Lambda {
			p.Lambda[c], stretch[1+c] = fromAngle(angles[1+c])
		}
	}
	p.bias = slices.Clone(angles[len(stretch):])
	p = l.evaluate(p)

	clear(scores)
	for k, s := range l.byPhi {
		factor := stretch[0]
		if len(p.bias) > 0 {
			factor *= math.Exp(p.bias[k])
			scores[len(stretch)+k] = s.times(l.phi[k]).plus(score{-p.bias[k] / (biasSD * biasSD), 1 / (biasSD * biasSD)})
		}
		scores[0] = scores[0].plus(s.times(factor))
	}
	for c, s := range l.byLambda {
		scores[1+c] = s.times(stretch[1+c])
	}
	return p
}

func (s score) times(factor float64) score {
	return score{s.slope * factor, s.information * factor * factor}
}

func (s score) plus(t score) score { return score{s.slope + t.slope, s.information + t.information} }

// ascend returns the peak above a start, by BFGS on the exact likelihood.
func (l *likelihood) ascend(start point) point {
	origin := []float64{toAngle(start.Phi)}
	for _, lambda := range start.Lambda {
		origin = append(origin, toAngle(lambda))
	}
	origin = append(origin, start.bias...)
	best := l.evaluate(start)

	angles, scores := slices.Clone(origin), make([]score, len(origin))
	latest := l.atAngles(angles, scores)
	// Steps are counted in standard errors, so the search is the same for 200 trials and 200,000.
	unit := make([]float64, len(origin))
	for i, s := range scores {
		unit[i] = 1 / math.Sqrt(s.information+math.Abs(s.slope)/0.1+1)
	}
	steps := make([]float64, len(origin))
	visit := func(x []float64) {
		if !slices.Equal(x, steps) {
			copy(steps, x)
			floats.Add(floats.MulTo(angles, x, unit), origin)
			latest = l.atAngles(angles, scores)
		}
		if latest.height > best.height+1e-13 {
			best = latest
		}
	}
	problem := optimize.Problem{
		Func: func(x []float64) float64 { visit(x); return -latest.height },
		Grad: func(gradient, x []float64) {
			visit(x)
			for i, s := range scores {
				gradient[i] = -s.slope * unit[i]
			}
		},
	}
	// The search ends when rounding would hide any further gain. However it ends, the best point seen is the answer.
	rounding := 1e-15 * (1 - best.height)
	_, _ = optimize.Minimize(problem, make([]float64, len(origin)),
		&optimize.Settings{GradientThreshold: math.Sqrt(rounding), FuncEvaluations: 500, Converger: &optimize.FunctionConverge{Relative: 1e-16, Iterations: 2}},
		&optimize.BFGS{Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4, CurvatureFactor: 0.9}})
	return best
}

// search fits any model. Given phi, each lambda answers to its own blocks alone, so a scan finds each one's best basin.
func (l *likelihood) search() point {
	start := point{Parameters: Parameters{Phi: l.roughPhi(), Lambda: make([]float64, l.Conditions)}}
	if l.model == LocationBias {
		start.bias = make([]float64, l.Layout.Targets())
	}
	if !l.model.forgets() {
		return l.ascend(start)
	}
	start.Lambda = l.scanLambdas(start)
	best := l.ascend(start)
	again := best
	if again.Lambda = l.scanLambdas(best); !slices.Equal(again.Lambda, start.Lambda) {
		if again = l.ascend(again); again.height > best.height {
			return again
		}
	}
	return best
}

// roughPhi is the phi that would give the overall hit rate if every plan were the mean distance away.
func (l *likelihood) roughPhi() float64 {
	hits, trials := 0.5, 1.0
	for _, count := range l.Counts() {
		hits, trials = hits+float64(count.Hits), trials+float64(count.Trials)
	}
	return min(-math.Log(hits/trials)/stat.Mean(l.Layout.distances, nil), UpperBound)
}

func (l *likelihood) scanLambdas(at point) []float64 {
	best, heights := make([]float64, l.Conditions), make([]float64, l.Conditions)
	fill(heights, math.Inf(-1))
	at.Lambda = make([]float64, l.Conditions)
	for _, lambda := range []float64{0, 0.03, 0.1, 0.3, 0.8, 2, 4.5, UpperBound} {
		fill(at.Lambda, lambda)
		l.set(at.Parameters, at.bias)
		sums := make([]float64, l.Conditions)
		for _, block := range l.Blocks {
			sums[block.Condition] += l.block(block)
		}
		for c, sum := range sums {
			if sum > heights[c]+tie {
				best[c], heights[c] = lambda, sum
			}
		}
	}
	return best
}
