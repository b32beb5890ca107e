//go:build !amd64

package belief

func multiplyChances(product, terms, weights, scales []float64) {
	multiplyPortably(product, terms, weights, scales)
}
