package timed

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"handeye/model/sequence"
	"handeye/protocol"
)

// design is how trials are put in order. A condition is one combination of the factors' levels, numbered from 0.
type design struct {
	factors    []*variable
	conditions int

	repeats, blocks, practice int
	shuffled                  bool
	limits                    []sequence.RunLimit
	rest                      time.Duration
	redoSpoiled               bool
	redoLimit                 int

	// blockBy, if set, keeps one value through each block.
	blockBy *variable
	// groups has the conditions of a block, for each value of blockBy.
	groups []group
}

type group struct {
	name  string
	items []int
	// proven is an order within the limits on runs, for the rare seed that finds none.
	proven []int
}

func (s *Study) readDesign(c *section) {
	defer c.close()
	d := &s.design
	d.conditions = 1
	for _, v := range s.variables {
		if v.kind == crossed {
			d.factors, d.conditions = append(d.factors, v), min(d.conditions*len(v.values), protocol.MaxTrials+1)
		}
	}
	d.repeats, d.blocks = c.count("repeats", 1, 1, protocol.MaxTrials), c.count("blocks", 1, 1, protocol.MaxBlocks)
	d.practice = c.count("practice_trials", 0, 0, protocol.MaxPracticeTrials)
	d.shuffled = c.word("order", "shuffled", "shuffled", "listed") != "listed"
	d.rest = time.Duration(c.fixed("rest_s", 10, span{low: 0, high: 3600}) * float64(time.Second))
	d.redoSpoiled, d.redoLimit = c.flag("redo_spoiled", false), c.count("redo_limit", 2, 0, 100)
	if d.trials() > protocol.MaxTrials {
		c.complain("repeats", "with the factors and blocks gives over %d trials: use fewer", protocol.MaxTrials)
	}
	if c.has("block_by") {
		d.blockBy = c.factor("block_by", c.word("block_by", nil))
	}
	limits, ok := c.get("max_run", nil).(map[string]any)
	if c.has("max_run") && (!ok || !d.shuffled) {
		c.complain("max_run", "needs a shuffled order, and a limit for each variable, as in max_run = { side = 3 }")
	}
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		longest := int(c.fixedFrom("max_run."+name, limits[name], span{1, protocol.MaxTrials, true}))
		if v := c.factor("max_run", name); v != nil {
			_, ofLevel := v.distinct()
			d.limits = append(d.limits, sequence.RunLimit{Longest: longest, Level: func(condition int) int { return ofLevel[d.level(condition, v.leader)] }})
		}
	}
}

// factor finds a variable whose value is fixed by a trial's condition.
func (c *section) factor(key, name string) *variable {
	v := c.grouping(key, name)
	if v != nil && v.leader.kind != crossed {
		c.complain(key, "names %s, which is set by chance or by a staircase: name a factor, or a column of the table", v.name)
		return nil
	}
	return v
}

func (d *design) trials() int { return d.conditions * d.repeats * d.blocks }

// level returns a factor's level in a condition. The last factor changes fastest.
func (d *design) level(condition int, factor *variable) int {
	for _, f := range slices.Backward(d.factors) {
		if f == factor {
			break
		}
		condition /= len(f.values)
	}
	return condition % len(factor.values)
}

// checkSchedule sorts the conditions into groups, and proves that each can be put in order.
func (s *Study) checkSchedule() {
	d := &s.design
	names, ofLevel := []string{""}, []int(nil)
	if d.blockBy != nil {
		names, ofLevel = d.blockBy.distinct()
	}
	for _, name := range names {
		d.groups = append(d.groups, group{name: strings.ToLower(strings.NewReplacer(" ", "", ",", "_").Replace(name))})
		if len(d.groups) > maxBlocked || d.groupOf(d.groups[len(d.groups)-1].name) < len(d.groups)-1 {
			s.complain("design.block_by", "needs at most %d values, which differ in more than spaces and letter case", maxBlocked)
			return
		}
	}
	for item := range d.conditions * d.repeats {
		g := &d.groups[0]
		if d.blockBy != nil {
			g = &d.groups[ofLevel[d.level(item%d.conditions, d.blockBy.leader)]]
		}
		g.items = append(g.items, item%d.conditions)
	}
	for i := 0; i < len(d.groups) && len(d.limits) > 0; i++ {
		var found bool
		if d.groups[i].proven, found = sequence.ShuffledWithin(rand.New(rand.NewPCG(1, 1)), d.groups[i].items, d.limits); !found {
			s.complain("design.max_run", "cannot be kept to within a block: raise it, or limit fewer variables")
			return
		}
	}
	if v := s.staircase(); v != nil {
		runs := map[string]bool{}
		s.eachCase(v.stairs.each, func(trial values) bool {
			runs[describe(trial, v.stairs.each)] = true
			return len(runs) <= maxStaircases
		})
		if len(runs) > maxStaircases {
			s.complain(v.key+".each", "makes over %d staircases: name fewer variables", maxStaircases)
		}
	}
}

func (d *design) groupOf(name string) int {
	return slices.IndexFunc(d.groups, func(g group) bool { return g.name == name })
}

// orders lists the rows of a balanced Latin square of the blocked variable's values.
func (d *design) orders() (orders []string) {
	if d.blockBy == nil {
		return nil
	}
	for _, row := range sequence.LatinSquare(len(d.groups)) {
		var names []string
		for _, g := range row {
			names = append(names, d.groups[g].name)
		}
		orders = append(orders, strings.Join(names, ","))
	}
	return orders
}

// Each use of chance has its own stream, so that changing the practice leaves the main trials as they were.
const (
	orderStream = iota
	practiceStream
	// Variable i draws from stream firstVariableStream + 2i, and from the next in the practice.
	firstVariableStream
)

// slot is one planned trial.
type slot struct {
	condition, group int
	// block is 0 for the practice.
	block int
	// chance holds, for each variable that is left to it, the level or else the share of its range.
	chance []float64
	// attempt counts the times that it has been run before.
	attempt int
}

func (s *Study) schedule(plan protocol.Plan) []slot {
	d := &s.design
	var main, practice []slot
	random, block := plan.Random(orderStream), 0
	for name := range strings.SplitSeq(plan.Order, ",") {
		g := max(d.groupOf(name), 0)
		for range d.blocks {
			block++
			for _, condition := range d.arrange(random, &d.groups[g]) {
				main = append(main, slot{condition: condition, group: g, block: block})
			}
		}
	}
	s.drawChance(main, plan, 0)
	if plan.Trials > 0 {
		return main[:min(plan.Trials, len(main))]
	}
	// The practice takes conditions of the first block, which the participant has just been told about.
	for random, first := plan.Random(practiceStream), main[0].group; len(practice) < d.practice; {
		items := d.groups[first].items
		for _, condition := range sequence.Shuffled(random, items[:len(items)/d.repeats]) {
			practice = append(practice, slot{condition: condition, group: first})
		}
	}
	practice = practice[:d.practice]
	s.drawChance(practice, plan, 1)
	return append(practice, main...)
}

func (d *design) arrange(random *rand.Rand, g *group) []int {
	if !d.shuffled {
		return g.items
	}
	if order, found := sequence.ShuffledWithin(random, g.items, d.limits); found {
		return order
	}
	return g.proven
}

func (s *Study) drawChance(slots []slot, plan protocol.Plan, offset int) {
	for i, v := range s.variables {
		random := plan.Random(uint64(firstVariableStream + 2*i + offset))
		var levels []int
		switch {
		case v.transitions != nil:
			levels = sequence.Chain(random, len(slots), v.weights, v.transitions)
		case v.kind == drawn:
			levels = sequence.Markov(random, len(slots), v.repeat, v.weights)
		case v.kind != jittered:
			continue
		}
		for k := range slots {
			if levels != nil {
				slots[k].chance = append(slots[k].chance, float64(levels[k]))
			} else {
				slots[k].chance = append(slots[k].chance, random.Float64())
			}
		}
	}
}

// assign fills in every value of a trial, with a staircase at its easiest.
func (s *Study) assign(trial values, planned slot) {
	chance := planned.chance
	for _, v := range s.variables {
		switch {
		case v.kind == crossed:
			v.set(trial, s.design.level(planned.condition, v))
		case v.kind == climbing:
			v.set(trial, 0)
		case v.kind == drawn:
			v.set(trial, int(chance[0]))
		case v.kind == jittered && v.values != nil:
			v.set(trial, int(chance[0]*float64(len(v.values))))
		case v.kind == jittered:
			trial[v.index] = numberValue(v.jitter(chance[0]))
		}
		if v.kind == drawn || v.kind == jittered {
			chance = chance[1:]
		}
	}
}
