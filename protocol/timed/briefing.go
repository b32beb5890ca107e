package timed

import (
	"cmp"
	"math"
	"time"

	"handeye/input"
	"handeye/units"
)

// Briefing serves a simulated participant, who asks for it on seeing the scene that appeared at onset.
func (t *Task) Briefing(onset units.Time) input.Briefing {
	b := input.Briefing{Screen: t.setup.Screen, Trial: t.done}
	switch p := t.waiting; {
	case t.state == running && t.opened() == onset:
		t.briefResponse(&b)
	case t.since != onset:
	case t.state == reading || t.state == closing:
		b.Act, b.Key = untilKey, t.setup.StartKey
	case (t.state == offered || t.state == running) && p != nil:
		b.Act, b.Key, b.Steady = p.until, cmp.Or(p.awaited.of(t.values), t.setup.StartKey), ms(p.steady, t.values)
		t.briefPlace(&b, p.on, p.within, onset)
	}
	return b
}

func (t *Task) briefPlace(b *input.Briefing, st *stimulus, within quantity, onset units.Time) {
	b.Where = func(time.Duration) units.Point { return units.Point{} }
	if st != nil {
		b.Where = func(elapsed time.Duration) units.Point { return t.itemAt(st, onset.Add(elapsed)).At }
		item := t.itemAt(st, onset)
		if b.Radius = cmp.Or(within.cm(t.values, t.glass), item.Size/2); isBox(&item) && !within.given() {
			b.Radius = min(item.Size, item.Stroke) / 2
		}
	}
}

func (t *Task) briefResponse(b *input.Briefing) {
	s, r := t.study, &t.study.response
	var wanted rule
	for _, o := range s.outcomes.rules {
		if !o.suits(t.values) {
			continue
		}
		if o.hit {
			wanted = o.rule
			break
		}
		b.Earliest = max(b.Earliest, ms(o.before, t.values)) // a rule against haste
	}
	b.Act, b.Keys, b.Key, b.Withhold = untilResponse, r.keys, wanted.pressed.of(t.values), wanted.unanswered
	aim := s.aim(t.values)
	if len(wanted.touched) > 0 {
		aim = wanted.touched[0]
	} else if b.Key == "" && len(r.keys) > 0 {
		b.Key = r.keys[0]
	}
	t.briefPlace(b, aim, wanted.within, t.opened())

	b.Earliest, b.Latest = max(b.Earliest, ms(wanted.after, t.values)), ms(r.giveUp, t.values)
	b.Movement = cmp.Or(ms(r.movementDeadline, t.values), b.Latest)
	limits := []time.Duration{ms(r.deadline, t.values), ms(wanted.before, t.values)}
	if t.moved() && r.movementDeadline != (number{}) {
		limits = append(limits, t.start.Time.Add(b.Movement).Sub(t.opened()))
	}
	if there := t.script.stimuli[aim.index]; aim.travels && there.off != forever {
		limits = append(limits, time.Duration(there.off-there.on)*t.setup.Display.Period)
	}
	for _, limit := range limits {
		if limit > 0 {
			b.Latest = min(b.Latest, limit)
		}
	}
	if v := s.staircase(); v != nil {
		t.briefLevel(b, v)
	}
}

func (t *Task) briefLevel(b *input.Briefing, v *variable) {
	st := v.stairs
	b.Level, b.Easy, b.Hard, b.Logarithmic = t.values[v.index].number, st.easy, v.values[len(v.values)-1].number, st.logarithmic
	if b.Chance, b.Rate = st.chance, st.rate; st.quest {
		return
	}
	if len(b.Keys) > 1 {
		b.Chance = 1 / float64(len(b.Keys))
	}
	// An up-down staircase with up = 1 settles where down hits in a row have an even chance.
	b.Rate = max(math.Pow(0.5, 1/float64(st.down)), b.Chance+0.05)
}
