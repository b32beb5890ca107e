package belief

import "math"

// History is the targets of a block so far, each weighted by exp(-lambda age), where the newest has age 0 (equation 5).
type History struct {
	alpha, decay float64
	weights      []float64
	total        float64
}

// NewHistory returns an empty history. Alpha must be above 0.
func NewHistory(targets int, alpha, lambda float64) *History {
	return &History{alpha: alpha, decay: math.Exp(-lambda), weights: make([]float64, targets)}
}

// Reset forgets everything, as at the start of a block.
func (h *History) Reset() {
	clear(h.weights)
	h.total = 0
}

// negligible keeps a long-unseen target's weight out of the subnormal numbers, where arithmetic is a hundred times slower.
const negligible = 1e-200

// Observe adds a target that was shown.
func (h *History) Observe(target int) {
	for k, weight := range h.weights {
		h.weights[k] = weight*h.decay + negligible
	}
	h.weights[target]++
	h.total = h.total*h.decay + 1
}

// Belief writes the probability that each target comes next (equation 6).
func (h *History) Belief(into []float64) {
	scale := h.scale()
	for k, weight := range h.weights {
		into[k] = (h.alpha + weight) * scale
	}
}

func (h *History) scale() float64 { return 1 / (float64(len(h.weights))*h.alpha + h.total) }
