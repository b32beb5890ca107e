package pointing

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"handeye/protocol"
	"handeye/units"
)

// tally holds the totals of the main trials.
type tally struct {
	points, spoiled, untimed, counted int
	byCondition                       [2]conditionTally
	latest                            Scores
}

type conditionTally struct {
	trials, hits int
	movements    []units.Milliseconds
	latest       Scores
}

func (t *tally) add(row *Trial) {
	if row.Practice {
		return
	}
	t.points, t.latest = row.TotalPoints, row.Scores
	if row.OK == 0 {
		t.spoiled++
	} else if math.IsNaN(row.OK) {
		t.untimed++
	}
	if row.InLikelihood {
		t.counted++
	}
	c := &t.byCondition[slices.Index(conditions(), row.Condition)]
	c.trials, c.latest = c.trials+1, row.Scores
	if row.Hit {
		c.hits++
	}
	if row.Outcome != None {
		c.movements = append(c.movements, row.Movement)
	}
}

func (t *Task) pay() string { return protocol.Pay(t.tally.points, t.settings.Scoring.CentsPerPoint) }

// status is the experimenter's live line.
func (t *Task) status() string {
	row := &t.row
	var beliefs strings.Builder
	for _, belief := range row.Belief {
		fmt.Fprintf(&beliefs, " %.0f", 100*belief)
	}
	warning := ""
	if row.OK == 0 {
		warning = " BAD TIMING"
	}
	return fmt.Sprintf("%d/%d %s%s | p_hit %.2f surprise %s | phi %s lambda %s | belief%%%s | %d points",
		row.Trial, len(t.slots), row.Outcome, warning, row.PHit, strings.Replace(fmt.Sprintf("%.1f", row.Surprise), "NaN", "-", 1),
		interval(row.Phi, row.PhiLow, row.PhiHigh), interval(row.Lambda, row.LambdaLow, row.LambdaHigh), beliefs.String(), row.TotalPoints)
}

func interval(mode, low, high float64) string {
	return fmt.Sprintf("%.2f [%.2f, %.2f]", mode, low, high)
}

// Summary implements protocol.Summarizer.
func (t *Task) Summary() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d of %d trials done. %d points; pay %s.\n", t.done, len(t.slots), t.tally.points, t.pay())
	if t.tailored != nil {
		fmt.Fprintln(&text, t.tailored)
	}
	main := t.tally.byCondition[0].trials + t.tally.byCondition[1].trials
	if main == 0 {
		return text.String()
	}
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  condition\ttrials\thits\tmedian movement time\tlambda at its last trial [95%]")
	for i, c := range t.tally.byCondition {
		if c.trials == 0 {
			continue
		}
		movement := "-"
		if len(c.movements) > 0 {
			movement = fmt.Sprintf("%.0f ms", protocol.Median(c.movements))
		}
		fmt.Fprintf(table, "  %s\t%d\t%.1f%%\t%s\t%s\n", conditions()[i], c.trials, 100*float64(c.hits)/float64(c.trials), movement,
			interval(c.latest.Lambda, c.latest.LambdaLow, c.latest.LambdaHigh))
	}
	_ = table.Flush() // a strings.Builder never fails
	latest := t.tally.latest
	fmt.Fprintf(&text, "phi %s. Main trials: %d; counted in the model: %d; with spoiled timing: %d",
		interval(latest.Phi, latest.PhiLow, latest.PhiHigh), main, t.tally.counted, t.tally.spoiled)
	if t.tally.untimed > 0 {
		fmt.Fprintf(&text, "; on an unsynchronised display: %d", t.tally.untimed)
	}
	fmt.Fprintln(&text, ".")
	return text.String()
}
