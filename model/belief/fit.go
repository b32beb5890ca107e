package belief

import (
	"runtime"
	"slices"
	"sync"
)

// Fit is the paper's model fitted to one person: the joint mode under uniform priors, with marginal intervals.
type Fit struct {
	Phi           Estimate
	Lambda        []Estimate
	LogLikelihood float64
}

// Parameters returns the mode.
func (f Fit) Parameters() Parameters {
	parameters := Parameters{Phi: f.Phi.Mode}
	for _, lambda := range f.Lambda {
		parameters.Lambda = append(parameters.Lambda, lambda.Mode)
	}
	return parameters
}

// Fit maps the likelihood over the whole prior, which gives the intervals and shows every peak, and then climbs the
// highest peaks exactly.
func (d Data) Fit() Fit {
	g := newGrid(d.Layout, d.Alpha, d.longestBlock())
	surfaces := d.surfaces(g)
	fit := Fit{Lambda: make([]Estimate, d.Conditions)}
	posterior := g.newPosterior()
	for c, s := range surfaces {
		posterior.update(surfaces, s)
		fit.Phi, fit.Lambda[c] = posterior.estimates()
	}

	exact := d.newLikelihood(Paper)
	best := exact.ascend(point{Parameters: fit.Parameters()})
	for c, s := range surfaces {
		row := posterior.rowAt(s, g.phi.position(best.Phi))
		for _, node := range row.closePeaksAwayFrom(g.lambda.position(best.Lambda[c])) {
			start := best
			start.Lambda = slices.Clone(best.Lambda)
			start.Lambda[c] = g.lambda.value(float64(node))
			if rival := exact.ascend(start); rival.height > best.height+tie {
				best = rival
			}
		}
	}
	fit.Phi, fit.LogLikelihood = fit.Phi.withMode(best.Phi), best.height
	for c, lambda := range best.Lambda {
		fit.Lambda[c] = fit.Lambda[c].withMode(lambda)
	}
	return fit
}

// closePeaksAwayFrom returns the other peaks that might prove the highest once phi has moved to suit them.
func (c curve) closePeaksAwayFrom(position float64) (nodes []int) {
	const margin = 1
	for j, height := range c {
		rises, falls := j == 0 || height > c[j-1]+tie, j == len(c)-1 || height > c[j+1]+tie
		if away := float64(j) - position; rises && falls && height > c.at(position)-margin && away*away > 1 {
			nodes = append(nodes, j)
		}
	}
	return nodes
}

func (d Data) surfaces(g *grid) []*surface {
	surfaces := make([]*surface, d.Conditions)
	for c, count := range d.Counts() {
		surfaces[c] = g.newSurface()
		surfaces[c].misses = count.Trials - count.Hits
	}
	// Each worker has a band of nodes to itself, so the sums are the same however many there are.
	var workers sync.WaitGroup
	for first, share := 0, 1+(g.lambda.nodes-1)/runtime.GOMAXPROCS(0); first < g.lambda.nodes; first += share {
		workers.Go(func() {
			own := g.newBand(first, min(share, g.lambda.nodes-first))
			for c, s := range surfaces {
				own.addBlocks(d.Blocks, c, s.logLikelihood)
			}
		})
	}
	workers.Wait()
	for _, s := range surfaces {
		s.updateProfile()
		s.updateMarginal()
	}
	return surfaces
}
