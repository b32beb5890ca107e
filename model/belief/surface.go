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

// histories is a block's history at every node of lambda.
type histories []*History

func (g *grid) newHistories() histories {
	all := make(histories, g.lambda.nodes)
	for j := range all {
		all[j] = NewHistory(g.layout.Targets(), g.alpha, g.lambda.value(float64(j)))
	}
	return all
}

func (h histories) reset() {
	for _, history := range h {
		history.Reset()
	}
}

func (h histories) observe(target int) {
	for _, history := range h {
		history.Observe(target)
	}
}

// multiply scales a table, by phi and lambda, by the chance of an outcome (over phi, for a miss).
func (g *grid) multiply(table []float64, past histories, target int, hit bool) {
	targets, columns := g.layout.Targets(), g.lambda.nodes
	kernel := g.miss
	if hit {
		kernel = g.hit
	}
	quads := g.phi.nodes / len(quad{})
	kernel = kernel[target*quads*targets:]
	var buffer [MaxTargets]float64
	belief := buffer[:targets]
	for j, history := range past {
		history.Belief(belief)
		cell := j
		for q := range quads {
			var a, b, c, d float64
			terms := kernel[q*targets:][:len(belief)]
			for k, weight := range belief {
				term := &terms[k]
				a, b, c, d = a+weight*term[0], b+weight*term[1], c+weight*term[2], d+weight*term[3]
			}
			table[cell] *= a
			table[cell+columns] *= b
			table[cell+2*columns] *= c
			table[cell+3*columns] *= d
			cell += 4 * columns
		}
	}
}

// surface is one condition's log-likelihood, less misses × log(phi), by phi and lambda.
type surface struct {
	*grid
	logLikelihood []float64
	misses        int
	// product gathers a few trials, to share one logarithm.
	product []float64
	pending int
	// profile and marginal are the surface's maximum and its integral over lambda, by phi.
	profile, marginal curve
}

func (g *grid) newSurface() *surface {
	s := &surface{grid: g, logLikelihood: g.newTable(), product: g.newTable(),
		profile: make(curve, g.phi.nodes), marginal: make(curve, g.phi.nodes)}
	fill(s.product, 1)
	return s
}

func (s *surface) row(i int) curve { return s.logLikelihood[i*s.lambda.nodes:][:s.lambda.nodes] }

func (s *surface) add(past histories, target int, hit bool) {
	const mostPending = 16 // too few to underflow
	s.multiply(s.product, past, target, hit)
	if !hit {
		s.misses++
	}
	if s.pending++; s.pending == mostPending {
		s.flush()
	}
}

func (s *surface) flush() {
	if s.pending == 0 {
		return
	}
	for i, product := range s.product {
		s.logLikelihood[i] += math.Log(product)
		s.product[i] = 1
	}
	s.pending = 0
}

func (s *surface) updateProfile() {
	s.flush()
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
