package timed

import (
	"slices"

	"handeye/display"
)

const (
	line  = "line"
	gabor = "gabor"
	// theTouch is what relative_to names for the place where the response landed.
	theTouch = "touch"
)

// stimulus is one entry of [stimuli].
type stimulus struct {
	name, key string
	index     int
	shape     string
	// size is a width, a diameter or an em. second is a height or a line's width.
	size, second quantity
	orientation  number
	color        color
	opacity      number
	text         template
	file         word

	cycles                      quantity
	sigma                       quantity
	phase, contrast, driftHertz number

	path
	on, lasts, off, hideAt, hideFor quantity

	trigger number
	patch   bool
	// home is the first phase that shows it, or nil if only feedback does.
	home *phase
	used bool
}

// path is where a stimulus is, and how it moves. All of it is in one unit.
type path struct {
	unit         string
	at, velocity [2]number
	around       number
	gravity      number
	travels      bool
	base         *stimulus
	atTouch      bool
}

func (st *stimulus) label() string { return st.name }

func (st *stimulus) isWave() bool { return st.shape == gabor || st.shape == string(display.Grating) }

func (st *stimulus) moves() bool { return st.travels || st.driftHertz != number{} }

// timed reports whether it has times of its own within its phase.
func (st *stimulus) timed() bool {
	return slices.ContainsFunc(st.times(), quantity.given)
}

func (st *stimulus) times() []quantity {
	return []quantity{st.on, st.lasts, st.off, st.hideAt, st.hideFor}
}

func (s *Study) readStimuli() {
	entries := s.entries("stimuli", s.Stimuli, `shape = "disc", size_deg = 1`)
	for i, c := range entries {
		s.stimuli = append(s.stimuli, &stimulus{name: c.name, key: c.path, index: i})
	}
	for i, c := range entries {
		st := s.stimuli[i]
		if c.require("shape", `"disc"`) {
			st.shape = c.word("shape", nil, "disc", "ring", "cross", "rectangle", line, "text", "image", "grating", gabor)
		}
		st.readLook(c)
		st.readPath(c)
		st.readTimes(c)
		if st.shape != "" { // or else every key of the shape that was meant would be refused
			c.close()
		}
	}
	for _, st := range s.stimuli {
		if b := st.base; b != nil && (b.base != nil || b.atTouch || b.travels) {
			s.complain(st.key+".relative_to", "names %s, which moves or is itself relative: name a stimulus with a place of its own", b.name)
		}
	}
}

func (st *stimulus) readLook(c *section) {
	switch st.shape {
	case "disc":
		st.size = c.requiredLength("size")
	case "ring", "cross":
		st.size, st.second = c.requiredLength("size"), c.length("stroke")
	case "rectangle":
		st.size, st.second = c.requiredLength("width"), c.requiredLength("height")
	case line:
		st.size, st.second = c.requiredLength("length"), c.length("stroke")
	case "text":
		c.require("text", `"{word}"`)
		st.text, st.size = c.template("text", nil), c.length("size")
		c.remarkOnEmptyCells(st.text)
	case "image":
		st.readImage(c)
	case "grating":
		st.size = c.requiredLength("size")
		st.readWave(c)
	case gabor:
		st.sigma, st.size = c.requiredLength("sigma"), c.length("size")
		st.readWave(c)
	}
	if !slices.Contains([]string{"disc", "ring", "text"}, st.shape) {
		st.orientation = c.number("orientation_deg", nil, span{low: -3600, high: 3600})
	}
	if st.color = c.study.background; !st.isWave() && st.shape != "image" {
		if light, _ := parseColor(st.color.name.constant); !c.has("color") && slices.Min(light[:3]) == 1 {
			c.study.remark(c.path, "is white on a white background: give it a color")
		}
		st.color = c.color("color", "white")
	}
	st.opacity = c.number("opacity", 1, span{low: 0, high: 1})
}

func (st *stimulus) readWave(c *section) {
	if unit := c.unit("cycles_per", degrees, centimetres, pixels); unit != "" {
		key := "cycles_per_" + unit
		st.cycles = quantity{c.number(key, nil, span{low: 0.001, high: 1000}), unit, c.path + "." + key}
	} else {
		c.complain("", "lacks its spatial frequency: add cycles_per_deg, cycles_per_cm or cycles_per_px")
	}
	st.contrast = c.number("contrast", 1, span{low: 0, high: 1})
	st.phase = c.number("phase_deg", 0, span{low: -3600, high: 3600})
	st.driftHertz = c.number("drift_hz", nil, span{low: -250, high: 250})
}

func (st *stimulus) readImage(c *section) {
	if st.second = c.length("height"); st.second.given() {
		st.size = c.length("width")
	} else {
		st.size = c.requiredLength("width")
	}
	if c.require("file", `"face.png"`) {
		st.file = c.file("file", c.study.measureImage, c.study.decodeImage)
	}
}

func (st *stimulus) readPath(c *section) {
	for _, part := range []struct {
		stem, per string
		read      func(key string, limit float64)
	}{
		{"at", "", func(key string, limit float64) { st.at = c.pair(key, limit) }},
		{"velocity", "_s", func(key string, limit float64) { st.velocity, st.travels = c.pair(key, 100*limit), true }},
		{"gravity", "_s2", func(key string, limit float64) {
			st.gravity, st.travels = c.number(key, nil, span{low: -1000 * limit, high: 1000 * limit}), true
		}},
	} {
		for _, unit := range []string{degrees, centimetres, pixels} {
			key := part.stem + "_" + unit + part.per
			if !c.has(key) {
				continue
			}
			if st.unit != "" && st.unit != unit {
				c.complain(key, "is in %s, but the place is in %s: give the place and its motion in one unit", unit, st.unit)
			}
			st.unit = unit
			part.read(key, reach(unit))
		}
	}
	st.around = c.number("around_deg", nil, span{low: -3600, high: 3600})
	if c.has("around_deg") && st.unit == "" {
		c.complain("around_deg", "swings a place about the centre, and there is none: add one, as in at_deg = [0, 8]")
	}
	if base := c.word("relative_to", nil); base == theTouch {
		st.atTouch = true
	} else if base != "" {
		st.base, _ = named(c, "relative_to", base, "stimuli", c.study.stimuli)
	}
}

func (st *stimulus) readTimes(c *section) {
	st.on, st.lasts, st.off = c.duration("on"), c.duration("for"), c.duration("off")
	if st.lasts.given() && st.off.given() {
		c.complain("off_"+st.off.unit, "cannot stand beside for_%s: keep one", st.lasts.unit)
	}
	st.hideAt, st.hideFor = c.duration("hide_at"), c.duration("hide_for")
	if st.hideFor.given() && !st.hideAt.given() {
		c.complain("hide_for_"+st.hideFor.unit, "needs hide_at_ms, the time from the stimulus's onset at which it vanishes")
	}
	st.trigger = c.number("trigger", nil, span{0, 255, true})
	st.patch = c.has("patch") && c.flag("patch", false)
}

// checkContrast refuses a grating whose light the screen could not give.
func (s *Study) checkContrast(st *stimulus) {
	if !st.isWave() {
		return
	}
	variables := append(s.background.variables(), st.contrast.variable)
	s.eachCase(variables, func(trial values) bool {
		light, contrast := s.background.of(trial), st.contrast.of(trial)
		mean := float64(slices.Max(light[:3]))
		if mean == 0 {
			s.complain(st.key, "swings about the background, which is black: add a [screen] table with background = 0.5")
		} else if mean*(1+contrast) > 1+1e-6 {
			s.complain(st.key+".contrast", "is %v%s, which would be brighter than white: lower it to %.3g, or darken the background", contrast, describe(trial, variables), 1/mean-1)
		}
		return mean > 0 && mean*(1+contrast) <= 1+1e-6
	})
}
