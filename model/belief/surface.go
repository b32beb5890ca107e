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
	// hit holds exp(-phi d) and miss holds (1 - exp(-phi d)) / phi, by target, four nodes of phi and plan. Dividing
	// by phi takes out the one part of the log-likelihood that is not smooth, misses × log(phi), to be added exactly.
	hit, miss []quad
}

// quad is four neighbouring nodes of phi. Four independent sums keep the processor three times as busy as one.
type quad [4]float64

// newGrid spaces lambda finely enough for a memory as long as the longest block.
func newGrid(layout Layout, alpha float64, longestBlock int) *grid {
	g := &grid{layout: layout, alpha: alpha, phi: newAxis(1/slices.Max(layout.distances), 0.16), lambda: lambdaAxis(longestBlock)}
	for target := range layout.Targets() {
		for first := 0; first < g.phi.nodes; first += len(quad{}) {
			for _, distance := range layout.from(target) {
				var hit, miss quad
				for i := range hit {
					phi := g.phi.value(float64(first + i))
					hit[i], miss[i] = math.Exp(-phi*distance), distance
					if phi > 0 {
						miss[i] = -math.Expm1(-phi*distance) / phi
					}
				}
				g.hit, g.miss = append(g.hit, hit), append(g.miss, miss)
			}
		}
	}
	return g
}

func lambdaAxis(longestBlock int) axis { return newAxis(0.5/float64(longestBlock), 0.29) }

func (g *grid) newTable() []float64 { return make([]float64, g.phi.nodes*g.lambda.nodes) }

// column gathers the likelihood of trials at one node of lambda, for every node of phi.
type column struct {
	*grid
	*History
	node   int
	belief []float64
	// product holds the last few trials, so that they share one logarithm.
	product []quad
	pending int
}

func (g *grid) newColumn(node int) *column {
	c := &column{grid: g, node: node, History: NewHistory(g.layout.Targets(), g.alpha, g.lambda.value(float64(node))),
		belief: make([]float64, g.layout.Targets()), product: make([]quad, g.phi.nodes/len(quad{}))}
	c.empty()
	return c
}

func (c *column) empty() {
	for q := range c.product {
		c.product[q] = quad{1, 1, 1, 1}
	}
	c.pending = 0
}

// multiply takes in the chance of an outcome (over phi, for a miss), given the history.
func (c *column) multiply(target int, hit bool) {
	kernel, belief := c.miss, c.belief
	if hit {
		kernel = c.hit
	}
	kernel = kernel[target*len(c.product)*len(belief):]
	c.Belief(belief)
	for q := range c.product {
		var w, x, y, z float64
		terms := kernel[q*len(belief):][:len(belief)]
		for k, weight := range belief {
			term := &terms[k]
			w, x, y, z = w+weight*term[0], x+weight*term[1], y+weight*term[2], z+weight*term[3]
		}
		product := &c.product[q]
		product[0], product[1], product[2], product[3] = product[0]*w, product[1]*x, product[2]*y, product[3]*z
	}
	c.pending++
}

// flush adds the product's logarithm to a table that is by phi and lambda.
func (c *column) flush(table []float64) {
	for i := range c.phi.nodes {
		table[i*c.lambda.nodes+c.node] += math.Log(c.product[i/4][i%4])
	}
	c.empty()
}

// chances writes the probability of a hit into such a table. The product must be empty.
func (c *column) chances(target int, table []float64) {
	c.multiply(target, true)
	for i := range c.phi.nodes {
		table[i*c.lambda.nodes+c.node] = c.product[i/4][i%4]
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
