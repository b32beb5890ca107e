package timed

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"handeye/units"
)

// report says how the design comes out, how each duration rounds, and what may be an oversight.
func (s *Study) report(period time.Duration) string {
	const listed = 6
	var text strings.Builder
	d, notes := &s.design, strings.Join(s.remarks, "")
	fmt.Fprintf(&text, "Conditions: %d; repeats of each in a block: %d; blocks: %d; practice trials: %d.\n", d.conditions, d.repeats, d.blocks*len(d.groups), d.practice)
	text.WriteString(s.successes())
	fmt.Fprintf(&text, "Durations at %.2f Hz:\n", units.RateOf(period))
	all := s.durations()
	for _, o := range s.outcomes.all {
		if !slices.Contains(all, o.lasts) {
			all = append(all, o.lasts)
		}
	}
	table := tabwriter.NewWriter(&text, 0, 0, 1, ' ', 0)
	for _, q := range all {
		asked, label := s.amountsOf(q), ""
		inFrames := func(amount float64) int {
			return quantity{number: number{factor: amount}, unit: q.unit}.frames(nil, period)
		}
		for i := 1; i < len(asked) && q.variable.leader.kind < jittered; i++ {
			if inFrames(asked[i-1]) == inFrames(asked[i]) {
				notes += note(q.key, fmt.Sprintf("has the same number of frames for %v and %v, so on this display they do not differ", asked[i-1], asked[i]))
				break
			}
		}
		if len(asked) > listed {
			asked, label = []float64{asked[0], asked[len(asked)-1]}, "up to"
		}
		for i, amount := range asked {
			count, name := inFrames(amount), q.key
			if i > 0 {
				name = fmt.Sprintf("%*s", len(q.key), label)
			}
			fmt.Fprintf(table, "  %s\t%6v\t-> %3d frames = %.1f ms\n", name, amount, count, inMS(time.Duration(count)*period))
		}
	}
	_ = table.Flush() // a strings.Builder never fails
	return text.String() + notes
}

// amountsOf returns the different values that a quantity can have, in rising order.
func (s *Study) amountsOf(q quantity) (amounts []float64) {
	s.eachCase([]*variable{q.variable}, func(trial values) bool {
		amounts = append(amounts, q.of(trial))
		return true
	})
	slices.Sort(amounts)
	return slices.Compact(amounts)
}

// remark keeps a note for the report, on what is allowed but is often an oversight.
func (s *Study) remark(key, format string, args ...any) {
	if !s.file.Stored {
		s.remarks = append(s.remarks, note(key, fmt.Sprintf(format, args...)))
	}
}

func note(key, words string) string { return fmt.Sprintf("Note: %s %s.\n", key, words) }
