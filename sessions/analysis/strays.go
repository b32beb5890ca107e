package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// checkStrays refuses a few rows that are a block of their own among long ones, which is what a mistyped participant,
// session, condition or block makes. Their true block would lose its history there. It takes each person's blocks.
func (r *reading) checkStrays(people [][][]*row) error {
	if r.source.ShortBlocks || r.source.ownArc {
		return nil
	}
	usual := usualLength(slices.Concat(people...))
	var inner, outer [][]*row
	for _, blocks := range people {
		for i, block := range blocks {
			var before, after *row
			if i > 0 {
				before = blocks[i-1][0]
			}
			if i+1 < len(blocks) {
				after = blocks[i+1][0]
			}
			within := before != nil && after != nil && before.blockKey == after.blockKey && before.blockKey != block[0].blockKey
			switch allPractice := !slices.ContainsFunc(block, func(row *row) bool { return row.leftOut != practice }); {
			case 4*len(block) > usual, !within && (len(block) > 2 || allPractice):
			case !within && r.takesItsTurn(blocks, i):
				r.study.note("Row %d begins a block of %s, which is taken as one cut short.", r.table.Line(int(block[0].index)), trialCount(len(block)))
			case within:
				inner = append(inner, block)
			default:
				outer = append(outer, block)
			}
		}
	}
	// A stray cuts its true block into pieces that may be short too.
	for _, strays := range [][][]*row{inner, outer} {
		if strays != nil {
			return r.errStray(slices.MinFunc(strays, func(a, b []*row) int { return len(a) - len(b) }), usual)
		}
	}
	return nil
}

// usualLength is that of the block which holds the median trial.
func usualLength(blocks [][]*row) int {
	lengths, trials := make([]int, len(blocks)), 0
	for i, block := range blocks {
		lengths[i], trials = len(block), trials+len(block)
	}
	slices.Sort(lengths)
	for _, length := range lengths {
		if trials -= 2 * length; trials < 0 {
			return length
		}
	}
	return 0
}

// takesItsTurn reports whether a block bears the number that was due, and its trials are numbered as a new block's.
func (r *reading) takesItsTurn(blocks [][]*row, i int) bool {
	if i == 0 || r.block.column == nil {
		return false
	}
	number := func(block []*row) float64 { return r.block.numbers[block[0].block] }
	before, block := blocks[i-1], blocks[i]
	restarts := i > 1 && before[0].trial <= blocks[i-2][len(blocks[i-2])-1].trial
	isLast := i+1 == len(blocks) || blocks[i+1][0].session != block[0].session
	return before[0].session == block[0].session && (number(block) == number(before)+1 || math.IsNaN(number(before)) && before[0].leftOut == practice) &&
		(isLast || number(blocks[i+1]) > number(block)) && (!restarts || block[0].trial == before[0].trial)
}

func (r *reading) errStray(block []*row, usual int) error {
	var cells []string
	for _, l := range []*labels{&r.participant, &r.session, &r.condition, &r.block} {
		if l.column != nil {
			cells = append(cells, fmt.Sprintf("%s %.40q", l.column.Name, l.column.Cell(int(block[0].index))))
		}
	}
	return fmt.Errorf("%s, row %d: %s would be a block of %s among blocks of about %d, as if such a cell were mistyped there or in the next row. "+
		"Correct it, or give --short-blocks if the block was really so short", r.table.Name, r.table.Line(int(block[0].index)), strings.Join(cells, ", "), trialCount(len(block)), usual)
}

func trialCount(n int) string {
	if n == 1 {
		return "one trial"
	}
	return fmt.Sprint(n, " trials")
}
