package timed

import (
	"slices"

	"handeye/input"
)

// shortestLimitMS refuses a limit that was meant in seconds, which would fail every trial.
const shortestLimitMS = 50

// response is the [response] table.
type response struct {
	// to is the stimulus whose onset opens the window, in the phase opens.
	to    *stimulus
	opens *phase
	keys  []string
	touch bool
	// The deadlines are 0 if there are none.
	deadline, movementDeadline, giveUp number
	playOut                            bool
	trigger                            byte
	feedback                           quantity
	centsPerPoint                      float64
}

// comesFrom reports whether a device can give the response.
func (r *response) comesFrom(source string) bool {
	return source == input.Window || r.touch && source == input.Touch || len(r.keys) > 0 && (source == input.Keyboard || source == input.Buttons)
}

func (s *Study) readResponse() {
	c, r := s.section("response", s.Response), &s.response
	defer c.close()
	if c.require("to", `"target", the stimulus from whose onset the reaction time counts`) {
		r.to = c.stimulus("to")
	}
	if phases := s.afterWaits(); r.to != nil && len(phases) > 0 {
		if i := slices.IndexFunc(phases, func(p *phase) bool { return slices.Contains(p.show, r.to) }); i >= 0 {
			r.opens = phases[i]
		} else {
			c.complain("to", "names %s, which is not shown after the last phase that waits: add it to the show of %s", r.to.name, phases[0].name)
		}
	}
	r.keys = c.names("keys")
	for _, key := range r.keys {
		if remedy := judgeKey(key); remedy != "" {
			c.complain("keys", "has %.60q: %s", key, remedy)
		}
	}
	if r.touch = c.flag("touch", !c.has("keys")); !r.touch && len(c.list("keys")) == 0 {
		c.complain("", `takes neither keys nor touches: add keys = ["left", "right"], or touch = true`)
	}
	r.readLimits(c)
	r.playOut, r.trigger = c.flag("play_out", false), byte(c.count("trigger", nil, 0, 255))
	if !c.has("feedback_frames") {
		c.get("feedback_ms", 500)
	}
	r.feedback = c.duration("feedback")
	r.centsPerPoint = c.fixed("cents_per_point", 0, span{low: 0, high: 10_000})
}

func (r *response) readLimits(c *section) {
	s, within := c.study, span{low: shortestLimitMS, high: longestMS}
	r.deadline, r.movementDeadline = c.number("deadline_ms", nil, within), c.number("movement_deadline_ms", nil, within)
	r.giveUp = c.number("give_up_ms", 5000, within)
	if c.has("movement_deadline_ms") && !s.hasStart() {
		c.complain("movement_deadline_ms", "counts from a key, a touch or the end of a hold, and no phase waits for one: add such a phase, or use deadline_ms")
	}
	variables := []*variable{r.deadline.variable, r.giveUp.variable}
	s.eachCase(variables, func(trial values) bool {
		deadline, giveUp := r.deadline.of(trial), r.giveUp.of(trial)
		if deadline > giveUp {
			c.complain("deadline_ms", "is %v%s, but the trial is given up at %v: raise response.give_up_ms", deadline, describe(trial, variables), giveUp)
		}
		return deadline <= giveUp
	})
}
