package belief

import "math"

// A log-likelihood is smooth in log(parameter + shift), however narrow its peak. So it is kept on a few dozen nodes,
// and the functions here interpolate between them. Places on an axis are "positions", in nodes from the first.

// axis spreads nodes from 0 to UpperBound, evenly in log(value + shift).
type axis struct {
	nodes       int
	shift, step float64
}

// newAxis returns an axis whose nodes come in fours.
func newAxis(shift, longestStep float64) axis {
	span := math.Log1p(UpperBound / shift)
	steps := 4*max(math.Ceil((span/longestStep+1)/4), 3) - 1
	return axis{nodes: int(steps) + 1, shift: shift, step: span / steps}
}

func (a axis) value(position float64) float64 {
	if position >= float64(a.nodes-1) {
		return UpperBound
	}
	return a.shift * math.Expm1(a.step*max(position, 0))
}

func (a axis) position(value float64) float64 { return math.Log1p(value/a.shift) / a.step }

func (a axis) whole() window { return window{0, float64(a.nodes - 1)} }

const stencilWidth = 6

// stencil is Lagrange interpolation through the six nearest nodes.
type stencil struct {
	first   int
	weights [stencilWidth]float64
}

func stencilAt(position float64, nodes int) stencil {
	first := min(max(int(position)-2, 0), nodes-stencilWidth)
	a := position - float64(first)
	b, c, d, e, f := a-1, a-2, a-3, a-4, a-5
	ab, cd, ef := a*b, c*d, e*f
	return stencil{first, [stencilWidth]float64{
		b * cd * ef * (-1. / 120), a * cd * ef * (1. / 24), ab * d * ef * (-1. / 12),
		ab * c * ef * (1. / 12), ab * cd * f * (-1. / 24), ab * cd * e * (1. / 120),
	}}
}

func (s *stencil) of(values []float64) float64 {
	v, w := (*[stencilWidth]float64)(values[s.first:]), &s.weights
	return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] + v[3]*w[3] + v[4]*w[4] + v[5]*w[5]
}

// blend interpolates between the rows of a table whose rows are as long as into.
func (s *stencil) blend(table, into []float64) {
	clear(into)
	for r, weight := range s.weights {
		row := table[(s.first+r)*len(into):][:len(into)]
		for j := range into {
			into[j] += weight * row[j]
		}
	}
}

// curve is a function known at an axis's nodes.
type curve []float64

func (c curve) at(position float64) float64 {
	s := stencilAt(position, len(c))
	return s.of(c)
}

// window is a stretch of an axis, sampled at evenly spaced points.
type window struct{ low, high float64 }

const (
	samples = 33
	// depth is how far below its peak a log density is negligible.
	depth = 13
	// tie is a difference too small to choose by, since processors disagree in the last bits.
	tie = 1e-9
)

func (w window) spacing() float64 { return (w.high - w.low) / (samples - 1) }

func (w window) position(sample float64) float64 { return w.low + sample*w.spacing() }

func (w window) union(v window) window { return window{min(w.low, v.low), max(w.high, v.high)} }

// narrow closes in on the part of w that holds the mass of a log density.
func (w window) narrow(logDensity func(position float64) float64) window {
	const mostRounds = 8
	for range mostRounds {
		var values [samples]float64
		top := math.Inf(-1)
		for i := range values {
			if values[i] = logDensity(w.position(float64(i))); values[i] > top {
				top = values[i]
			}
		}
		first, last := 0, samples-1
		for values[first+1] < top-depth && values[first] < top-depth {
			first++
		}
		for values[last-1] < top-depth && values[last] < top-depth {
			last--
		}
		w = window{w.position(float64(first)), w.position(float64(last))}
		if last-first > samples/2 {
			break
		}
	}
	return w
}

// weight is a sample's share in an integral over a window: the trapezium rule with Gregory's end corrections.
func weight(sample int) float64 {
	return [...]float64{3. / 8, 7. / 6, 23. / 24, 1}[min(sample, samples-1-sample, 3)]
}

// peak returns the highest point of a curve, the first if it is flat.
func (c curve) peak() (position, height float64) {
	best := firstHighest(c)
	return climb(c.at, float64(best), 1, window{0, float64(len(c) - 1)})
}

func firstHighest(values []float64) int {
	best := 0
	for i, value := range values {
		if value > values[best]+tie {
			best = i
		}
	}
	return best
}

// climb finds a peak that lies within reach of a position. It ends on a parabola, so that the answer moves smoothly with f.
func climb(f func(float64) float64, position, reach float64, within window) (top, height float64) {
	const halvings = 4
	height = f(position)
	for range halvings {
		reach /= 2
		for _, next := range [...]float64{max(position-reach, within.low), min(position+reach, within.high)} {
			if value := f(next); value > height+tie {
				position, height = next, value
			}
		}
	}
	centre := min(max(position, within.low+reach), within.high-reach)
	if offset := vertex(f(centre-reach), f(centre), f(centre+reach)); offset != 0 {
		position = min(max(centre+reach*offset, position-reach, within.low), position+reach, within.high)
	}
	return position, f(position)
}

// vertex returns where the parabola through heights at -1, 0 and 1 peaks, or 0 if it has no clear peak.
func vertex(left, middle, right float64) float64 {
	const leastCurvature = 1e-6
	if curvature := 2*middle - left - right; curvature > leastCurvature && !math.IsInf(curvature, 0) {
		return (right - left) / (2 * curvature)
	}
	return 0
}
