package belief

import (
	"math"
	"slices"
)

// grid is the nodes on which likelihoods are kept, with what depends on phi alone worked out once.
type grid struct {
	layout      Layout
	alpha       float64
	phi, lambda axis
	// hit holds exp(-phi d) and miss holds (1 - exp(-phi d)) / phi: by target, as multiplyChances takes them. Dividing
	// by phi takes out the one part of the log-likelihood that is not smooth, misses × log(phi), to be added exactly.
	hit, miss [][]float64
}

// newGrid spaces lambda finely enough for a memory as long as the longest block.
func newGrid(layout Layout, alpha float64, longestBlock int) *grid {
	g := &grid{layout: layout, alpha: alpha, phi: newAxis(1/slices.Max(layout.distances), 0.16), lambda: lambdaAxis(longestBlock)}
	for target := range layout.Targets() {
		g.hit = append(g.hit, g.terms(target, func(phi, distance float64) float64 { return math.Exp(-phi * distance) }))
		g.miss = append(g.miss, g.terms(target, func(phi, distance float64) float64 {
			if phi == 0 {
				return distance
			}
			return -math.Expm1(-phi*distance) / phi
		}))
	}
	return g
}

func (g *grid) terms(target int, of func(phi, distance float64) float64) []float64 {
	width := padded(g.phi.nodes)
	terms := make([]float64, (1+g.layout.Targets())*width)
	for i := range g.phi.nodes {
		phi := g.phi.value(float64(i))
		for plan, distance := range g.layout.from(target) {
			term := of(phi, distance)
			terms[i], terms[(1+plan)*width+i] = terms[i]+g.alpha*term, term
		}
	}
	return terms
}

func lambdaAxis(longestBlock int) axis { return newAxis(0.5/float64(longestBlock), 0.29) }

func (g *grid) newTable() []float64 { return make([]float64, g.phi.nodes*g.lambda.nodes) }

// surface is one condition's log-likelihood, less misses × log(phi), by phi and lambda.
type surface struct {
	*grid
	logLikelihood []float64
	misses        int
	// profile and marginal are the surface's maximum and its integral over lambda, by phi.
	profile, marginal curve
}

func (g *grid) newSurface() *surface {
	return &surface{grid: g, logLikelihood: g.newTable(), profile: make(curve, g.phi.nodes), marginal: make(curve, g.phi.nodes)}
}

func (s *surface) row(i int) curve { return s.logLikelihood[i*s.lambda.nodes:][:s.lambda.nodes] }

func (s *surface) updateProfile() {
	for i := range s.profile {
		_, s.profile[i] = s.row(i).peak()
	}
}

// updateMarginal needs a current profile.
func (s *surface) updateMarginal() {
	for i := range s.marginal {
		row := s.row(i)
		mass, sum := s.lambda.whole().narrow(row.at), 0.0
		for j := range samples {
			position := mass.position(float64(j))
			sum += weight(j) * math.Exp(row.at(position)-s.profile[i]+s.lambda.step*position)
		}
		s.marginal[i] = s.profile[i] + math.Log(sum*mass.spacing())
	}
}

func fill(values []float64, value float64) {
	for i := range values {
		values[i] = value
	}
}
