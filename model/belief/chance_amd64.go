package belief

import "golang.org/x/sys/cpu"

func multiplyChances(product, terms, weights, scales []float64) {
	if !cpu.X86.HasAVX || !cpu.X86.HasFMA {
		multiplyPortably(product, terms, weights, scales)
		return
	}
	width, targets := len(product)/len(scales), len(weights)/len(scales)
	_ = terms[width*(1+targets)-1] // the assembly checks no bounds
	multiplyAVX(&product[0], &terms[0], &weights[0], &scales[0], len(scales), width, targets)
}

//go:noescape
func multiplyAVX(product, terms, weights, scales *float64, histories, width, targets int)
