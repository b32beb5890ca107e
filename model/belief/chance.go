package belief

// stretch is how many nodes of phi the assembly takes at once. Rows of terms are padded to a multiple of it.
const stretch = 12

func padded(nodes int) int { return (nodes + stretch - 1) / stretch * stretch }

// multiplyPortably is equation 9 for each history j at every node i of phi, where a fit spends most of its time. Terms
// has a row for each target k, and before them the row that the prior adds.
//
//	product[j][i] *= scales[j] × (terms[0][i] + Σ weights[j][k] terms[1+k][i])
func multiplyPortably(product, terms, weights, scales []float64) {
	width, targets := len(product)/len(scales), len(weights)/len(scales)
	for j, scale := range scales {
		row, own := product[j*width:][:width], weights[j*targets:][:targets]
		for i := 0; i < width; i += 6 {
			at, t := i, terms[i:i+6:i+6]
			a, b, c, d, e, f := t[0], t[1], t[2], t[3], t[4], t[5]
			for _, w := range own {
				at += width
				t = terms[at : at+6 : at+6]
				a, b, c, d, e, f = a+w*t[0], b+w*t[1], c+w*t[2], d+w*t[3], e+w*t[4], f+w*t[5]
			}
			p := row[i : i+6 : i+6]
			p[0], p[1], p[2], p[3], p[4], p[5] = p[0]*(a*scale), p[1]*(b*scale), p[2]*(c*scale), p[3]*(d*scale), p[4]*(e*scale), p[5]*(f*scale)
		}
	}
}
