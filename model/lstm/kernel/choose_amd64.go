package kernel

import (
	"golang.org/x/sys/cpu"

	"handeye/model/lstm/kernel/shape"
)

func accelerated() (sets []*Set) {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA {
		return nil
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		sets = append(sets, &Set{
			Name: "avx512", forward: forwardAVX512, backward: backwardAVX512, transpose: transposeAVX2, adam: adamAVX512, prefetch: prefetchX86,
			products: [...]func(c, a, b []float32){
				shape.StepGates: multiplyStepGatesAVX512, shape.FirstGates: multiplyFirstGatesAVX512, shape.HeadOutputs: multiplyHeadOutputsAVX512,
				shape.StepBack: multiplyStepBackAVX512, shape.HeadBack: multiplyHeadBackAVX512,
				shape.StepGradient: multiplyStepGradientAVX512, shape.FirstGradient: multiplyFirstGradientAVX512,
				shape.HeadGradient: multiplyHeadGradientAVX512, shape.LoneGates: multiplyLoneGatesAVX512,
			},
		})
	}
	return append(sets, &Set{
		Name: "avx2", forward: forwardAVX2, backward: backwardAVX2, transpose: transposeAVX2, adam: adamAVX2, prefetch: prefetchX86,
		products: [...]func(c, a, b []float32){
			shape.StepGates: multiplyStepGatesAVX2, shape.FirstGates: multiplyFirstGatesAVX2, shape.HeadOutputs: multiplyHeadOutputsAVX2,
			shape.StepBack: multiplyStepBackAVX2, shape.HeadBack: multiplyHeadBackAVX2,
			shape.StepGradient: multiplyStepGradientAVX2, shape.FirstGradient: multiplyFirstGradientAVX2,
			shape.HeadGradient: multiplyHeadGradientAVX2, shape.LoneGates: multiplyLoneGatesAVX2,
		},
	})
}
