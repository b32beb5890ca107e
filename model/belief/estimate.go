package belief

import (
	"math"
	"slices"
)

// Estimate is a parameter's most probable value, and the shortest interval that holds 95% of its marginal posterior.
type Estimate struct{ Mode, Low, High float64 }

const credibility = 0.95

// AtBound reports whether the mode lies at an end of the prior.
func (e Estimate) AtBound() bool { return e.Mode < 1e-6 || e.Mode > UpperBound-1e-3 }

// Identified reports whether the data rule out at least half of the prior's range.
func (e Estimate) Identified() bool { return e.High-e.Low < UpperBound/2. }

// withMode stretches the interval if need be: with few trials, the joint mode can be a spike that holds little mass.
func (e Estimate) withMode(mode float64) Estimate {
	return Estimate{mode, min(e.Low, mode), max(e.High, mode)}
}

const (
	cellsPerSample = 8
	cells          = (samples - 1) * cellsPerSample
)

// distribution is the mass below each of a row of values.
type distribution struct{ values, below [cells + 1]float64 }

func (d *distribution) fill(mass *[samples]float64, on axis, over window) {
	var density [samples]float64
	for i := range density {
		density[i] = mass[i] / weight(i)
	}
	d.values[0] = on.value(over.low)
	growth := math.Expm1(on.step * over.spacing() / cellsPerSample)
	for i := range cells {
		d.values[i+1] = d.values[i] + (d.values[i]+on.shift)*growth
		d.below[i+1] = d.below[i] + max(curve(density[:]).at((float64(i)+0.5)/cellsPerSample), 0)
	}
	d.values[cells] = on.value(over.high)
}

func (d *distribution) quantile(mass float64) float64 {
	i, _ := slices.BinarySearch(d.below[:], mass)
	if i == 0 || i > cells {
		return d.values[min(i, cells)]
	}
	return d.values[i] - (d.values[i]-d.values[i-1])*(d.below[i]-mass)/(d.below[i]-d.below[i-1])
}

func shortestInterval(mass *[samples]float64, on axis, over window) Estimate {
	var d distribution
	d.fill(mass, on, over)
	// Each candidate leaves another share of the remaining mass below it.
	var shortness [21]float64
	candidate := func(position float64) Estimate {
		under := (1 - credibility) * position / float64(len(shortness)-1)
		return Estimate{Low: d.quantile(under * d.below[cells]), High: d.quantile((under + credibility) * d.below[cells])}
	}
	for i := range shortness {
		e := candidate(float64(i))
		shortness[i] = e.Low - e.High
	}
	best := firstHighest(shortness[:])
	position := float64(best)
	if best > 0 && best < len(shortness)-1 {
		position += vertex(shortness[best-1], shortness[best], shortness[best+1])
	}
	// A posterior this flat has no shortest interval worth the name.
	if -shortness[best] > (credibility-0.01)*UpperBound {
		return Estimate{High: UpperBound}
	}
	return candidate(position)
}
