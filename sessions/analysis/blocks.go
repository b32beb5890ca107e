package analysis

import (
	"cmp"
	"fmt"
	"slices"
)

func byTrial(a, b *row) int { return cmp.Compare(a.trial, b.trial) }

func sameTrial(a, b *row) bool { return a.trial == b.trial }

// blocks returns one person's blocks, each in the order shown. The model is all about order, so a table that was
// sorted by something else is put right by its trial numbers, or refused.
func (r *reading) blocks(rows []*row) (blocks [][]*row, err error) {
	for i, row := range rows {
		row.turn = int32(i)
	}
	for _, own := range groupBy(rows, func(row *row) blockKey { return row.blockKey }) {
		namesakes := splitWhere(own, func(a, b *row) bool { return b.turn != a.turn+1 || b.trial < a.trial })
		if len(namesakes) > 1 {
			if namesakes, err = r.untangle(own, namesakes); err != nil {
				return nil, err
			}
		}
		blocks = append(blocks, namesakes...)
	}
	slices.SortFunc(blocks, func(a, b []*row) int { return cmp.Compare(a[0].index, b[0].index) })
	if err := r.checkConditionsAreBlocked(blocks); err != nil {
		return nil, err
	}
	if r.trial != nil {
		return blocks, r.checkNumbering(blocks)
	}
	return blocks, cmp.Or(r.checkNotSortedByTarget(blocks), r.checkNotSortedByHit(blocks))
}

// checkNumbering refuses a block whose trial numbers keep coming twice, as when several people's rows were sorted
// together. An odd repeat may be a second attempt, and a gap a deleted row, so those are only pointed out.
func (r *reading) checkNumbering(blocks [][]*row) error {
	var repeat, gap *row
	for _, block := range blocks {
		repeats, first := 0, 0
		for i := 1; i < len(block); i++ {
			switch step := block[i].trial - block[i-1].trial; {
			case step == 0:
				repeats, first, repeat = repeats+1, cmp.Or(first, i), cmp.Or(repeat, block[i])
			case step > 1:
				gap = cmp.Or(gap, block[i])
			}
		}
		if repeats > 2 && 3*repeats > len(block) {
			return r.trial.Errorf(int(block[first].index), "block %s has the same trial numbers again and again, so the order of its trials is unknown. "+
				"Name the column that tells them apart with --column participant=NAME or session=NAME, remove doubled rows, "+
				"or give --column trial= to go by the order of the rows", r.block.names[block[0].block])
		}
	}
	if repeat != nil {
		r.study.note("Row %d has the trial number of the row before it, and is taken as another trial.", r.table.Line(int(repeat.index)))
	}
	if gap != nil && !r.source.ownArc {
		r.study.note("The trial numbers skip before row %d. A target that was shown still moves beliefs: keep a spoiled trial's row, with its hit empty.",
			r.table.Line(int(gap.index)))
	}
	return nil
}

// checkNotSortedByHit refuses blocks that each have all their hits at one end. Chance puts ten of each so once in 92,000.
func (r *reading) checkNotSortedByHit(blocks [][]*row) error {
	const telling = 10
	if _, inRowOrder := r.source.Columns["trial"]; inRowOrder {
		return nil
	}
	var suspect *row
	split := 0
	for _, block := range blocks {
		counted := slices.DeleteFunc(slices.Clone(block), func(row *row) bool { return row.leftOut != counts })
		runs := splitWhere(counted, func(a, b *row) bool { return a.hit != b.hit })
		if len(runs) > 2 {
			return nil
		}
		if len(runs) == 2 {
			if split++; min(len(runs[0]), len(runs[1])) >= telling {
				suspect = cmp.Or(suspect, block[0])
			}
		}
	}
	if suspect == nil || 2*split <= len(blocks) {
		return nil
	}
	return fmt.Errorf("%s, from row %d: each block has all its hits at one end, as if the rows were sorted by hit. "+
		"Put them in the order shown, name a column of trial numbers with --column trial=NAME, or give --column trial= if this is the true order",
		r.table.Name, r.table.Line(int(suspect.index)))
}

// untangle takes runs of rows that bear one block's name: either several blocks, or one block out of order.
func (r *reading) untangle(all []*row, runs [][]*row) ([][]*row, error) {
	const shortestPlausible = 5
	sorted := slices.Clone(all)
	slices.SortStableFunc(sorted, byTrial)
	numbered := r.trial != nil && countRuns(sorted, sameTrial) == 1
	switch {
	case len(all) >= shortestPlausible*len(runs) && (!numbered || slices.Equal(all, sorted)):
		r.study.note("Some blocks bear the same number, and each is taken as a new block. " +
			"If they are different people's, name that column with --column participant=NAME.")
		return runs, nil
	case numbered:
		r.study.note("The rows are not in the order of their trial numbers, and were put in that order.")
		return [][]*row{sorted}, nil
	}
	first := runs[0][0]
	return nil, fmt.Errorf("%s, row %d: block %s comes in %d scattered pieces, so the order of its trials is unknown. "+
		"Put the rows in the order shown, or name the columns that tell them apart with --column trial=NAME, session=NAME or participant=NAME. "+
		"If the condition changes from trial to trial, give --column condition=",
		r.table.Name, r.table.Line(int(runs[1][0].index)), r.block.names[first.block], len(runs))
}

// checkConditionsAreBlocked refuses a block whose trials are of mixed conditions. Each would lose the others' history.
func (r *reading) checkConditionsAreBlocked(blocks [][]*row) error {
	if r.trial == nil {
		return nil
	}
	for _, parts := range groupBy(blocks, func(block []*row) [2]int32 { return [2]int32{block[0].session, block[0].block} }) {
		if len(parts) == 1 {
			continue
		}
		all := slices.Concat(parts...)
		slices.SortFunc(all, byTrial)
		oneSeries := countRuns(all, sameTrial) == 1
		if runs := splitWhere(all, func(a, b *row) bool { return a.condition != b.condition }); oneSeries && len(runs) > len(parts) {
			return r.columns.condition.Errorf(int(runs[1][0].index),
				"the condition changes within a block, but the model has one lambda for a whole block: give --column condition= to fit one lambda to all")
		}
	}
	return nil
}

func (r *reading) checkNotSortedByTarget(blocks [][]*row) error {
	const telling = 20
	for _, block := range blocks {
		targets := func(a, b *row) bool { return a.target != b.target }
		if countRuns(block, targets) > len(groupBy(block, func(row *row) int32 { return row.target })) {
			return nil
		}
	}
	if slices.ContainsFunc(blocks, func(block []*row) bool { return len(block) >= telling }) {
		return fmt.Errorf("%s, from row %d: no target ever comes back within a block, as if the rows were sorted by target. "+
			"Put them in the order shown, or name a column of trial numbers with --column trial=NAME", r.table.Name, r.table.Line(int(blocks[0][0].index)))
	}
	return nil
}
