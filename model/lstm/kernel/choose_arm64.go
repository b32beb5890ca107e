package kernel

import "handeye/model/lstm/kernel/shape"

func accelerated() []*Set {
	return []*Set{{
		Name: "neon", forward: forwardNEON, backward: backwardNEON, transpose: transpose, adam: adamNEON,
		products: [...]func(c, a, b []float32){
			shape.StepGates: multiplyStepGatesNEON, shape.FirstGates: multiplyFirstGatesNEON, shape.HeadOutputs: multiplyHeadOutputsNEON,
			shape.StepBack: multiplyStepBackNEON, shape.HeadBack: multiplyHeadBackNEON,
			shape.StepGradient: multiplyStepGradientNEON, shape.FirstGradient: multiplyFirstGradientNEON,
			shape.HeadGradient: multiplyHeadGradientNEON, shape.LoneGates: multiplyLoneGatesNEON,
		},
	}}
}
