package timed

import (
	"math"
	"slices"

	"handeye/model/belief"
	"handeye/units"
)

// beliefModel is the [model] table: it has the belief model score each trial by the target that came.
type beliefModel struct {
	target *variable
	names  []string
	alpha  float64
}

func (s *Study) readModel() {
	if len(s.Model) == 0 {
		return
	}
	c := s.section("model", s.Model)
	defer c.close()
	m := &beliefModel{alpha: c.fixed("alpha", belief.Alpha, span{low: 1e-6, high: 1000})}
	if !c.require("target", `"side", the variable that says which target came`) {
		return
	}
	if m.target = c.grouping("target", c.word("target", nil)); m.target == nil {
		return
	}
	if m.names, _ = m.target.distinct(); m.target.kind >= jittered || len(m.names) < 2 || len(m.names) > belief.MaxTargets {
		c.complain("target", "names %s: name a factor or a drawn variable with 2 to %d different values", m.target.name, belief.MaxTargets)
	}
	s.model = m
}

// layout takes the targets' places, in units of their mean distance from the centre, as an arc's are in its radius.
// Targets that share a place, such as colours, are spread evenly round a circle.
func (s *Study) layout() belief.Layout {
	m, trial := s.model, s.firstValues()
	places, radius := make([]units.Point, len(m.names)), 0.0
	_, ofLevel := m.target.distinct()
	for k := range places {
		m.target.leader.set(trial, slices.Index(ofLevel, k))
		places[k], _ = s.aim(trial).course(trial)
		if slices.Contains(places[:k], places[k]) {
			return belief.Arc(len(places), 360/units.Degrees(len(places)))
		}
		radius += places[k].Length() / float64(len(places))
	}
	for k, place := range places {
		places[k] = units.Point{X: place.X / radius, Y: place.Y / radius}
	}
	return belief.NewLayout(places)
}

// scores is what the belief model made of a trial.
type scores struct {
	pHit, surprise float64
	phi, lambda    belief.Estimate
}

func (t *Task) score() {
	m, r := t.study.model, &t.result
	target := slices.Index(m.names, t.values[m.target.index].text)
	t.scores.pHit, t.scores.surprise = t.belief.Predict(target), math.NaN()
	if r.outcome.hit {
		t.scores.surprise = -math.Log2(t.scores.pHit)
	} else if r.judged {
		t.scores.surprise = -math.Log2(1 - t.scores.pHit)
	}
	if t.opened() != 0 {
		t.belief.Update(target, r.outcome.hit, r.counted)
	}
	t.scores.phi, t.scores.lambda = t.belief.Estimate()
}
