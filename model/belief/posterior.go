package belief

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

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
	return shortestInterval(&byPhi, p.phi, p.phiWindow).withMode(p.phiMode), shortestInterval(&byLambda, p.lambda, p.lambdaWindow).withMode(p.lambdaMode)
}
