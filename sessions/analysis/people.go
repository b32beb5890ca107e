package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"handeye/internal/table"
	"handeye/model/belief"
	"handeye/units"
)

func (r *reading) byPerson() [][]*row {
	type key struct {
		participant int32
		simulated   bool
	}
	return groupBy(r.rows, func(row *row) key { return key{row.participant, row.simulated} })
}

// fill gives a placed person the blocks that have a counted trial.
func (r *reading) fill(p *Person, blocks [][]*row, order targetOrder) {
	var conditions []string
	for _, rows := range blocks {
		trials, counted := make([]belief.Trial, len(rows)), false
		for i, row := range rows {
			trials[i] = belief.Trial{Target: order.ofLabel[row.target], Hit: row.hit, Counted: row.leftOut == counts}
			if miss := row.touch.Sub(row.place); !math.IsNaN(miss.X + miss.Y) {
				trials[i].Landed, trials[i].Error = true, units.Point{X: miss.X / p.Radius, Y: miss.Y / p.Radius}
			}
			r.noteOverrides(p, row)
			if counted = counted || trials[i].Counted; !trials[i].Counted {
				p.LeftOut[row.leftOut.String()]++
			}
		}
		if first := rows[0]; counted {
			conditions = append(conditions, r.condition.names[first.condition])
			p.Blocks = append(p.Blocks, belief.Block{Trials: trials})
			p.BlockNames = append(p.BlockNames, BlockName{r.session.names[first.session], r.block.names[first.block]})
		}
	}
	p.numberConditions(conditions)
}

// join adds the trials of another of the person's sessions.
func (p *Person) join(more *Person) {
	var conditions []string
	for _, part := range []*Person{p, more} {
		for _, block := range part.Blocks {
			conditions = append(conditions, part.ConditionNames[block.Condition])
		}
	}
	p.Blocks, p.BlockNames, p.Damaged = append(p.Blocks, more.Blocks...), append(p.BlockNames, more.BlockNames...), p.Damaged || more.Damaged
	p.numberConditions(conditions)
	for why, count := range more.LeftOut {
		p.LeftOut[why] += count
	}
	for _, name := range more.Overrides {
		p.addOverride(name)
	}
}

// numberConditions takes the name of each block's.
func (p *Person) numberConditions(conditions []string) {
	p.ConditionNames = slices.Compact(slices.SortedFunc(slices.Values(conditions), compareConditions))
	p.Conditions = len(p.ConditionNames)
	for b, name := range conditions {
		p.Blocks[b].Condition = slices.Index(p.ConditionNames, name)
	}
}

func (r *reading) noteOverrides(p *Person, row *row) {
	if r.overrides == nil || r.overrides.Missing(int(row.index)) {
		return
	}
	for name := range strings.FieldsSeq(r.overrides.Cell(int(row.index))) {
		p.addOverride(table.Key(name))
	}
}

func (p *Person) addOverride(name string) {
	// A rig has few checks, and a lab's own column of this name may hold anything.
	const most = 16
	if len(p.Overrides) < most && !slices.Contains(p.Overrides, name) {
		p.Overrides = append(p.Overrides, strings.Clone(name))
	}
}

// compareConditions puts the sequential condition first, as the paper does.
func compareConditions(a, b string) int {
	key := func(name string) string {
		if name = strings.ToLower(name); name != "sequential" {
			return name
		}
		return ""
	}
	return cmp.Compare(key(a), key(b))
}
