package belief

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"handeye/units"
)

// Landing is a model of where the finger comes down, in arc radii:
//
//	touch = target + Offsets[target] + Pull × (the belief's mean place - target) + noise
//
// Each target has its own offset, so Pull answers to the history alone, and not to a habit such as falling short.
type Landing struct {
	Touches int
	Pull    Estimate
	// Lambda is estimated from the touches alone, which can still tell of a person who never misses.
	Lambda  Estimate
	Offsets []units.Point
	// Scatter is the noise's root-mean-square size along one axis.
	Scatter float64
	// HeldOutError is the root-mean-square distance from touches to their predicted places, in blocks that the fit
	// did not see. BaselineError is the same with no pull. Both are 0 if no block could be held out.
	HeldOutError, BaselineError float64
}

// moments sums over one target's touches: x is from the target to the belief's mean place, y from it to the touch.
type moments struct {
	n, xx, xy, yy float64
	x, y          units.Point
}

func (m *moments) add(o moments) {
	m.n, m.xx, m.xy, m.yy = m.n+o.n, m.xx+o.xx, m.xy+o.xy, m.yy+o.yy
	m.x, m.y = units.Point{X: m.x.X + o.x.X, Y: m.x.Y + o.x.Y}, units.Point{X: m.y.X + o.y.X, Y: m.y.Y + o.y.Y}
}

// foldMoments is by fold and target.
type foldMoments [Folds + 1][MaxTargets]moments

func (d Data) eachTouch(lambda float64, visit func(block, target int, x, y units.Point)) {
	past, belief := NewHistory(d.Layout.Targets(), d.Alpha, lambda), make([]float64, d.Layout.Targets())
	for b, block := range d.Blocks {
		past.Reset()
		for _, trial := range block.Trials {
			if trial.Counted && trial.Landed {
				past.Belief(belief)
				visit(b, trial.Target, d.Layout.mean(belief).Sub(d.Layout.Place(trial.Target)), trial.Error)
			}
			past.Observe(trial.Target)
		}
	}
}

func (d Data) moments(folds []int, lambda float64) *foldMoments {
	var sums foldMoments
	d.eachTouch(lambda, func(block, target int, x, y units.Point) {
		sums[folds[block]][target].add(moments{1, dot(x, x), dot(x, y), dot(y, y), x, y})
	})
	return &sums
}

// inflation is how much more the pull varies than circular noise would make it, by White's sandwich estimator. Real
// errors lie mostly along the arc, which is also where the pull acts.
func (d Data) inflation(r *regression, lambda float64) float64 {
	sum := 0.0
	d.eachTouch(lambda, func(_, target int, x, y units.Point) {
		m := r.byTarget[target]
		x, y = x.Sub(units.Point{X: m.x.X / m.n, Y: m.x.Y / m.n}), y.Sub(units.Point{X: m.y.X / m.n, Y: m.y.Y / m.n})
		sum += math.Pow(dot(x, y)-r.pull()*dot(x, x), 2)
	})
	return max(sum/(r.variance()*r.xx), 1)
}

// regression is the least-squares fit at one lambda.
type regression struct {
	byTarget [MaxTargets]moments
	// xx, xy and yy are about each target's own means.
	n, freedom, xx, xy, yy float64
}

const everyFold = -1

func (f *foldMoments) regress(without int) *regression {
	r := regression{xx: tie, yy: tie * tie, freedom: -1}
	for k := range r.byTarget {
		m := &r.byTarget[k]
		for fold := range f {
			if fold != without {
				m.add(f[fold][k])
			}
		}
		if m.n > 0 {
			r.n, r.freedom = r.n+m.n, r.freedom+2*(m.n-1)
			r.xx, r.xy, r.yy = r.xx+m.xx-dot(m.x, m.x)/m.n, r.xy+m.xy-dot(m.x, m.y)/m.n, r.yy+m.yy-dot(m.y, m.y)/m.n
		}
	}
	return &r
}

func (r *regression) pull() float64 { return r.xy / r.xx }

func (r *regression) variance() float64 { return max(r.yy-r.pull()*r.xy, tie*tie) / max(r.freedom, 1) }

func (r *regression) logLikelihood() float64 { return -r.n * math.Log(r.variance()) }

func (r *regression) offset(target int, pull float64) units.Point {
	m := r.byTarget[target]
	return units.Point{X: (m.y.X - pull*m.x.X) / max(m.n, 1), Y: (m.y.Y - pull*m.x.Y) / max(m.n, 1)}
}

// squaredError returns the sum of |y - offset - pull x|² over other touches.
func (r *regression) squaredError(other *[MaxTargets]moments, pull float64) (sum float64) {
	for k, m := range other {
		o := r.offset(k, pull)
		sum += m.yy - 2*pull*m.xy + pull*pull*m.xx - 2*dot(o, m.y) + 2*pull*dot(o, m.x) + m.n*dot(o, o)
	}
	return max(sum, 0)
}

// Landing fits the model of where the finger lands. It reports false if too few touches have a known place.
func (d Data) Landing() (Landing, bool) {
	const leastFreedom = 20
	folds, on := d.deal(), lambdaAxis(d.longestBlock())
	byNode, heights := make([]*foldMoments, on.nodes), make(curve, on.nodes)
	for j := range byNode {
		byNode[j] = d.moments(folds, on.value(float64(j)))
		heights[j] = byNode[j].regress(everyFold).logLikelihood()
	}
	top, _ := heights.peak()
	best := d.moments(folds, on.value(top)).regress(everyFold)
	if best.freedom < leastFreedom {
		return Landing{}, false
	}
	landing := Landing{Touches: int(best.n), Scatter: math.Sqrt(best.variance())}
	for k := range d.Layout.Targets() {
		landing.Offsets = append(landing.Offsets, best.offset(k, best.pull()))
	}
	landing.HeldOutError, landing.BaselineError = heldOutErrors(byNode)

	// Pull and lambda trade off, so pull's interval is averaged over lambda's posterior.
	inflation := d.inflation(best, on.value(top))
	floats.Scale(1/inflation, heights)
	over := on.whole().narrow(heights.at)
	var mass, pulls, variances [samples]float64
	for j := range samples {
		position := over.position(float64(j))
		r := d.moments(folds, on.value(position)).regress(everyFold)
		mass[j] = weight(j) * math.Exp((r.logLikelihood()-best.logLikelihood())/inflation+on.step*position)
		pulls[j], variances[j] = r.pull(), inflation*r.variance()/r.xx
	}
	floats.Scale(1/floats.Sum(mass[:]), mass[:])
	mean, between := stat.PopMeanVariance(pulls[:], mass[:])
	landing.Pull = normalEstimate(mean, max(between, 0)+stat.Mean(variances[:], mass[:])).withMode(best.pull())
	landing.Lambda = shortestInterval(&mass, on, over).withMode(on.value(top))
	return landing, true
}

func heldOutErrors(byNode []*foldMoments) (model, baseline float64) {
	touches, heights := 0.0, make([]float64, len(byNode))
	for fold := range Folds {
		for j, sums := range byNode {
			heights[j] = sums.regress(fold).logLikelihood()
		}
		sums := byNode[firstHighest(heights)]
		trained := sums.regress(fold)
		model += trained.squaredError(&sums[fold], trained.pull())
		baseline += trained.squaredError(&sums[fold], 0)
		for _, m := range &sums[fold] {
			touches += m.n
		}
	}
	return math.Sqrt(model / max(touches, 1)), math.Sqrt(baseline / max(touches, 1))
}
