package belief

import (
	"math"

	"handeye/units"
)

// Model is an account of hits and misses.
type Model string

const (
	// Paper is equations 5, 6 and 9.
	Paper Model = "paper"
	// Uniform expects every target equally, whatever came before.
	Uniform Model = "uniform"
	// NoForgetting is equation 3, which is lambda = 0.
	NoForgetting Model = "no_forgetting"
	// AveragedPlan aims at the belief's mean place, and hits by equation 8 from there.
	AveragedPlan Model = "averaged_plan"
	// LocationBias gives target k a phi of its own, phi exp(bias[k]).
	LocationBias Model = "location_bias"
)

func (m Model) forgets() bool { return m != Uniform && m != NoForgetting }

// likelihood is a model's exact log-likelihood, with its derivatives.
type likelihood struct {
	Data
	model  Model
	lambda []float64
	// phi is by target. hit, miss and slope are by target and plan: exp(-phi d), its complement and its derivative.
	phi, hit, miss, slope []float64
	// floor is the least probability that an outcome is given.
	floor float64

	belief, beliefSlope []float64
	// byPhi, by target, and byLambda, by condition, are from the last call of total.
	byPhi, byLambda []score
}

// score sums the trials' derivatives, and their squares, which estimate the curvature.
type score struct{ slope, information float64 }

func (s *score) add(slope float64) {
	s.slope += slope
	s.information += slope * slope
}

func (d Data) newLikelihood(model Model) *likelihood {
	m := d.Layout.Targets()
	return &likelihood{Data: d, model: model, floor: 1e-100,
		phi: make([]float64, m), hit: make([]float64, m*m), miss: make([]float64, m*m), slope: make([]float64, m*m),
		belief: make([]float64, m), beliefSlope: make([]float64, m), byPhi: make([]score, m), byLambda: make([]score, d.Conditions)}
}

func (l *likelihood) set(parameters Parameters, bias []float64) {
	l.lambda = parameters.Lambda
	fill(l.phi, parameters.Phi)
	for k, b := range bias {
		l.phi[k] *= math.Exp(b)
	}
	for i, distance := range l.Layout.distances {
		exponent := -l.phi[i/len(l.phi)] * distance
		l.hit[i], l.miss[i] = math.Exp(exponent), -math.Expm1(exponent)
		l.slope[i] = -distance * l.hit[i]
	}
}

func (l *likelihood) total() float64 {
	clear(l.byPhi)
	clear(l.byLambda)
	sum := 0.0
	for _, block := range l.Blocks {
		sum += l.block(block)
	}
	return sum
}

func (l *likelihood) block(block Block) float64 {
	past := newSlopedHistory(len(l.phi), l.Alpha, l.lambda[block.Condition])
	sum, product := 0.0, 1.0
	for _, trial := range block.Trials {
		if trial.Counted {
			past.beliefAndSlope(l.belief, l.beliefSlope)
			var chance, byPhi, byLambda float64
			if l.model == AveragedPlan {
				chance, byPhi, byLambda = l.averagedPlan(trial.Target, trial.Hit)
			} else {
				chance, byPhi, byLambda = l.manyPlans(trial.Target, trial.Hit)
			}
			if chance > l.floor {
				l.byPhi[trial.Target].add(byPhi / chance)
				l.byLambda[block.Condition].add(byLambda / chance)
			} else {
				chance = l.floor
			}
			// Many trials share one logarithm.
			if product *= chance; product < 1e-200 {
				sum, product = sum+math.Log(product), 1
			}
		}
		if l.model != Uniform {
			past.observe(trial.Target)
		}
	}
	return sum + math.Log(product)
}

// manyPlans returns an outcome's probability by equation 9, and its derivatives.
func (l *likelihood) manyPlans(target int, hit bool) (chance, byPhi, byLambda float64) {
	m := len(l.belief)
	kernel, sign := l.miss, -1.0
	if hit {
		kernel, sign = l.hit, 1
	}
	kernel, slope, beliefSlope := kernel[target*m:][:m], l.slope[target*m:][:m], l.beliefSlope[:m]
	for k, belief := range l.belief {
		chance += belief * kernel[k]
		byPhi += belief * slope[k]
		byLambda += beliefSlope[k] * kernel[k]
	}
	return chance, sign * byPhi, byLambda
}

func (l *likelihood) averagedPlan(target int, hit bool) (chance, byPhi, byLambda float64) {
	away, drift := l.Layout.mean(l.belief).Sub(l.Layout.Place(target)), l.Layout.mean(l.beliefSlope)
	distance, phi := math.Sqrt(dot(away, away)), l.phi[target]
	chance = math.Exp(-phi * distance)
	byPhi = -distance * chance
	if distance > 0 {
		byLambda = -phi * chance * dot(away, drift) / distance
	}
	if hit {
		return chance, byPhi, byLambda
	}
	return 1 - chance, -byPhi, -byLambda
}

func dot(p, q units.Point) float64 { return p.X*q.X + p.Y*q.Y }

// slopedHistory is a history with its derivative by lambda.
type slopedHistory struct {
	*History
	slopes     [MaxTargets]float64
	totalSlope float64
}

func newSlopedHistory(targets int, alpha, lambda float64) slopedHistory {
	return slopedHistory{History: NewHistory(targets, alpha, lambda)}
}

func (h *slopedHistory) observe(target int) {
	for k, weight := range h.weights {
		h.slopes[k] = (h.slopes[k] - weight) * h.decay
	}
	h.totalSlope = (h.totalSlope - h.total) * h.decay
	h.Observe(target)
}

func (h *slopedHistory) beliefAndSlope(belief, slope []float64) {
	h.Belief(belief)
	scale := h.scale()
	for k, b := range belief {
		slope[k] = (h.slopes[k] - b*h.totalSlope) * scale
	}
}
