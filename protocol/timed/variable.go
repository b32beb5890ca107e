package timed

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"handeye/internal/table"
)

type kind int

const (
	crossed   kind = iota // a factor, or the rows of the conditions table
	following             // goes with the levels of its leader
	drawn                 // by chance from its values, perhaps as a Markov chain
	jittered              // by chance from a range
	climbing              // set by a staircase
)

// variable is something that may change from trial to trial. Each is a column of trials.csv.
type variable struct {
	name, key string
	index     int
	kind      kind
	// values are its levels. A jitter with no step has none.
	values []value
	// leader is the variable whose level it takes, which is itself unless it is following.
	leader *variable
	// followers are those whose leader it is.
	followers []*variable
	// source is the conditions table, for one of its columns.
	source *table.Table

	weights     []float64
	repeat      float64
	transitions [][]float64
	low, high   float64
	stairs      *stairs

	used bool
}

func (v *variable) label() string { return v.name }

// possible returns all its values or, for a jitter with no step, points that span its range.
func (v *variable) possible() []value {
	if v.values != nil || v.kind != jittered {
		return v.values
	}
	const intervals = 72 // fine enough to find the extremes of a place that goes round a circle
	points := make([]value, intervals+1)
	for i := range points {
		points[i] = numberValue(v.jitter(float64(i) / intervals))
	}
	return points
}

// jitter returns the value a share of the way through the range, rounded as trials.csv gives it.
func (v *variable) jitter(share float64) float64 {
	return min(max(math.Round((v.low+share*(v.high-v.low))*1e6)/1e6, v.low), v.high)
}

// origin says where one of its values was written.
func (v *variable) origin(level int) string {
	if v.source != nil {
		return fmt.Sprintf("%s, row %d, column %s", v.source.Name, v.source.Line(level), v.name)
	}
	return v.key
}

// distinct returns its different values in order, and which of them each level has.
func (v *variable) distinct() (texts []string, ofLevel []int) {
	seen := map[string]int{}
	for _, level := range v.values {
		if _, ok := seen[level.text]; !ok {
			seen[level.text], texts = len(texts), append(texts, level.text)
		}
		ofLevel = append(ofLevel, seen[level.text])
	}
	return texts, ofLevel
}

// remarkOnCase points to values such as go and Go, which would count as two.
func (c *section) remarkOnCase(key string, v *variable) {
	first := map[string]string{}
	for level, value := range v.values {
		lower := strings.ToLower(value.text)
		if earlier, seen := first[lower]; seen && earlier != value.text {
			c.study.remark(c.path+"."+key, "takes %q and %q, in %s, for different values", earlier, value.text, v.origin(level))
			return
		}
		first[lower] = value.text
	}
}

func (s *Study) hasVariable(name string) bool {
	return slices.ContainsFunc(s.variables, func(v *variable) bool { return v.name == name })
}

func (s *Study) addVariable(v *variable) {
	if s.hasVariable(v.name) {
		s.complain(v.key, "gives %s, which the conditions table has already: rename one", v.name)
	}
	if slices.Contains(counters(), v.name) {
		s.complain(v.key, "has a variable called %s, which handeye keeps for itself: rename it", v.name)
	}
	if v.index = len(s.variables); v.leader == nil {
		v.leader = v
	}
	s.variables = append(s.variables, v)
}

// readVariables reports whether the conditions table, if there is one, could be read.
func (s *Study) readVariables(design *section) bool {
	if !s.readTable(design) {
		return false
	}
	entries, first := s.entries("variables", s.Variables, "values = [1, 2]"), len(s.variables)
	for _, c := range entries {
		v := &variable{name: c.name, key: c.path}
		switch {
		case c.table["staircase"] != nil:
			v.kind = climbing
		case c.table["draw"] != nil:
			v.readDraw(c)
		case c.table["from"] != nil || c.table["to"] != nil:
			v.readJitter(c)
		default:
			c.known = append(c.known, "staircase", "draw", "from", "to")
			if v.values = c.values("values"); c.has("with") {
				v.kind = following
			}
		}
		s.addVariable(v)
	}
	for i, c := range entries {
		if v := s.variables[first+i]; v.kind == following {
			v.readLeader(c)
		}
	}
	for i, c := range entries {
		if v := s.variables[first+i]; v.kind == climbing {
			v.readStairs(c)
		}
		c.close()
	}
	for _, v := range s.variables {
		v.leader.followers = append(v.leader.followers, v)
	}
	return true
}

// values reads a list of levels. After a mistake it still has one.
func (c *section) values(key string) (levels []value) {
	list := c.list(key)
	for _, raw := range list {
		if v, ok := valueOf(raw); ok {
			levels = append(levels, v)
		}
	}
	if len(levels) == 0 || len(levels) < len(list) || len(levels) > maxLevels {
		c.complain(key, `must list 1 to %d numbers or texts, like [1, 2] or ["left", "right"]; a place takes two variables, one for x and one for y`, maxLevels)
		return []value{numberValue(1)}
	}
	return levels
}

func (v *variable) readLeader(c *section) {
	leader := c.variable("with", c.word("with", nil))
	switch {
	case leader == nil:
	case leader.kind != crossed && leader.kind != drawn && leader.source == nil:
		c.complain("with", "names %s, which has no list of its own to go with: name a factor or a drawn variable", leader.name)
	case len(leader.values) != len(v.values):
		c.complain("values", "has %d entries, but %s has %d: give one for each", len(v.values), leader.name, len(leader.values))
	default:
		v.leader = leader.leader
		return
	}
	v.kind = crossed
}

func (v *variable) readDraw(c *section) {
	v.kind, v.values = drawn, c.values("draw")
	if v.weights = slices.Repeat([]float64{1}, len(v.values)); c.has("weights") {
		v.weights = c.weights("weights", c.list("weights"), len(v.values))
	}
	if !c.has("transitions") {
		v.repeat = c.fixed("repeat_probability", 0, span{low: 0, high: 1})
		return
	}
	rows := c.list("transitions")
	if len(rows) != len(v.values) {
		c.complain("transitions", "has %d rows for %d values: give, for each value, the chances of each coming next", len(rows), len(v.values))
		return
	}
	for _, row := range rows {
		entries, _ := row.([]any)
		v.transitions = append(v.transitions, c.weights("transitions", entries, len(v.values)))
	}
}

func (c *section) weights(key string, list []any, count int) (weights []float64) {
	for _, raw := range list {
		weights = append(weights, c.fixedFrom(key, raw, span{low: 0, high: 1e9}))
	}
	if len(weights) != count || slices.Max(weights) == 0 {
		c.complain(key, "needs a list of %d weights, one for each value and not all 0", count)
	}
	return weights
}

var anyNumber = span{low: -1e9, high: 1e9}

func (v *variable) readJitter(c *section) {
	v.kind = jittered
	complete := c.require("from", "400") && c.require("to", "800")
	v.low, v.high = c.fixed("from", nil, anyNumber), c.fixed("to", nil, anyNumber)
	if v.low >= v.high {
		if complete {
			c.complain("to", "is not above from: put the lower number first")
		}
		v.high = v.low
	}
	if c.has("step") {
		step := c.fixed("step", nil, span{low: max((v.high-v.low)/maxLevels, 1e-6), high: max(v.high-v.low, 1e-6)})
		for i := 0.0; v.low+i*step <= v.high+1e-9; i++ {
			v.values = append(v.values, numberValue(math.Round((v.low+i*step)*1e6)/1e6))
		}
	}
}

// set gives a leader, and all that go with it, one of its levels.
func (v *variable) set(trial values, level int) {
	for _, follower := range v.followers {
		trial[follower.index] = follower.values[level]
	}
}
