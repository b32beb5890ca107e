package belief

// Online is the running model of a session. After its constructor it does not allocate, and the same calls give the
// same answers. For each block call StartBlock; for each trial, Belief and Predict, then Update and Estimate.
type Online struct {
	layout    Layout
	condition int
	// past has a history for each node of lambda or, with fixed parameters, for each condition.
	past  []*History
	fixed *Parameters

	band      *band
	surfaces  []*surface
	posterior *posterior
	table     []float64
}

// Parameters is one person's phi, and a lambda for each condition.
type Parameters struct {
	Phi    float64
	Lambda []float64
}

// NewOnline returns a model that learns phi and the lambdas, from uniform priors.
func NewOnline(layout Layout, alpha float64, conditions int) *Online {
	const longBlock = 500
	g := newGrid(layout, alpha, longBlock)
	whole := g.newBand(0, g.lambda.nodes)
	o := &Online{layout: layout, past: whole.past, band: whole, posterior: g.newPosterior(), table: g.newTable()}
	for range conditions {
		o.surfaces = append(o.surfaces, g.newSurface())
	}
	o.StartBlock(0)
	return o
}

// NewFixed returns a model that keeps the given parameters.
func NewFixed(layout Layout, alpha float64, parameters Parameters) *Online {
	o := &Online{layout: layout, fixed: &parameters}
	for _, lambda := range parameters.Lambda {
		o.past = append(o.past, NewHistory(layout.Targets(), alpha, lambda))
	}
	return o
}

// StartBlock forgets the targets seen so far, and keeps what is known of the parameters.
func (o *Online) StartBlock(condition int) {
	for _, history := range o.past {
		history.Reset()
	}
	left := o.condition
	o.condition = condition
	if o.fixed == nil {
		o.surfaces[left].updateMarginal()
		o.posterior.update(o.surfaces, o.surfaces[condition])
	}
}

// Belief writes the probability that each target comes next, averaged over what lambda may be.
func (o *Online) Belief(into []float64) {
	if o.fixed != nil {
		o.past[o.condition].Belief(into)
		return
	}
	p := o.posterior
	share := p.row
	clear(share)
	for j := range samples {
		mass := 0.0
		for i := range samples {
			mass += p.mass[i][j]
		}
		for r, weight := range p.lambdaAt[j].weights {
			share[p.lambdaAt[j].first+r] += mass * weight
		}
	}
	into = into[:o.layout.Targets()]
	clear(into)
	var belief [MaxTargets]float64
	for j, history := range o.past {
		history.Belief(belief[:])
		for k := range into {
			into[k] += share[j] * belief[k]
		}
	}
}

// Predict returns the probability of a hit if the next trial shows the target, averaged over what phi and lambda may be.
func (o *Online) Predict(target int) float64 {
	if o.fixed != nil {
		var belief [MaxTargets]float64
		o.Belief(belief[:])
		return o.layout.HitProbability(belief[:], target, o.fixed.Phi)
	}
	o.band.chances(target, o.table)
	const margin = 1e-12 // interpolation must not make an outcome impossible
	return min(max(o.posterior.mean(o.table), margin), 1-margin)
}

// Update takes a finished trial. One that is not counted enters the history, but not the likelihood.
func (o *Online) Update(target int, hit, counted bool) {
	if counted && o.fixed == nil {
		current := o.surfaces[o.condition]
		o.band.multiply(target, hit)
		o.band.flush(current.logLikelihood)
		if !hit {
			current.misses++
		}
		current.updateProfile()
		o.posterior.update(o.surfaces, current)
	}
	for _, history := range o.past {
		history.Observe(target)
	}
}

// Estimate returns phi and the current condition's lambda. Fixed parameters have intervals of no width.
func (o *Online) Estimate() (phi, lambda Estimate) {
	if o.fixed != nil {
		p, l := o.fixed.Phi, o.fixed.Lambda[o.condition]
		return Estimate{p, p, p}, Estimate{l, l, l}
	}
	return o.posterior.estimates()
}
