package timed

import (
	"math"
	"slices"
	"strings"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/units"
)

// result is what came of the latest trial. What is not known is NaN.
type result struct {
	outcome *outcome
	points  int
	// The times are milliseconds, with the rig's latencies applied.
	reaction, movement float64
	touch              units.Point
	// moment is that of the response on the display's clock, or 0 if there was none.
	moment units.Time
	// judged means a hit or a failure, and counted that a staircase or the model learns from it.
	judged, counted bool
	// spoiled means that a scene missed its refresh, and untimed that the display could not tell.
	spoiled, untimed bool
}

func inMS(d time.Duration) float64 { return float64(units.InMilliseconds(d)) }

func (t *Task) judge() {
	s, r, unknown := t.study, &t.result, math.NaN()
	*r = result{reaction: unknown, movement: unknown, touch: units.Point{X: unknown, Y: unknown}, untimed: t.setup.Display.Onsets == display.OnsetsFromSwaps}
	r.spoiled = t.late && !r.untimed
	if t.answer.Kind != "" {
		r.moment = t.acted(t.answer).Add(-t.setup.Latency.Display)
		if t.opened() != 0 {
			r.reaction = inMS(t.reaction(t.answer))
		}
		if t.moved() {
			r.movement = inMS(t.acted(t.answer).Sub(t.acted(t.start)))
		}
	}
	if t.answer.Kind == input.TouchDown {
		r.touch = t.setup.Place(t.answer)
	}
	r.outcome = t.outcome()
	r.points = int(r.outcome.points.of(t.values))
	r.judged = r.outcome != s.outcomes.early && r.outcome != s.outcomes.none && r.outcome != s.outcomes.lookedAway
	r.counted = r.judged && !r.spoiled && !t.repeated && !t.uncertain() && t.slot.block > 0
	if t.climb != nil && r.counted {
		t.climb.learn(s.staircase().stairs, t.rung, r.outcome.hit)
	}
	if t.belief != nil {
		t.score()
	}
}

// moved reports whether a movement is known to have begun. With a hold, only the finger's leaving begins one.
func (t *Task) moved() bool { return t.start.Kind != "" && (t.lifted || !t.study.waitsFor(untilHold)) }

func (t *Task) uncertain() bool { return t.garbled || t.start.Uncertain || t.answer.Uncertain }

func (t *Task) outcome() *outcome {
	o, limits, r := &t.study.outcomes, &t.study.response, &t.result
	past := func(elapsed float64, limit number) bool { return limit != number{} && elapsed > limit.of(t.values) }
	unanswered, otherwise := t.ended == o.none && t.opened() != 0, o.miss
	switch {
	case unanswered:
		otherwise = o.none
	case t.ended != nil:
		return t.ended
	case !(r.reaction >= 0):
		return o.early
	case past(r.reaction, limits.deadline) || past(r.movement, limits.movementDeadline):
		return o.late
	}
	for _, candidate := range o.rules {
		if candidate.unanswered == unanswered && candidate.suits(t.values) && t.fits(&candidate.rule) {
			return candidate
		}
	}
	return otherwise
}

// fits reports whether the response is as a rule asks.
func (t *Task) fits(wanted *rule) bool {
	r := &t.result
	switch {
	case wanted.pressed != word{} && (t.answer.Kind != input.KeyDown || !strings.EqualFold(t.answer.Name, wanted.pressed.of(t.values))):
		return false
	case r.reaction < wanted.after.of(t.values), wanted.before != number{} && r.reaction > wanted.before.of(t.values):
		return false
	}
	return !slices.ContainsFunc(wanted.touched, func(st *stimulus) bool {
		item := t.itemAt(st, r.moment)
		return !covers(&item, r.touch, wanted.within, t.values, t.glass)
	})
}
