package pointing

import (
	"math"

	"handeye/display"
	"handeye/model/reach"
	"handeye/protocol"
	"handeye/units"
)

// judge fills in the row of the trial that has just ended, and updates the belief model. It reports whether the
// trial was sound enough to learn from.
func (t *Task) judge() (sound bool) {
	slot := t.slot()
	t.row = Trial{
		Participant: t.participant, Practice: slot.practice(), Condition: slot.condition, Block: slot.block,
		Trial: t.done + 1, TrialInBlock: slot.inBlock, Target: slot.target + 1, Hand: t.settings.Hand,
		Tailoring: slot.tailoring, Repeated: t.repeated, Belief: t.row.Belief,
		Times: t.times(), Landing: t.landing(), Measures: t.movement(),
	}
	row := &t.row
	row.Outcome = t.outcome()
	row.Hit = row.Outcome == Hit
	if !slot.practice() {
		row.Points, _ = t.settings.reward(row.Outcome)
	}
	row.TotalPoints = t.tally.points + row.Points

	answered := row.Outcome != Early && row.Outcome != None
	prompt := float64(row.RawLight.Duration()) <= t.settings.Model.MaxKeyToLight*float64(t.setup.Display.Period)
	sound = answered && prompt && t.timeline.OnTime() && !row.Uncertain && !row.Repeated
	t.score(answered, sound && !slot.practice())
	return sound
}

func (t *Task) times() Times {
	line, lag, ms := &t.timeline, t.setup.Latency, units.InMilliseconds
	unknown := protocol.Unknown[units.Milliseconds]()
	light := line.Cues[intermediateOn].Onset.Sub(t.key.Time)
	times := Times{
		Movement: unknown, Reaction: unknown, RawMovement: unknown, RawReaction: unknown,
		KeyToLight: ms(light + lag.Display + lag.Key), RawLight: ms(light), KeyClock: t.key.Time.Seconds(),
		OffIntended: ms(line.Intended(intermediateOff)), Off: ms(line.Achieved(intermediateOff)),
		OnIntended: ms(line.Intended(targetOn)), On: ms(line.Achieved(targetOn)),
		EndIntended: ms(line.Intended(targetOff)), End: ms(line.Achieved(targetOff)),
		Uncertain: t.key.Uncertain || t.garbled,
	}
	if t.setup.Display.Onsets == display.OnsetsFromSwaps {
		times.OK = protocol.Unknown[float64]()
	} else if line.OnTime() {
		times.OK = 1
	}
	if t.touched {
		reaction := t.touch.Time.Sub(line.Cues[targetOn].Onset)
		times.RawMovement, times.Movement = ms(t.touch.Time.Sub(t.key.Time)), ms(t.sinceKey(t.touch))
		times.RawReaction, times.Reaction = ms(reaction), ms(reaction-lag.Touch-lag.Display)
		times.Uncertain = times.Uncertain || t.touch.Uncertain
	}
	return times
}

// movement is measured between the true moments of the first dot and of the touch, as trackers' times are true ones.
func (t *Task) movement() reach.Measures {
	if !t.touched {
		return reach.Unknown()
	}
	lag := t.setup.Latency
	return t.reach.Measure(t.timeline.Cues[intermediateOn].Onset.Add(lag.Display), t.touch.Time.Add(-lag.Touch))
}

func (t *Task) landing() Landing {
	screen, target := t.setup.Screen, t.places.targets[t.slot().target]
	// With no touch, the unknown place makes every error unknown.
	touch := units.Point{X: protocol.Unknown[float64](), Y: protocol.Unknown[float64]()}
	if t.touched {
		touch = t.setup.Place(t.touch)
	}
	radius, direction := screen.Polar(target)
	touchRadius, touchDirection := screen.Polar(touch)
	turn := units.Degrees(math.Remainder(float64(touchDirection-direction), 360))
	return Landing{
		TargetX: target.X, TargetY: target.Y, TouchX: touch.X, TouchY: touch.Y,
		Error: screen.Angle(target, touch), ErrorCM: touch.Sub(target).Length(),
		ArcDeg: turn * units.Degrees(math.Sin(radius.Radians())), ArcCM: turn.Radians() * target.Length(),
		RadialDeg: touchRadius - radius, RadialCM: touch.Length() - target.Length(),
	}
}

func (t *Task) outcome() Outcome {
	switch {
	case !t.touched:
		return None
	case t.row.Reaction < 0:
		return Early
	case t.sinceKey(t.touch) > t.settings.Timeline.Deadline.Duration():
		return Late
	case t.row.Error <= t.settings.Scoring.HitRadius:
		return Hit
	}
	return Miss
}

func (t *Task) score(answered, counted bool) {
	row, target := &t.row, t.slot().target
	row.PHit, row.Surprise, row.InLikelihood = t.model.Predict(target), protocol.Unknown[float64](), counted
	row.TargetBits = math.Log2(1 / row.Belief[target])
	if row.Hit {
		row.Surprise = math.Log2(1 / row.PHit)
	} else if answered {
		row.Surprise = math.Log2(1 / max(1-row.PHit, math.SmallestNonzeroFloat32)) // a fixed phi of 0 predicts a certain hit
	}
	t.model.Update(target, row.Hit, counted)
	phi, lambda := t.model.Estimate()
	row.Phi, row.PhiLow, row.PhiHigh = phi.Mode, phi.Low, phi.High
	row.Lambda, row.LambdaLow, row.LambdaHigh = lambda.Mode, lambda.Low, lambda.High
}

// reward returns an outcome's points and its feedback.
func (s *Settings) reward(outcome Outcome) (points int, text string) {
	switch outcome {
	case Hit:
		return s.Scoring.Hit, s.Text.Hit
	case Miss:
		return s.Scoring.Miss, s.Text.Miss
	case Late:
		return s.Scoring.Late, s.Text.Late
	case Early:
		return s.Scoring.Early, s.Text.Early
	}
	return s.Scoring.None, s.Text.None
}
