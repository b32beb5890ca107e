package timed

import (
	"regexp"
	"slices"
	"strings"

	"handeye/internal/tomlfile"
)

// What a phase can wait for.
const (
	untilKey      = "key"
	untilTouch    = "touch"
	untilHold     = "hold"
	untilGaze     = "gaze"
	untilResponse = "response"
)

// phase is one entry of [phases]. It either lasts a time or waits.
type phase struct {
	name, key string
	index     int
	show      []*stimulus
	lasts     quantity

	until string
	// awaited is the key, or empty for the rig's start key.
	awaited word
	// on is where a touch, a hold or the gaze must be.
	on     *stimulus
	within quantity
	steady number
	// keep has the gaze stay there until the response.
	keep bool
}

// waits reports whether the participant ends it, and so sets the time of those that follow.
func (p *phase) waits() bool { return p.until != "" && p.until != untilResponse }

func (s *Study) readPhases() {
	for i, c := range s.entries("phases", s.Phases, `show = "dot", for_ms = 500`) {
		p := &phase{name: c.name, key: c.path, index: i, show: c.stimuli("show")}
		s.phases = append(s.phases, p)
		if p.until = c.word("until", nil, untilKey, untilTouch, untilHold, untilGaze, untilResponse); c.has("until") {
			p.readWait(c)
		} else if p.lasts = c.duration("for"); !p.lasts.given() && c.table["for"] == nil {
			c.complain("", `never ends: add for_ms or for_frames, or until = "key", "touch", "hold", "gaze" or "response"`)
		}
		for _, st := range p.show {
			p.adopt(c, st)
		}
		if p.until != "" || !c.has("until") {
			c.close()
		}
	}
	if first := slices.IndexFunc(s.phases, func(p *phase) bool { return p.until == untilResponse }); first < 0 {
		s.complain("phases", `has no phase that takes the response: end the table with one such as answer = { until = "response" }`)
	} else if first < len(s.phases)-1 {
		s.complain(s.phases[first+1].key, "comes after the response, which ends a trial: move it above %s, or show it as an outcome's feedback", s.phases[first].name)
	}
}

// stimuli reads a list of names.
func (c *section) stimuli(key string) (found []*stimulus) {
	for _, name := range c.names(key) {
		if st, ok := named(c, key, name, "stimuli", c.study.stimuli); ok && !slices.Contains(found, st) {
			found = append(found, st)
		}
	}
	return found
}

// stimulus reads one name. It is nil if there is none.
func (c *section) stimulus(key string) *stimulus {
	found := c.stimuli(key)
	if len(found) > 1 {
		c.complain(key, "names %d stimuli: name one", len(found))
	}
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

func (p *phase) adopt(c *section, st *stimulus) {
	switch {
	case st.atTouch:
		c.complain("show", "names %s, which is placed by the touch and so can only be feedback: name it in an outcome's show", st.name)
	case st.home != nil && (st.timed() || st.moves()):
		c.complain("show", "names %s, whose times count from the start of %s: show a stimulus that is timed or moves in one phase only", st.name, st.home.name)
	case st.travels && p.until != "" && !st.lasts.given() && !st.off.given():
		c.study.complain(st.key, "would move on without end, since %s waits: add for_ms", p.name)
	}
	if st.used = true; st.home == nil {
		st.home = p
	}
}

func (p *phase) readWait(c *section) {
	switch p.until {
	case untilKey:
		if c.has("key") {
			p.awaited = c.wordFrom("key", c.get("key", nil), judgeKey)
		}
		return
	case untilHold, untilGaze:
		c.require("on", `"home"`)
		p.steady = c.number("steady_ms", 500, span{low: 0, high: longestMS})
	case untilTouch:
	case untilResponse:
		if lasts := c.duration("for"); lasts.given() {
			c.complain("for_"+lasts.unit, "cannot stand beside until: limit the wait with response.give_up_ms, or give the stimulus for_%s", lasts.unit)
		}
		return
	default:
		return
	}
	if p.on, p.within = c.stimulus("on"), c.length("within"); p.on != nil && (!slices.Contains(p.show, p.on) || p.on.travels) {
		c.complain("on", "names %s, which must stand still and be in this phase's show", p.on.name)
	}
	c.checkZone("on", p.on, p.within)
	if p.until == untilGaze {
		if !p.within.given() {
			c.complain("", "lacks within_deg, how near the gaze must be: add it, as in within_deg = 2")
		}
		p.keep = c.flag("keep", false)
	}
}

func (c *section) checkZone(key string, st *stimulus, within quantity) {
	if st != nil && st.shape == "text" && !within.given() {
		c.complain(key, "names the text %s, which has no outline: add within_deg, or name a rectangle behind it", st.name)
	}
}

var keyName = regexp.MustCompile(`^([a-z0-9]|button[1-9]\d?)$`)

func judgeKey(name string) (remedy string) {
	words := []string{"space", "enter", "left", "right", "up", "down"}
	if name = strings.ToLower(name); keyName.MatchString(name) || slices.Contains(words, name) {
		return ""
	}
	return tomlfile.Suggest(name, words) + " (a letter, a digit and button1 to button99 are keys too; escape pauses)"
}

// lead returns how many phases at the start wait. A session can be paused in those at no cost.
func (s *Study) lead() int {
	return slices.IndexFunc(s.phases, func(p *phase) bool { return !p.waits() })
}

// lastWait returns the phase after which responses are taken, or nil if they are from the start.
func (s *Study) lastWait() *phase {
	for _, p := range slices.Backward(s.phases) {
		if p.waits() {
			return p
		}
	}
	return nil
}

// afterWaits returns the phases during which responses are taken.
func (s *Study) afterWaits() []*phase {
	if last := s.lastWait(); last != nil {
		return s.phases[last.index+1:]
	}
	return s.phases
}

func (s *Study) waitsFor(until string) bool {
	return slices.ContainsFunc(s.phases, func(p *phase) bool { return p.until == until })
}

// hasStart reports whether a movement time has something to count from.
func (s *Study) hasStart() bool {
	return s.waitsFor(untilKey) || s.waitsFor(untilTouch) || s.waitsFor(untilHold)
}
