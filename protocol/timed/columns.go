package timed

import (
	"math"
	"slices"
	"strings"
	"time"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// column is one of trials.csv, with the way to fill it in as a trial ends.
type column struct {
	protocol.Column
	// key is the part of the file that gave it its name, if any did.
	key  string
	cell func(t *Task) any
}

func (s *Study) add(key, name string, decimals int, meaning string, cell func(t *Task) any) {
	s.columns = append(s.columns, column{protocol.Column{Name: name, Decimals: decimals, Meaning: meaning}, key, cell})
}

func (t *Task) row() protocol.Row {
	row := make(protocol.Row, len(t.study.columns))
	for i, c := range t.study.columns {
		switch cell := c.cell(t).(type) {
		case int:
			row[i] = int64(cell)
		case float64:
			if !math.IsNaN(cell) {
				row[i] = cell
			}
		default:
			row[i] = cell
		}
	}
	return row
}

func (s *Study) listColumns() {
	s.add("", "participant", 0, "The participant's code", func(t *Task) any { return t.participant })
	s.add("", "practice", 0, "An unpaid practice trial", func(t *Task) any { return t.slot.block == 0 })
	s.add("", "block", 0, "From 1 through the session; the practice is block 0", func(t *Task) any { return t.slot.block })
	s.add("", "trial", 0, "From 1 through the session, practice included", func(t *Task) any { return t.done + 1 })
	s.add("", "trial_in_block", 0, "From 1 in each block", func(t *Task) any { return t.inBlock + 1 })
	for _, v := range s.variables {
		s.addVariableColumn(v)
	}
	s.add("", "outcome", 0, "The name of the outcome", func(t *Task) any { return t.result.outcome.name })
	s.add("", "hit", 0, "The outcome is a success", func(t *Task) any { return t.result.outcome.hit })
	s.add("", "points", 0, "Won on this trial; 0 in practice", func(t *Task) any { return t.result.points * min(t.slot.block, 1) })
	s.add("", "total_points", 0, "Won so far", func(t *Task) any { return t.tally.points })
	s.listResponseColumns()
	s.listTimingColumns()
	s.listModelColumns()
	s.add("", "attempt", 0, "1, or more for a trial that was redone at the end of its block", func(t *Task) any { return t.slot.attempt + 1 })
	s.add("", "repeated", 0, "The stimulus had been shown already, in an attempt that was interrupted", func(t *Task) any { return t.repeated })
	if s.Hand != "" {
		s.add("", "hand", 0, "The participant's hand", func(*Task) any { return s.Hand })
	}

	owners := map[string]string{"simulated": "", "sitting": "", "overrides": ""} // every session's tables end in these
	for _, c := range s.columns {
		if owner, taken := owners[c.Name]; taken {
			s.complain(max(c.key, owner), "would give trials.csv a second column called %s: choose another name", c.Name)
		}
		owners[c.Name] = c.key
	}
}

func (s *Study) addVariableColumn(v *variable) {
	decimals, numeric := 0, true
	for _, possible := range v.possible() {
		_, fraction, _ := strings.Cut(possible.text, ".")
		decimals = max(decimals, len(fraction))
		numeric = numeric && possible.numeric && possible.text == numberValue(possible.number).text
	}
	if v.values == nil {
		decimals = 6
	}
	s.add(v.key, v.name, min(decimals, 12), "A variable of the protocol", func(t *Task) any {
		if numeric {
			return t.values[v.index].number
		}
		return t.values[v.index].text
	})
}

// known returns a time in milliseconds if it is known.
func known(is bool, d time.Duration) any {
	if !is {
		return nil
	}
	return inMS(d)
}

func (s *Study) listResponseColumns() {
	if len(s.response.keys) > 0 {
		s.add("", "response_key", 0, "The key that was pressed", func(t *Task) any {
			if t.answer.Kind != input.KeyDown {
				return nil
			}
			return t.answer.Name
		})
	}
	s.add("", "reaction_time_ms", 3, "From the onset of "+s.response.to.name+" to the response", func(t *Task) any { return t.result.reaction })
	s.add("", "reaction_time_raw_ms", 3, "reaction_time_ms without the rig's latencies", func(t *Task) any {
		return known(!math.IsNaN(t.result.reaction), t.answer.Time.Sub(t.opened()))
	})
	if s.hasStart() {
		s.add("", "movement_time_ms", 3, "From the key or touch that ended a wait, or from leaving a hold, to the response", func(t *Task) any { return t.result.movement })
		s.add("", "movement_time_raw_ms", 3, "movement_time_ms without the rig's latencies", func(t *Task) any {
			return known(!math.IsNaN(t.result.movement), t.answer.Time.Sub(t.start.Time))
		})
	}
	if s.waitsFor(untilHold) {
		s.add("", "release_time_ms", 3, "From the onset of "+s.response.to.name+" to leaving the hold", func(t *Task) any {
			return known(t.lifted && t.opened() != 0, t.reaction(t.start))
		})
	}
	s.add("", "input_uncertain", 0, "A device lost data, so the key or touch may have come before its stamp, or gone unseen", func(t *Task) any { return t.uncertain() })
	if !s.response.touch {
		return
	}
	aim := s.aimName()
	target := func(t *Task) units.Point { return t.itemAt(s.aim(t.values), t.result.moment).At }
	s.add("", "touch_x_cm", 4, "Right of the screen's centre", func(t *Task) any { return t.result.touch.X })
	s.add("", "touch_y_cm", 4, "Above the screen's centre", func(t *Task) any { return t.result.touch.Y })
	s.add("", "aim_x_cm", 4, "Where "+aim+" was at the response, or at its onset if there was none", func(t *Task) any { return target(t).X })
	s.add("", "aim_y_cm", 4, "The same, above the screen's centre", func(t *Task) any { return target(t).Y })
	s.add("", "error_cm", 4, "The distance on the glass between "+aim+" and the touch", func(t *Task) any { return t.result.touch.Sub(target(t)).Length() })
	s.add("", "error_deg", 4, "The angle at the eye between them", func(t *Task) any { return float64(t.glass.Angle(target(t), t.result.touch)) })
}

func (s *Study) listTimingColumns() {
	s.add("", "timing_ok", 0, "Each change came on its refresh, and motion missed none; empty on an unsynchronised display", func(t *Task) any {
		if t.result.untimed {
			return nil
		}
		return !t.late
	})
	if s.animated() {
		s.add("", "missed_frames", 0, "Refreshes that went unfilled while something moved", func(t *Task) any { return t.missed })
	}
	s.add("", "onset_clock_s", 6, "The first scene's raw onset on the sitting's clock, as in the journal", func(t *Task) any { return t.script.cues[0].Onset.Seconds() })
	if last := s.lastWait(); last != nil && last.until == untilKey && !s.waitsFor(untilHold) {
		s.add("", "key_to_light_ms", 3, "From the key that ended "+last.name+" to the next scene", func(t *Task) any {
			onset := t.script.cues[t.script.firstCue[last.index+1]].Onset
			return known(onset != 0, onset.Sub(t.acted(t.start))+t.setup.Latency.Display)
		})
	}
	for _, p := range s.phases {
		if p.lasts.given() {
			s.add(p.key, p.name+"_intended_ms", 3, "How long this phase was to last, in whole frames", func(t *Task) any { return t.inFrames(t.script.length(p)) })
		}
		if p.until != untilResponse {
			s.add(p.key, p.name+"_lasted_ms", 3, "How long it lasted", func(t *Task) any { return t.sincePhase(p, t.script.firstCue[p.index+1]) })
		}
		for _, st := range p.show {
			s.addChange(st, "on", st.on.given(), func(t *timing) int { return t.stimuli[st.index].on })
			s.addChange(st, "hide", st.hideAt.given(), func(t *timing) int { return t.hidden[st.index].on })
			s.addChange(st, "return", st.hideFor.given(), func(t *timing) int { return t.hidden[st.index].off })
			s.addChange(st, "off", st.lasts.given() || st.off.given(), func(t *timing) int { return t.stimuli[st.index].off })
		}
	}
}

func (s *Study) addChange(st *stimulus, change string, given bool, frame func(*timing) int) {
	if !given {
		return
	}
	name := st.name + "_" + change
	s.add(st.key, name+"_intended_ms", 3, "When this change was due, from the onset of "+st.home.name, func(t *Task) any { return t.inFrames(frame(&t.script.timing)) })
	s.add(st.key, name+"_ms", 3, "When it came; empty if the trial ended first", func(t *Task) any {
		return t.sincePhase(st.home, t.script.cueAt(st.home, frame(&t.script.timing)))
	})
}

func (t *Task) inFrames(count int) float64 {
	return inMS(time.Duration(count) * t.setup.Display.Period)
}

func (t *Task) sincePhase(p *phase, cue int) any {
	cues := t.script.cues
	return known(cues[cue].Onset != 0, cues[cue].Onset.Sub(cues[t.script.firstCue[p.index]].Onset))
}

func (s *Study) listModelColumns() {
	v := s.staircase()
	if v != nil || s.model != nil {
		s.add("", "counted", 0, "The staircase or model learned from this trial", func(t *Task) any { return t.result.counted })
	}
	if v != nil {
		s.add(v.key, v.name+"_threshold", 6, "The estimate of this trial's staircase after it", func(t *Task) any {
			if t.climb == nil {
				return nil
			}
			return t.climb.estimate
		})
	}
	if s.model != nil {
		s.add("", "p_hit", 12, "The predicted probability of a hit, from earlier trials alone", func(t *Task) any { return t.scores.pHit })
		s.add("", "surprise_bits", 6, "-log2 of the predicted probability of the hit or failure", func(t *Task) any { return t.scores.surprise })
		s.add("", "phi", 4, "The estimate after this trial", func(t *Task) any { return t.scores.phi.Mode })
		s.add("", "lambda", 4, "The estimate after this trial, for this block's value of design.block_by", func(t *Task) any { return t.scores.lambda.Mode })
	}
}

func (s *Study) animated() bool { return slices.ContainsFunc(s.stimuli, (*stimulus).moves) }
