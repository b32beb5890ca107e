package belief

import "math"

// band gathers the likelihood of trials at some neighbouring nodes of lambda, for every node of phi.
type band struct {
	*grid
	first int
	// past has a history for each node. Their weights lie end to end in weights.
	past            []*History
	weights, scales []float64
	// The likelihood of the trials since the last flush is product × 2^exponent, so that they share one logarithm.
	// Both have a padded row for each node.
	product  []float64
	exponent []int
	// pending counts the trials since the product was last near 1.
	pending int
}

func (g *grid) newBand(first, nodes int) *band {
	m, size := g.layout.Targets(), nodes*padded(g.phi.nodes)
	b := &band{grid: g, first: first, weights: make([]float64, nodes*m), scales: make([]float64, nodes), product: make([]float64, size), exponent: make([]int, size)}
	for j := range nodes {
		b.past = append(b.past, NewHistory(m, g.alpha, g.lambda.value(float64(first+j))))
		b.past[j].weights = b.weights[j*m:][:m]
	}
	b.empty()
	return b
}

func (b *band) empty() {
	fill(b.product, 1)
	clear(b.exponent)
	b.pending = 0
}

// addBlocks adds a condition's log-likelihood to a table that is by phi and lambda.
func (b *band) addBlocks(blocks []Block, condition int, table []float64) {
	for _, block := range blocks {
		if block.Condition != condition {
			continue
		}
		for _, history := range b.past {
			history.Reset()
		}
		for _, trial := range block.Trials {
			if trial.Counted {
				b.multiply(trial.Target, trial.Hit)
			}
			for _, history := range b.past {
				history.Observe(trial.Target)
			}
		}
	}
	b.flush(table)
}

// multiply takes in the chance of an outcome (over phi, for a miss), given the histories.
func (b *band) multiply(target int, hit bool) {
	terms := b.miss
	if hit {
		terms = b.hit
	}
	for j, history := range b.past {
		b.scales[j] = history.scale()
	}
	multiplyChances(b.product, terms[target], b.weights, b.scales)
	const mostPending = 24 // too few to underflow
	if b.pending++; b.pending == mostPending {
		b.rescale()
	}
}

// rescale is math.Frexp without its slow special cases.
func (b *band) rescale() {
	const fractionBits, bias = 52, 1023
	exponents := b.exponent[:len(b.product)]
	for i, product := range b.product {
		exponent := int(math.Float64bits(product)>>fractionBits) - bias
		b.product[i] = product * math.Float64frombits(uint64(bias-exponent)<<fractionBits)
		exponents[i] += exponent
	}
	b.pending = 0
}

// drain gives each of the products with its place in a table, and empties them.
func (b *band) drain(take func(place int, product float64, exponent int)) {
	width := padded(b.phi.nodes)
	for j := range b.past {
		for i := range b.phi.nodes {
			take(i*b.lambda.nodes+b.first+j, b.product[j*width+i], b.exponent[j*width+i])
		}
	}
	b.empty()
}

// flush adds the likelihood's logarithm to a table.
func (b *band) flush(table []float64) {
	b.drain(func(place int, product float64, exponent int) {
		table[place] += math.Log(product) + float64(exponent)*math.Ln2
	})
}

// chances writes the probability of a hit into a table. The product must be empty.
func (b *band) chances(target int, table []float64) {
	b.multiply(target, true)
	b.drain(func(place int, product float64, _ int) { table[place] = product })
}
