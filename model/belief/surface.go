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
	// elsewhere holds, by target, the plans that aim elsewhere. The one that aims at the target always hits.
	elsewhere [][]fourPlans
}

// fourPlans is as many terms of equation 9 as stay in the processor's registers. Any to spare have no chances.
type fourPlans struct {
	plans [4]int
	// hit holds exp(-phi d) and miss holds (1 - exp(-phi d)) / phi, by node of phi and plan. Dividing by phi takes
	// out the one part of the log-likelihood that is not smooth, misses × log(phi), to be added exactly.
	hit, miss [][4]float64
}

// newGrid spaces lambda finely enough for a memory as long as the longest block.
func newGrid(layout Layout, alpha float64, longestBlock int) *grid {
	g := &grid{layout: layout, alpha: alpha, phi: newAxis(1/slices.Max(layout.distances), 0.16), lambda: lambdaAxis(longestBlock)}
	for target := range layout.Targets() {
		var elsewhere []fourPlans
		for n := range layout.Targets() - 1 {
			if n%4 == 0 {
				elsewhere = append(elsewhere, fourPlans{hit: make([][4]float64, g.phi.nodes), miss: make([][4]float64, g.phi.nodes)})
			}
			four, plan := &elsewhere[n/4], (target+1+n)%layout.Targets()
			four.plans[n%4] = plan
			for i := range g.phi.nodes {
				phi, distance := g.phi.value(float64(i)), layout.Distance(target, plan)
				four.hit[i][n%4], four.miss[i][n%4] = math.Exp(-phi*distance), distance
				if phi > 0 {
					four.miss[i][n%4] = -math.Expm1(-phi*distance) / phi
				}
			}
		}
		g.elsewhere = append(g.elsewhere, elsewhere)
	}
	return g
}

func lambdaAxis(longestBlock int) axis { return newAxis(0.5/float64(longestBlock), 0.29) }

func (g *grid) newTable() []float64 { return make([]float64, g.phi.nodes*g.lambda.nodes) }

// column gathers the likelihood of trials at one node of lambda, for every node of phi.
type column struct {
	*grid
	*History
	node int
	// further is what the plans beyond the first four add to a trial's chance.
	further []float64
	// The likelihood of the trials since the last flush is product × 2^exponent, so that they share one logarithm.
	product  []float64
	exponent []int
	// pending counts the trials since the product was last near 1.
	pending int
}

func (g *grid) newColumn(node int) *column {
	c := &column{grid: g, node: node, History: NewHistory(g.layout.Targets(), g.alpha, g.lambda.value(float64(node))),
		further: make([]float64, g.phi.nodes), product: make([]float64, g.phi.nodes), exponent: make([]int, g.phi.nodes)}
	c.empty()
	return c
}

func (c *column) empty() {
	fill(c.product, 1)
	clear(c.exponent)
	c.pending = 0
}

// multiply takes in the chance of an outcome (over phi, for a miss), given the history.
func (c *column) multiply(target int, hit bool) {
	product, elsewhere, weights := c.product, c.elsewhere[target], c.weights
	further, alpha, scale := c.further[:len(product)], c.History.alpha, c.scale()
	belief := func(plan int) float64 { return (alpha + weights[plan]) * scale }
	own := 0.0
	if hit {
		own = belief(target)
	}
	if len(elsewhere) > 1 {
		clear(further)
	}
	for n := len(elsewhere) - 1; n >= 0; n-- {
		four := &elsewhere[n]
		terms := four.miss
		if hit {
			terms = four.hit
		}
		terms = terms[:len(product)]
		w, x, y, z := belief(four.plans[0]), belief(four.plans[1]), belief(four.plans[2]), belief(four.plans[3])
		if n > 0 {
			for i := range further {
				t := &terms[i]
				further[i] += (w*t[0] + x*t[1]) + (y*t[2] + z*t[3])
			}
			continue
		}
		for i := range product {
			t := &terms[i]
			product[i] *= (own + further[i]) + (w*t[0] + x*t[1]) + (y*t[2] + z*t[3])
		}
	}
	const mostPending = 24 // too few to underflow
	if c.pending++; c.pending == mostPending {
		c.rescale()
	}
}

func (c *column) rescale() {
	for i, product := range c.product {
		fraction, exponent := math.Frexp(product)
		c.product[i], c.exponent[i] = fraction, c.exponent[i]+exponent
	}
	c.pending = 0
}

// flush adds the likelihood's logarithm to a table that is by phi and lambda.
func (c *column) flush(table []float64) {
	for i, product := range c.product {
		table[i*c.lambda.nodes+c.node] += math.Log(product) + float64(c.exponent[i])*math.Ln2
	}
	c.empty()
}

// chances writes the probability of a hit into such a table. The product must be empty.
func (c *column) chances(target int, table []float64) {
	c.multiply(target, true)
	for i, product := range c.product {
		table[i*c.lambda.nodes+c.node] = product
	}
	c.empty()
}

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
