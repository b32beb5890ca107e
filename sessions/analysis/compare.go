package analysis

import "handeye/model/belief"

// Rival is one model's score. See belief.Rival.
type Rival struct {
	Model         belief.Model       `json:"model"`
	Phi           float64            `json:"phi"`
	Lambda        map[string]float64 `json:"lambda,omitempty"`
	LogLikelihood float64            `json:"log_likelihood"`
	HeldOut       float64            `json:"held_out_log_likelihood"`
	Difference    float64            `json:"difference"`
	Error         float64            `json:"difference_se"`
}

// Location is how hard one target is to reach. See belief.Location.
type Location struct {
	Target string  `json:"target"`
	Phi    float64 `json:"phi"`
	Bias   float64 `json:"bias"`
	Low    float64 `json:"low"`
	High   float64 `json:"high"`
}

// Landing is where the finger comes down, in the units of the coordinates. See belief.Landing.
type Landing struct {
	Touches    int     `json:"touches"`
	Unit       string  `json:"unit"`
	Pull       float64 `json:"pull"`
	PullLow    float64 `json:"pull_low"`
	PullHigh   float64 `json:"pull_high"`
	Lambda     float64 `json:"lambda"`
	LambdaLow  float64 `json:"lambda_low"`
	LambdaHigh float64 `json:"lambda_high"`
	Scatter    float64 `json:"scatter"`
	// HeldOutError and BaselineError are absent if no block could be held out.
	HeldOutError  float64  `json:"held_out_error,omitempty"`
	BaselineError float64  `json:"held_out_error_without_pull,omitempty"`
	Offsets       []Target `json:"offsets"`
}

func (r *Result) compare(fit belief.Fit) {
	p := r.person
	for _, rival := range p.Compare(fit) {
		lambdas := map[string]float64{}
		for c, lambda := range rival.Parameters.Lambda {
			lambdas[p.ConditionNames[c]] = lambda
		}
		r.Rivals = append(r.Rivals, Rival{rival.Model, rival.Parameters.Phi, lambdas, rival.LogLikelihood, rival.HeldOut, rival.Difference, rival.Error})
	}
	for k, l := range p.Locations() {
		r.Locations = append(r.Locations, Location{p.TargetNames[k], l.Phi, l.Bias.Mode, l.Bias.Low, l.Bias.High})
	}
	if l, fitted := p.Landing(); fitted {
		r.Landing = &Landing{Touches: l.Touches, Unit: p.Unit, Pull: l.Pull.Mode, PullLow: l.Pull.Low, PullHigh: l.Pull.High,
			Lambda: l.Lambda.Mode, LambdaLow: l.Lambda.Low, LambdaHigh: l.Lambda.High, Scatter: l.Scatter * p.Radius,
			HeldOutError: l.HeldOutError * p.Radius, BaselineError: l.BaselineError * p.Radius}
		for k, offset := range l.Offsets {
			r.Landing.Offsets = append(r.Landing.Offsets, Target{p.TargetNames[k], offset.X * p.Radius, offset.Y * p.Radius})
		}
	}
}
