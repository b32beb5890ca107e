package pointing

import (
	"maps"
	"regexp"
	"slices"
	"unicode/utf8"

	"handeye/internal/tomlfile"
	"handeye/model/belief"
	"handeye/model/quest"
	"handeye/protocol"
	"handeye/units"
)

const longest = units.Milliseconds(60_000)

var placeholder = regexp.MustCompile(`\{[A-Za-z_]+\}`)

func (s *Settings) check(f *tomlfile.File) {
	tomlfile.OneOf(f, "hand", s.Hand, "right", "left")
	s.checkLayout(f)
	s.checkTimeline(f)
	s.checkScoring(f)
	s.checkDesign(f)
	s.checkModel(f)
	s.checkTailoring(f)
	s.checkText(f)
	tomlfile.Between(f, "triggers.intermediate", s.Triggers.Intermediate, 0, 255)
	tomlfile.Between(f, "triggers.touch", s.Triggers.Touch, 0, 255)
	tomlfile.Between(f, "triggers.first_target", s.Triggers.FirstTarget, 0, 256-min(s.Layout.Targets, belief.MaxTargets))
}

func (s *Settings) checkLayout(f *tomlfile.File) {
	l := s.Layout
	tomlfile.Between(f, "layout.targets", l.Targets, 2, belief.MaxTargets)
	tomlfile.Between(f, "layout.radius_deg", l.Radius, 0.1, 70)
	tomlfile.Between(f, "layout.spacing_deg", l.Spacing, 0.1, 360/units.Degrees(min(max(l.Targets, 2), belief.MaxTargets)))
	tomlfile.Between(f, "layout.fixation_below_deg", l.FixationBelow, -70, 70)
	tomlfile.Between(f, "layout.dot_deg", l.Dot, 0.01, 20)
	tomlfile.Between(f, "layout.dot_luminance", l.DotLuminance, 0.001, 1)
}

func (s *Settings) checkTimeline(f *tomlfile.File) {
	t := s.Timeline
	tomlfile.Between(f, "timeline.intermediate_off_ms", t.IntermediateOff, 1, longest)
	inOrder(f, "timeline.intermediate_off_ms", t.IntermediateOff, "timeline.target_on_ms", t.TargetOn)
	inOrder(f, "timeline.target_on_ms", t.TargetOn, "timeline.target_off_ms", t.TargetOff)
	inOrder(f, "timeline.target_on_ms", t.TargetOn, "timeline.deadline_ms", t.Deadline)
	inOrder(f, "timeline.deadline_ms", t.Deadline, "timeline.give_up_ms", t.GiveUp)
	tomlfile.Between(f, "timeline.target_off_ms", t.TargetOff, 1, longest)
	tomlfile.Between(f, "timeline.give_up_ms", t.GiveUp, 1, longest)
	tomlfile.Between(f, "timeline.feedback_ms", t.Feedback, 1, longest)
}

// inOrder blames whichever of the two keys the file itself sets.
func inOrder(f *tomlfile.File, firstKey string, first units.Milliseconds, secondKey string, second units.Milliseconds) {
	switch {
	case first < second:
	case f.Has(secondKey):
		f.Require(false, secondKey, "is %v, which is not after %s (%v): raise it, or lower that", second, firstKey, first)
	default:
		f.Require(false, firstKey, "is %v, which is not before %s (%v): lower it, or raise that", first, secondKey, second)
	}
}

func (s *Settings) checkScoring(f *tomlfile.File) {
	tomlfile.Between(f, "scoring.hit_radius_deg", s.Scoring.HitRadius, 0.01, 45)
	tomlfile.Between(f, "scoring.cents_per_point", s.Scoring.CentsPerPoint, 0, 10_000)
	for _, outcome := range []Outcome{Hit, Miss, Late, None, Early} {
		points, _ := s.reward(outcome)
		tomlfile.Between(f, "scoring."+string(outcome)+"_points", points, -protocol.MaxPoints, protocol.MaxPoints)
	}
}

func (s *Settings) checkDesign(f *tomlfile.File) {
	d := s.Design
	for _, condition := range d.Conditions {
		tomlfile.OneOf(f, "design.conditions", condition, Sequential, Independent)
	}
	f.Require(len(d.Conditions) == 1 || len(d.Conditions) == 2 && d.Conditions[0] != d.Conditions[1], "design.conditions",
		"must name %q, %q or both, once each", Sequential, Independent)
	tomlfile.Between(f, "design.blocks", d.Blocks, 1, protocol.MaxBlocks)
	tomlfile.Between(f, "design.trials_per_block", d.TrialsPerBlock, 1, protocol.MaxTrials/2/min(max(d.Blocks, 1), protocol.MaxBlocks))
	tomlfile.Between(f, "design.practice_trials", d.PracticeTrials, 0, protocol.MaxPracticeTrials)
	tomlfile.Between(f, "design.rest_s", d.RestSeconds, 0, 3600)
	tomlfile.Between(f, "design.repeat_probability", d.Repeat, 0, 1)
	if len(d.Weights) != s.Layout.Targets {
		key := "design.weights"
		if !f.Has(key) {
			key = "layout.targets"
		}
		f.Require(false, key, "gives %d targets with %d weights: list one weight for each target in design.weights", s.Layout.Targets, len(d.Weights))
	} else if len(d.Weights) > 0 {
		f.Require(slices.Min(d.Weights) >= 0 && slices.Max(d.Weights) > 0 && slices.Max(d.Weights) <= 1e9, "design.weights",
			"must each be from 0 to 1e9, and not all 0")
	}
}

func (s *Settings) checkModel(f *tomlfile.File) {
	tomlfile.Between(f, "model.alpha", s.Model.Alpha, 1e-6, 1000)
	tomlfile.Between(f, "model.max_key_to_light_refreshes", s.Model.MaxKeyToLight, 1, 1000)
	if fixed := s.Model.Fixed; fixed != nil {
		for i, value := range []float64{fixed.Phi, fixed.LambdaSequential, fixed.LambdaIndependent} {
			key := "model.fixed." + []string{"phi", "lambda_sequential", "lambda_independent"}[i]
			f.Require(f.Has(key), key, "is missing: give all three fixed values")
			tomlfile.Between(f, key, value, 0, belief.UpperBound)
		}
	}
}

func (s *Settings) checkTailoring(f *tomlfile.File) {
	t := s.Tailoring
	if t.HitRate == 0 {
		return
	}
	tomlfile.Between(f, "tailoring.hit_rate", t.HitRate, quest.LowestRate, quest.HighestRate)
	tomlfile.Between(f, "tailoring.trials", t.Trials, 1, protocol.MaxPracticeTrials)
	inOrder(f, "timeline.intermediate_off_ms", s.Timeline.IntermediateOff, "tailoring.earliest_ms", t.Earliest)
	inOrder(f, "tailoring.earliest_ms", t.Earliest, "tailoring.latest_ms", t.Latest)
	inOrder(f, "tailoring.latest_ms", t.Latest, "timeline.deadline_ms", s.Timeline.Deadline)
}

func (s *Settings) checkText(f *tomlfile.File) {
	texts := s.Text.byKey()
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		f.Require(utf8.RuneCountInString(texts[key]) <= protocol.MaxTextLength, "text."+key, "is over %d characters: shorten it", protocol.MaxTextLength)
		for _, found := range placeholder.FindAllString(texts[key], 8) {
			f.Require(key != "paused", "text."+key, "is shown as it is written: take %s out", found)
			tomlfile.OneOf(f, "text."+key, found, "{key}", "{points}", "{total}", "{pay}", "{block}", "{blocks}")
		}
	}
}
