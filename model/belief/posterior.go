package belief

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Estimate is a parameter's most probable value, and the shortest interval that holds 95% of its marginal posterior.
type Estimate struct{ Mode, Low, High float64 }

const credibility = 0.95

// posterior is the joint posterior of phi and one condition's lambda, with the other lambdas integrated out. It is
// sampled over just the windows that hold its mass, so it is as exact after 200,000 trials as after 20.
type posterior struct {
	*grid
	phiWindow, lambdaWindow window
	phiMode, lambdaMode     float64
	phiAt, lambdaAt         [samples]stencil
	// mass sums to 1.
	mass [samples][samples]float64

	profile, others, row curve
}

func (g *grid) newPosterior() *posterior {
	return &posterior{grid: g, profile: make(curve, g.phi.nodes), others: make(curve, g.phi.nodes), row: make(curve, g.lambda.nodes)}
}

// update needs every surface's profile, and the marginals of all but the chosen one.
func (p *posterior) update(surfaces []*surface, chosen *surface) {
	misses := 0
	clear(p.profile)
	clear(p.others)
	for _, s := range surfaces {
		misses += s.misses
		floats.Add(p.profile, s.profile)
		if s != chosen {
			floats.Add(p.others, s.marginal)
		}
	}
	singular := func(position float64) float64 {
		if misses == 0 {
			return 0
		}
		return float64(misses) * math.Log(p.phi.value(position))
	}
	p.findMode(chosen, func(position float64) float64 { return p.profile.at(position) + singular(position) })
	p.sample(chosen, singular)
}

// findMode also places the windows.
func (p *posterior) findMode(chosen *surface, profile func(float64) float64) {
	p.phiWindow = p.phi.whole().narrow(profile)
	var heights [samples]float64
	for i := range heights {
		heights[i] = profile(p.phiWindow.position(float64(i)))
	}
	phi, _ := climb(profile, p.phiWindow.position(float64(firstHighest(heights[:]))), p.phiWindow.spacing(), p.phiWindow)
	lambda, _ := p.rowAt(chosen, phi).peak()
	p.phiMode, p.lambdaMode = p.phi.value(phi), p.lambda.value(lambda)

	// The two are correlated, so lambda's window must serve a low and a high phi too.
	p.lambdaWindow = p.lambda.whole().narrow(p.row.at)
	for _, sample := range [...]float64{samples / 8, samples - 1 - samples/8} {
		p.lambdaWindow = p.lambdaWindow.union(p.lambda.whole().narrow(p.rowAt(chosen, p.phiWindow.position(sample)).at))
	}
}

func (p *posterior) rowAt(s *surface, phiPosition float64) curve {
	at := stencilAt(phiPosition, p.phi.nodes)
	at.blend(s.logLikelihood, p.row)
	return p.row
}

func (p *posterior) sample(chosen *surface, singular func(float64) float64) {
	for i := range samples {
		p.phiAt[i] = stencilAt(p.phiWindow.position(float64(i)), p.phi.nodes)
		p.lambdaAt[i] = stencilAt(p.lambdaWindow.position(float64(i)), p.lambda.nodes)
	}
	top := math.Inf(-1)
	for i := range samples {
		p.phiAt[i].blend(chosen.logLikelihood, p.row)
		position := p.phiWindow.position(float64(i))
		// The terms in step are the uniform prior, as it appears on a logarithmic axis.
		rest := p.phiAt[i].of(p.others) + singular(position) + p.phi.step*position
		for j := range samples {
			logMass := rest + p.lambdaAt[j].of(p.row) + p.lambda.step*p.lambdaWindow.position(float64(j))
			if p.mass[i][j] = logMass; logMass > top {
				top = logMass
			}
		}
	}
	total := 0.0
	for i := range samples {
		for j := range samples {
			p.mass[i][j] = weight(i) * weight(j) * math.Exp(p.mass[i][j]-top)
			total += p.mass[i][j]
		}
	}
	for i := range samples {
		floats.Scale(1/total, p.mass[i][:])
	}
}

// mean returns the posterior mean of a function tabled by phi and lambda.
func (p *posterior) mean(table []float64) float64 {
	sum := 0.0
	for i := range samples {
		p.phiAt[i].blend(table, p.row)
		for j := range samples {
			sum += p.mass[i][j] * p.lambdaAt[j].of(p.row)
		}
	}
	return sum
}

func (p *posterior) estimates() (phi, lambda Estimate) {
	var byPhi, byLambda [samples]float64
	for i := range samples {
		for j, mass := range &p.mass[i] {
			byPhi[i] += mass
			byLambda[j] += mass
		}
	}
	phi.Mode, lambda.Mode = p.phiMode, p.lambdaMode
	phi.Low, phi.High = shortestInterval(&byPhi, p.phi, p.phiWindow)
	lambda.Low, lambda.High = shortestInterval(&byLambda, p.lambda, p.lambdaWindow)
	return phi, lambda
}

func shortestInterval(mass *[samples]float64, on axis, over window) (low, high float64) {
	const split = 8
	const cells = (samples - 1) * split
	var density [samples]float64
	for i := range density {
		density[i] = mass[i] / weight(i)
	}
	var edges, below [cells + 1]float64
	edges[0] = on.value(over.low)
	growth := math.Expm1(on.step * over.spacing() / split)
	for i := range cells {
		edges[i+1] = edges[i] + (edges[i]+on.shift)*growth
		below[i+1] = below[i] + max(curve(density[:]).at((float64(i)+0.5)/split), 0)
	}
	edges[cells] = on.value(over.high)
	held := credibility * below[cells]
	low, high = 0, math.Inf(1)
	consider := func(from, to float64) {
		if to-from < high-low-tie {
			low, high = from, to
		}
	}
	quantile := func(cell int, share float64) float64 {
		return edges[cell] + (edges[cell+1]-edges[cell])*(share-below[cell])/(below[cell+1]-below[cell])
	}
	first := 0
	for last := 0; below[first]+held <= below[cells]; first++ {
		for below[last+1] < below[first]+held {
			last++
		}
		consider(edges[first], quantile(last, below[first]+held))
	}
	consider(quantile(first-1, below[cells]-held), edges[cells])
	return low, high
}
