package timed

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"handeye/model/quest"
)

// stairs is how a staircase sets its variable, whose values are the rungs from the easiest to the hardest.
type stairs struct {
	quest bool
	easy  float64
	// step is added for each rung or, with logarithmic, is the logarithm of the factor.
	step        float64
	logarithmic bool
	// each has the variables for whose every combination a staircase of its own runs.
	each []*variable

	chance, rate float64
	start        number
	down, up     int
}

func (s *Study) staircase() *variable {
	for _, v := range s.variables {
		if v.stairs != nil {
			return v
		}
	}
	return nil
}

func (v *variable) readStairs(c *section) {
	if other := c.study.staircase(); other != nil {
		c.complain("", `is a second staircase, and one answer cannot steer two: keep %s, and interleave its runs with each = "variable"`, other.name)
	}
	st := &stairs{quest: c.word("staircase", nil, "quest", "up-down") == "quest"}
	v.stairs = st
	v.readLadder(c)
	for _, name := range c.names("each") {
		if by := c.grouping("each", name); by != nil && by.kind >= jittered {
			c.complain("each", "names %s, which has no fixed values: name a factor", by.name)
		} else if by != nil {
			st.each = append(st.each, by)
		}
	}
	if st.quest {
		c.require("chance", "0.5, the share of hits from guessing alone")
		st.chance = c.fixed("chance", nil, span{low: 0, high: 0.5})
		st.rate = c.fixed("hit_rate", (1+st.chance)/2, span{low: st.chance + 0.05, high: 0.99 - quest.MostLapses})
		return
	}
	st.down, st.up = c.count("down", 2, 1, 10), c.count("up", 1, 1, 10)
	first, last := v.values[0].number, v.values[len(v.values)-1].number
	st.start = c.number("start", st.easy, span{low: min(first, last, st.easy), high: max(first, last, st.easy)})
}

func (v *variable) readLadder(c *section) {
	st, problems := v.stairs, c.study.problems
	v.values = []value{numberValue(1)}
	c.require("easy", "0.5, the easiest value")
	c.require("hard", "0.002, the hardest value")
	st.easy, st.logarithmic = c.fixed("easy", nil, anyNumber), c.has("ratio")
	hard := c.fixed("hard", nil, anyNumber)
	distance := hard - st.easy
	switch {
	case st.logarithmic == c.has("step"):
		c.complain("", "needs one of step (the difference between levels) and ratio (the factor between them, such as 1.2)")
	case !st.logarithmic:
		st.step = c.fixed("step", nil, span{low: 1e-9, high: 1e9})
	case st.easy*hard <= 0:
		c.complain("ratio", "cannot reach or cross 0: use step, or keep easy and hard on one side of 0")
	default:
		st.step, distance = math.Log(c.fixed("ratio", nil, span{low: 1.001, high: 100})), math.Log(hard/st.easy)
	}
	if c.study.problems > problems {
		return
	}
	rungs := math.Floor(math.Abs(distance)/st.step+1e-9) + 1
	if rungs < 3 || rungs > maxRungs {
		c.complain("", "has %.0f levels from easy to hard: choose a step or ratio that gives 3 to %d", rungs, maxRungs)
		return
	}
	st.step, v.values = math.Copysign(st.step, distance), nil
	for rung := range int(rungs) {
		v.values = append(v.values, numberValue(tidy(st.level(float64(rung)))))
	}
}

// tidy rounds to six figures, so that a level is the same on every processor and reads as it was shown.
func tidy(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(math.Round(x*1e12)/1e12, 'g', 6, 64), 64)
	return rounded
}

// level returns the value at a rung, which need not be whole.
func (st *stairs) level(rung float64) float64 {
	if st.logarithmic {
		return st.easy * math.Exp(rung*st.step)
	}
	return st.easy + rung*st.step
}

// rung is the inverse of level.
func (st *stairs) rung(level float64) float64 {
	if st.logarithmic {
		return math.Log(level/st.easy) / st.step
	}
	return (level - st.easy) / st.step
}

// slopes are those that QUEST+ allows for: on a logarithmic ladder, the Weibull exponents that people have; on a
// linear one, curves that rise over anything from most of it to a tenth.
func (st *stairs) slopes(rungs int) []float64 {
	slopes, scale := []float64{1.2, 2, 3, 4.5}, math.Abs(st.step)
	if !st.logarithmic {
		slopes, scale = []float64{4, 8, 16, 32}, 1/float64(rungs-1)
	}
	floats.Scale(scale, slopes)
	return slopes
}

// climb is one running staircase.
type climb struct {
	quest.Climber
	name   string
	trials int
	// estimate, low and high are the latest threshold and its interval, in the variable's own unit.
	estimate, low, high float64
}

// climbFor returns the staircase that a trial belongs to.
func (t *Task) climbFor(v *variable) *climb {
	st := v.stairs
	name := describe(t.values, st.each)
	for _, c := range t.climbs {
		if c.name == name {
			return c
		}
	}
	c := &climb{name: name, estimate: math.NaN(), low: math.NaN(), high: math.NaN()}
	if st.quest {
		c.Climber = quest.NewWeibull(len(v.values), st.chance, st.rate, st.slopes(len(v.values)))
	} else {
		c.Climber = quest.NewUpDown(len(v.values), min(int(math.Round(st.rung(st.start.of(t.values)))), len(v.values)-1), st.down, st.up)
	}
	t.climbs = append(t.climbs, c)
	return c
}

// next returns the coming trial's rung. QUEST+ opens with the easiest, so that the participant sees what to look for.
func (c *climb) next(st *stairs) int {
	if st.quest && c.trials == 0 {
		return 0
	}
	return c.Next()
}

func (c *climb) learn(st *stairs, rung int, hit bool) {
	c.Update(rung, hit)
	estimate, a, b := c.Threshold()
	a, b = st.level(a), st.level(b)
	c.trials, c.estimate, c.low, c.high = c.trials+1, st.level(estimate), min(a, b), max(a, b)
}

func (c *climb) report(v *variable) string {
	var text strings.Builder
	fmt.Fprintf(&text, "Threshold of %s%s: ", v.name, c.name)
	if math.IsNaN(c.estimate) {
		text.WriteString("not yet known")
	} else {
		fmt.Fprintf(&text, "%.4g", c.estimate)
	}
	if !math.IsNaN(c.low) {
		fmt.Fprintf(&text, " [%.4g, %.4g]", c.low, c.high)
	}
	fmt.Fprintf(&text, ", from %d trials.", c.trials)
	if rung := v.stairs.rung(c.estimate) / float64(len(v.values)-1); rung < 0.05 || rung > 0.95 {
		text.WriteString(" That is at the end of the range: widen easy and hard.")
	}
	return text.String()
}
