package timed

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"handeye/protocol"
)

// tally holds the totals of the main trials.
type tally struct {
	points, trials, spoiled, untimed int
	// outcomes has a reaction time for each trial, which may be NaN.
	outcomes map[*outcome][]float64
}

func (t *tally) add(r *result, practice bool) {
	if practice {
		return
	}
	t.points, t.trials, t.outcomes[r.outcome] = t.points+r.points, t.trials+1, append(t.outcomes[r.outcome], r.reaction)
	if r.spoiled {
		t.spoiled++
	}
	if r.untimed {
		t.untimed++
	}
}

func (t *Task) pay() string { return protocol.Pay(t.tally.points, t.study.response.centsPerPoint) }

// status is the experimenter's live line.
func (t *Task) status() string {
	line := fmt.Sprintf("%d/%d %s", t.done+1, t.total, t.result.outcome.name)
	if t.result.spoiled {
		line += " BAD TIMING"
	}
	line += fmt.Sprintf(" | reaction %s ms | %d points", whole(t.result.reaction), t.tally.points)
	if t.climb != nil {
		line += " | " + t.climb.report(t.study.staircase())
	}
	return line
}

// Summary implements protocol.Summarizer.
func (t *Task) Summary() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d of %d trials done. %d points", t.done, t.total, t.tally.points)
	if t.study.response.centsPerPoint > 0 {
		fmt.Fprintf(&text, "; pay %s", t.pay())
	}
	if text.WriteString(".\n"); t.tally.trials == 0 {
		return text.String()
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  outcome\ttrials\tshare\tmedian reaction time (ms)")
	for _, o := range t.study.outcomes.all {
		if all := t.tally.outcomes[o]; len(all) > 0 {
			fmt.Fprintf(table, "  %s\t%d\t%.1f%%\t%s\n", o.name, len(all), 100*float64(len(all))/float64(t.tally.trials), whole(protocol.Median(all)))
		}
	}
	_ = table.Flush() // a strings.Builder never fails
	for _, c := range slices.SortedFunc(slices.Values(t.climbs), func(a, b *climb) int { return strings.Compare(a.name, b.name) }) {
		fmt.Fprintln(&text, c.report(t.study.staircase()))
	}
	if phi, lambda := t.scores.phi, t.scores.lambda; t.belief != nil {
		fmt.Fprintf(&text, "phi %.2f [%.2f, %.2f]; lambda %.2f [%.2f, %.2f].\n", phi.Mode, phi.Low, phi.High, lambda.Mode, lambda.Low, lambda.High)
	}
	fmt.Fprintf(&text, "Of %d main trials, %d had spoiled timing.\n", t.tally.trials, t.tally.spoiled)
	if t.tally.untimed > 0 {
		fmt.Fprintf(&text, "The timing of %d is not known, since the display was not synchronised.\n", t.tally.untimed)
	}
	return text.String()
}
