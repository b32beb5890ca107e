package belief

import "gonum.org/v1/gonum/mathext"

// Count is hits out of trials.
type Count struct{ Hits, Trials int }

// Add counts one trial.
func (c *Count) Add(hit bool) {
	c.Trials++
	if hit {
		c.Hits++
	}
}

// Rate returns the share of hits.
func (c Count) Rate() float64 { return float64(c.Hits) / float64(c.Trials) }

// Counts returns the counted trials of each condition.
func (d Data) Counts() []Count {
	counts := make([]Count, d.Conditions)
	for _, block := range d.Blocks {
		for _, trial := range block.Trials {
			if trial.Counted {
				counts[block.Condition].Add(trial.Hit)
			}
		}
	}
	return counts
}

// LogBayesFactor weighs two hit rates against one shared rate, each with a Beta(1, 1) prior. It is a natural logarithm.
func LogBayesFactor(a, b Count) float64 {
	return a.logEvidence() + b.logEvidence() - Count{a.Hits + b.Hits, a.Trials + b.Trials}.logEvidence()
}

func (c Count) logEvidence() float64 {
	return mathext.Lbeta(float64(c.Hits+1), float64(c.Trials-c.Hits+1))
}
