package timed

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"handeye/display"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/units"
)

// outcome is one entry of [outcomes]: when it applies, and what follows from it.
type outcome struct {
	name, key string
	rule

	hit, hitStated, redo bool
	points               number
	say                  template
	color                color
	show                 []*stimulus
	sound                word
	lasts                quantity
}

// rule is what must all hold for an outcome to apply.
type rule struct {
	pressed       word
	touched       []*stimulus
	within        quantity
	after, before number
	when          []match
	unanswered    bool
}

// match asks that a variable have one of some values.
type match struct {
	variable *variable
	texts    []string
}

// outcomes has the file's rules in order, and the outcomes that handeye finds by itself.
type outcomes struct {
	rules, all                          []*outcome
	early, late, none, miss, lookedAway *outcome
}

func (s *Study) readOutcomes() {
	o := &s.outcomes
	builtIn := map[string]**outcome{"early": &o.early, "late": &o.late, "none": &o.none, "miss": &o.miss, "looked_away": &o.lookedAway}
	if !slices.ContainsFunc(slices.Collect(maps.Keys(s.Outcomes)), func(name string) bool { return builtIn[name] == nil }) {
		s.Outcomes["answered"] = map[string]any{}
	}
	for name := range builtIn {
		if s.Outcomes[name] == nil {
			s.Outcomes[name] = map[string]any{positionKey: int64(2 * maxEntries)}
		}
	}
	for _, c := range s.entries("outcomes", s.Outcomes, `touch = "target", points = 1`) {
		entry := &outcome{name: c.name, key: c.path}
		if slot := builtIn[c.name]; slot != nil {
			*slot = entry
			c.refuseRule()
		} else {
			entry.readRule(c)
			if i := slices.IndexFunc(o.rules, func(earlier *outcome) bool { return earlier.includes(&entry.rule) }); i >= 0 {
				c.complain("", "can never happen, since the first outcome that fits is taken and %s fits whenever it does: move it above %[1]s", o.rules[i].name)
			}
			o.rules = append(o.rules, entry)
		}
		entry.readEffects(c)
		o.all = append(o.all, entry)
		c.close()
	}
}

func (c *section) refuseRule() {
	for _, key := range []string{"key", "touch", "after_ms", "before_ms", "when", "no_response"} {
		if c.has(key) {
			c.complain(key, "makes a rule, but handeye itself decides when a trial is %s: take it out, or give this outcome another name", c.name)
		}
	}
}

func (r *rule) readRule(c *section) {
	response := &c.study.response
	if c.has("key") {
		r.pressed = c.wordFrom("key", c.get("key", nil), func(key string) string {
			switch {
			case slices.Contains(response.keys, strings.ToLower(key)):
				return ""
			case len(response.keys) == 0:
				return "list the keys that count in response.keys"
			}
			return "that is not among response.keys: " + tomlfile.Suggest(key, response.keys)
		})
	}
	r.touched, r.within = c.stimuli("touch"), c.length("within")
	for _, st := range r.touched {
		c.checkZone("touch", st, r.within)
		if st.home == nil {
			c.complain("touch", "names %s, which no phase shows: add it to one, with opacity = 0 if it should not be seen", st.name)
		}
	}
	r.after, r.before = c.number("after_ms", nil, span{low: 0, high: longestMS}), c.number("before_ms", nil, span{low: 1, high: longestMS})
	r.unanswered = c.has("no_response") && c.flag("no_response", false)
	switch {
	case c.has("touch") && !response.touch:
		c.complain("touch", "can never happen, since only keys are taken: add touch = true to [response]")
	case c.has("touch") && c.has("key"):
		c.complain("key", "cannot stand beside touch, since a trial has one response: make two outcomes")
	case r.within.given() && !c.has("touch"):
		c.complain("within_"+r.within.unit, `needs a stimulus to be near: add touch = "name"`)
	case r.unanswered && (c.has("touch") || c.has("key") || c.has("after_ms") || c.has("before_ms")):
		c.complain("no_response", "cannot stand beside a condition on the response: keep one")
	}
	r.readMatches(c)
	r.remarkOnTimes(c)
}

// remarkOnTimes points to a rule that no reaction time would meet.
func (r *rule) remarkOnTimes(c *section) {
	earliest, _ := r.after.extremes()
	_, latest := r.before.extremes()
	_, deadline := c.study.response.deadline.extremes()
	switch {
	case latest > 0 && latest < shortestLimitMS/5:
		c.study.remark(c.path+".before_ms", "is %v, sooner than anyone responds: give it in milliseconds", latest)
	case latest > 0 && earliest > latest:
		c.study.remark(c.path, "can never happen, since after_ms is above before_ms: exchange them")
	case deadline > 0 && earliest >= deadline:
		c.study.remark(c.path, "can never happen, since a response after response.deadline_ms is late: give its effects to the outcome late")
	}
}

func (r *rule) readMatches(c *section) {
	table, ok := c.get("when", nil).(map[string]any)
	if c.has("when") && !ok {
		c.complain("when", `must give variables their values, as in when = { kind = "go" }`)
	}
	inner := c.study.section(c.path+".when", table)
	for _, name := range slices.Sorted(maps.Keys(table)) {
		m := match{variable: c.grouping("when", name)}
		if m.variable == nil {
			continue
		}
		possible, _ := m.variable.distinct()
		for _, wanted := range inner.values(name) {
			if m.texts = append(m.texts, wanted.text); !slices.Contains(possible, wanted.text) {
				inner.complain(name, "is %.60q, which %s never is: %.200s", wanted.text, name, tomlfile.Suggest(wanted.text, possible))
			}
		}
		r.when = append(r.when, m)
	}
}

// includes reports whether r is sure to hold whenever other does.
func (r *rule) includes(other *rule) bool {
	wider := r.within.unit == other.within.unit && r.within.variable == other.within.variable && r.within.factor >= other.within.factor
	looser := func(mine, theirs number, sign float64) bool {
		return mine == number{} || theirs != number{} && mine.variable == theirs.variable && sign*mine.factor >= sign*theirs.factor
	}
	return r.unanswered == other.unanswered && (r.pressed == word{} || r.pressed == other.pressed) &&
		looser(r.after, other.after, -1) && looser(r.before, other.before, 1) &&
		!slices.ContainsFunc(r.touched, func(st *stimulus) bool { return !wider || !slices.Contains(other.touched, st) }) &&
		!slices.ContainsFunc(r.when, func(mine match) bool {
			return !slices.ContainsFunc(other.when, func(m match) bool { return m.variable == mine.variable && slices.Equal(m.texts, mine.texts) })
		})
}

func (r *rule) suits(trial values) bool {
	return !slices.ContainsFunc(r.when, func(m match) bool { return !slices.Contains(m.texts, trial[m.variable.index].text) })
}

func (o *outcome) readEffects(c *section) {
	o.hitStated = c.has("hit")
	o.hit, o.redo = c.flag("hit", o.name == "hit" || o.name == "correct"), c.flag("redo", false)
	o.points = c.number("points", 0, span{-protocol.MaxPoints, protocol.MaxPoints, true})
	o.say = c.template("say", nil)
	usualColor := "red"
	if o.hit {
		usualColor = "green"
	}
	o.color, o.show = c.color("color", usualColor), c.stimuli("show")
	c.checkFeedback(o.show)
	if o.lasts = c.duration("for"); !o.lasts.given() {
		o.lasts = c.study.response.feedback
	}
	switch s := c.study; {
	case c.has("sound") && c.has("tone_hz"):
		c.complain("tone_hz", "cannot stand beside sound: keep one")
	case c.has("sound"):
		o.sound = c.file("sound", s.measureSound, s.decodeSound)
	case c.has("tone_hz"):
		pitch, length := c.fixed("tone_hz", nil, span{low: 20, high: 20_000}), c.fixed("tone_ms", 100, span{low: 10, high: 5000})
		o.sound.constant = fmt.Sprintf("%v Hz for %v ms", pitch, length)
		s.media.Clips[display.Sound(o.sound.constant)] = display.Tone(units.Hertz(pitch), units.Milliseconds(length).Duration())
	}
}

// checkFeedback refuses what feedback, which is one still scene, would ignore.
func (c *section) checkFeedback(shown []*stimulus) {
	var marked *stimulus
	for _, st := range shown {
		if st.used = true; st.home != nil {
			continue
		}
		if st.timed() || st.moves() {
			c.complain("show", "names %s, whose times or motion would be ignored, since feedback is one still scene: take them out, and give this outcome for_ms", st.name)
		}
		if st.trigger != (number{}) {
			if marked != nil {
				c.complain("show", "names %s and %s, whose triggers would leave on the same frame: keep one of the two", marked.name, st.name)
			}
			marked = st
		}
	}
}

// aim returns the stimulus from which a touch's error is measured: that of the first success which a trial allows or,
// if it allows none or is nil, of the first success at all.
func (s *Study) aim(trial values) *stimulus {
	for _, o := range s.outcomes.rules {
		if o.hit && len(o.touched) > 0 && (trial == nil || s.Edition < 2 || o.suits(trial)) {
			return o.touched[0]
		}
	}
	if trial != nil {
		return s.aim(nil)
	}
	return s.response.to
}

// aimName is for the meanings of columns.
func (s *Study) aimName() string {
	first := s.aim(nil)
	varies := slices.ContainsFunc(s.outcomes.rules, func(o *outcome) bool { return o.hit && len(o.touched) > 0 && o.touched[0] != first }) &&
		slices.ContainsFunc(s.outcomes.rules, func(o *outcome) bool { return o.hit && len(o.when) > 0 })
	if varies && s.Edition >= 2 {
		return "the trial's target"
	}
	return first.name
}
