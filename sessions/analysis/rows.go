package analysis

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"handeye/internal/table"
	"handeye/model/belief"
	"handeye/units"
)

// row is one trial, with its names as indices into labels. Unknown numbers are NaN.
type row struct {
	blockKey
	// index counts the table's rows, and turn the participant's own.
	index, turn         int32
	participant, target int32
	hit, simulated      bool
	leftOut             reason
	trial               float64
	place, touch        units.Point
}

type blockKey struct{ session, condition, block int32 }

type ownBlock struct {
	participant int32
	blockKey
}

// reason is why a trial is not in the likelihood.
type reason uint8

const (
	counts reason = iota
	practice
	early
	noResponse
	spoiledTiming
	unknownOutcome
	marked
	afterDamage
)

func (r reason) String() string {
	return [...]string{"", "practice", "early", "no_response", "spoiled_timing", "unknown_outcome", "not_in_likelihood", "after_damage"}[r]
}

func describeLeftOut(leftOut map[string]int) string {
	var parts []string
	for _, why := range slices.Sorted(maps.Keys(leftOut)) {
		parts = append(parts, fmt.Sprint(leftOut[why], " ", strings.ReplaceAll(why, "_", " ")))
	}
	return strings.Join(parts, ", ")
}

// The most different values that a column may have.
const (
	mostConditions   = 32
	mostParticipants = 10_000
	mostBlocks       = 100_000
)

// The most that all participants may have together. Each costs far more memory than a trial.
const (
	mostBlocksInAll  = 500_000
	mostLambdasInAll = 40_000
)

// reading is a table on its way to becoming people.
type reading struct {
	study  *Study
	source Source
	table  *table.Table
	columns
	participant, session, condition, block, target labels

	rows []*row
	// seen has each participant's blocks, and lambdas each one's conditions.
	seen    map[ownBlock]bool
	lambdas map[[2]int32]bool
	err     error
}

func (r *reading) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (s *Study) readRows(t *table.Table, source Source) (*reading, error) {
	c, err := s.findColumns(t, source)
	if err != nil {
		return nil, err
	}
	if t.Rows() == 0 {
		return nil, fmt.Errorf("%s has a header, but no trials below it", t.Name)
	}
	r := &reading{study: s, source: source, table: t, columns: c, seen: map[ownBlock]bool{}, lambdas: map[[2]int32]bool{},
		participant: labels{column: c.participant, absent: "all", most: mostParticipants},
		session:     labels{column: c.session, most: mostBlocks},
		condition:   labels{column: c.condition, absent: "all", most: mostConditions},
		block:       labels{column: c.block, absent: "1", numeric: true, most: mostBlocks},
		target:      labels{column: c.target, numeric: true, most: belief.MaxTargets},
	}
	r.rows = make([]*row, t.Rows())
	// Small slabs fit into the memory that reading the table left free.
	const slabRows = 256
	var slab []row
	for i := 0; i < len(r.rows) && r.err == nil; i++ {
		if i%slabRows == 0 {
			slab = make([]row, slabRows)
		}
		r.rows[i] = &slab[i%slabRows]
		if r.read(i, r.rows[i]); i == 0 || r.rows[i].ownBlock() != r.rows[i-1].ownBlock() {
			r.count(r.rows[i])
		}
	}
	return r, r.err
}

func (r *row) ownBlock() ownBlock { return ownBlock{r.participant, r.blockKey} }

func (r *reading) count(of *row) {
	r.seen[of.ownBlock()], r.lambdas[[2]int32{of.participant, of.condition}] = true, true
	if len(r.seen) > mostBlocksInAll || len(r.lambdas) > mostLambdasInAll {
		r.fail(fmt.Errorf("%s, row %d: the participants have more than %d blocks or %d conditions between them: split the table, or name the right columns with --column",
			r.table.Name, r.table.Line(int(of.index)), mostBlocksInAll, mostLambdasInAll))
	}
}

func (r *reading) read(i int, into *row) {
	*into = row{index: int32(i), participant: r.label(&r.participant, i), target: r.label(&r.target, i), trial: r.number(r.trial, i),
		place: units.Point{X: r.number(r.targetX, i), Y: r.number(r.targetY, i)},
		touch: units.Point{X: r.number(r.touchX, i), Y: r.number(r.touchY, i)},
	}
	if r.trial != nil && into.trial != math.Floor(into.trial) {
		r.fail(r.trial.Errorf(i, "%q is not a whole number: correct it, or give --column trial= to go by the order of the rows", r.trial.Cell(i)))
	}
	into.simulated = r.flag(r.simulated, i, false)
	into.hit, into.leftOut = r.judge(i, into)
	into.session, into.condition, into.block = r.label(&r.session, i), r.mainLabel(&r.condition, i, into), r.mainLabel(&r.block, i, into)
}

// mainLabel reads a label that a practice trial may lack.
func (r *reading) mainLabel(l *labels, i int, of *row) int32 {
	if of.leftOut == practice && l.column != nil && l.column.Missing(i) {
		return l.intern("practice", math.NaN())
	}
	return r.label(l, i)
}

func (r *reading) judge(i int, of *row) (hit bool, leftOut reason) {
	var known bool
	if r.source.HitRadius > 0 {
		distance := of.touch.Sub(of.place).Length()
		hit, known = distance <= r.source.HitRadius, !math.IsNaN(distance)
	} else {
		var err error
		hit, known, err = r.hit.Flag(i)
		r.fail(err)
	}
	outcome := ""
	if r.outcome != nil {
		outcome = strings.ToLower(r.outcome.Cell(i))
	}
	switch {
	case r.flag(r.practice, i, false):
		return hit, practice
	case outcome == "early":
		return hit, early
	case outcome == "none":
		return hit, noResponse
	case !r.flag(r.timingOK, i, true):
		return hit, spoiledTiming
	case !known:
		return hit, unknownOutcome
	case !r.flag(r.inLikelihood, i, true):
		return hit, marked
	case r.source.historyLost != nil && r.source.historyLost[i]:
		return hit, afterDamage
	}
	return hit && outcome != "late", counts
}

func (r *reading) number(column *table.Column, i int) float64 {
	if column == nil {
		return math.NaN()
	}
	number, err := column.Number(i)
	r.fail(err)
	const largest = 1e15
	if math.Abs(number) > largest {
		r.fail(column.Errorf(i, "%v is too large: leave the cell empty if the value is unknown", number))
	}
	return number
}

func (r *reading) flag(column *table.Column, i int, ifUnknown bool) bool {
	if column == nil {
		return ifUnknown
	}
	yes, known, err := column.Flag(i)
	r.fail(err)
	return yes || !known && ifUnknown
}
