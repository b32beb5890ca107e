package pointing

import (
	"handeye/model/reach"
	"handeye/units"
)

// Outcome is how a trial ended.
type Outcome string

// The outcomes.
const (
	Hit   Outcome = "hit"
	Miss  Outcome = "miss"
	Late  Outcome = "late"
	None  Outcome = "none"
	Early Outcome = "early"
)

// Trial is one row of trials.csv.
type Trial struct {
	Participant  string  `column:"participant" doc:"The participant's code"`
	Practice     bool    `column:"practice" doc:"An unpaid practice or tailoring trial"`
	Condition    string  `column:"condition" doc:"sequential or independent; practice targets are independent"`
	Block        int     `column:"block" doc:"From 1 through the session; the practice is block 0"`
	Trial        int     `column:"trial" doc:"From 1 through the session, practice included"`
	TrialInBlock int     `column:"trial_in_block" doc:"From 1 in each block"`
	Target       int     `column:"target" doc:"From 1, from the left"`
	Outcome      Outcome `column:"outcome" doc:"hit, miss, late, none or early"`
	Hit          bool    `column:"hit" doc:"The outcome is hit"`
	Points       int     `column:"points" doc:"Won on this trial; 0 in practice"`
	TotalPoints  int     `column:"total_points" doc:"Won so far"`
	Times
	Landing
	Scores
	Belief    []float64 `column:"belief" decimals:"6" doc:"The model's belief in this target before the trial"`
	Hand      string    `column:"hand" doc:"The hand that pressed the key and pointed"`
	Tailoring bool      `column:"tailoring" doc:"The trial served to find the target onset"`
	Repeated  bool      `column:"repeated" doc:"The target had been shown already, in an attempt that was interrupted"`
	reach.Measures
}

// Times holds a trial's timing. The first three have the rig's known latencies applied.
type Times struct {
	Movement    units.Milliseconds `column:"movement_time_ms" decimals:"3" doc:"From the key to the touch"`
	Reaction    units.Milliseconds `column:"reaction_time_ms" decimals:"3" doc:"From the target's onset to the touch"`
	KeyToLight  units.Milliseconds `column:"key_to_light_ms" decimals:"3" doc:"From the key to the first dot"`
	OK          float64            `column:"timing_ok" decimals:"0" doc:"Each change came on its nearest refresh, counted from the first dot; empty on an unsynchronised display"`
	Uncertain   bool               `column:"input_uncertain" doc:"A device lost data, so the key or touch may have come before its stamp, or gone unseen"`
	OffIntended units.Milliseconds `column:"intermediate_off_intended_ms" decimals:"3" doc:"When the first dot was due to go, from its onset"`
	Off         units.Milliseconds `column:"intermediate_off_ms" decimals:"3" doc:"When it went"`
	OnIntended  units.Milliseconds `column:"target_on_intended_ms" decimals:"3" doc:"When the target was due, from the first dot's onset"`
	On          units.Milliseconds `column:"target_on_ms" decimals:"3" doc:"When it came"`
	EndIntended units.Milliseconds `column:"target_off_intended_ms" decimals:"3" doc:"When the target was due to go, from the first dot's onset"`
	End         units.Milliseconds `column:"target_off_ms" decimals:"3" doc:"When it went"`
	RawMovement units.Milliseconds `column:"movement_time_raw_ms" decimals:"3" doc:"movement_time_ms without the rig's latencies"`
	RawReaction units.Milliseconds `column:"reaction_time_raw_ms" decimals:"3" doc:"reaction_time_ms without the rig's latencies"`
	RawLight    units.Milliseconds `column:"key_to_light_raw_ms" decimals:"3" doc:"key_to_light_ms without the rig's latencies"`
	KeyClock    float64            `column:"key_clock_s" decimals:"6" doc:"The key's raw stamp on the sitting's clock, as in the journal"`
}

// Landing holds where the target was and where the finger came down.
type Landing struct {
	TargetX   float64       `column:"target_x_cm" decimals:"4" doc:"Right of the screen's centre"`
	TargetY   float64       `column:"target_y_cm" decimals:"4" doc:"Above the screen's centre"`
	TouchX    float64       `column:"touch_x_cm" decimals:"4" doc:"Right of the screen's centre"`
	TouchY    float64       `column:"touch_y_cm" decimals:"4" doc:"Above the screen's centre"`
	Error     units.Degrees `column:"error_deg" decimals:"4" doc:"The angle at the eye between the target and the touch"`
	ArcDeg    units.Degrees `column:"error_arc_deg" decimals:"4" doc:"Error along the arc; clockwise is positive"`
	RadialDeg units.Degrees `column:"error_radial_deg" decimals:"4" doc:"Error along the radius; outward is positive"`
	ErrorCM   float64       `column:"error_cm" decimals:"4" doc:"The distance on the glass between the target and the touch"`
	ArcCM     float64       `column:"error_arc_cm" decimals:"4" doc:"Error along the arc; clockwise is positive"`
	RadialCM  float64       `column:"error_radial_cm" decimals:"4" doc:"Error along the radius; outward is positive"`
}

// Scores holds what the belief model made of a trial.
type Scores struct {
	PHit         float64 `column:"p_hit" decimals:"12" doc:"The predicted probability of a hit, from earlier trials alone"`
	Surprise     float64 `column:"surprise_bits" decimals:"6" doc:"-log2 of the predicted probability of the hit or failure; empty for early and none"`
	TargetBits   float64 `column:"target_surprise_bits" decimals:"6" doc:"-log2 of the belief in the target that came"`
	InLikelihood bool    `column:"in_likelihood" doc:"The trial counts in estimates of phi and lambda"`
	Phi          float64 `column:"phi" decimals:"4" doc:"The estimate after this trial"`
	PhiLow       float64 `column:"phi_low" decimals:"4" doc:"Its 95% interval"`
	PhiHigh      float64 `column:"phi_high" decimals:"4" doc:"Its 95% interval"`
	Lambda       float64 `column:"lambda" decimals:"4" doc:"The estimate for this condition after this trial"`
	LambdaLow    float64 `column:"lambda_low" decimals:"4" doc:"Its 95% interval"`
	LambdaHigh   float64 `column:"lambda_high" decimals:"4" doc:"Its 95% interval"`
}
