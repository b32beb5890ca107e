package belief

import (
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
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
	// The number of shares is fixed, so that sums round alike however many processors there are.
	var shares [4][]*surface
	var workers sync.WaitGroup
	for i := range shares {
		workers.Go(func() {
			for range d.Conditions {
				shares[i] = append(shares[i], g.newSurface())
			}
			past := g.newHistories()
			for b := i; b < len(d.Blocks); b += len(shares) {
				shares[i][d.Blocks[b].Condition].addBlock(past, d.Blocks[b])
			}
		})
	}
	workers.Wait()
	for c, whole := range shares[0] {
		for _, share := range shares[1:] {
			share[c].flush()
			floats.Add(whole.logLikelihood, share[c].logLikelihood)
			whole.misses += share[c].misses
		}
		whole.updateProfile()
		whole.updateMarginal()
	}
	return shares[0]
}

func (s *surface) addBlock(past histories, block Block) {
	past.reset()
	for _, trial := range block.Trials {
		if trial.Counted {
			s.add(past, trial.Target, trial.Hit)
		}
		past.observe(trial.Target)
	}
}
