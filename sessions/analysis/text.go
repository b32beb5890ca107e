package analysis

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"handeye/model/belief"
)

// Table is a table for people to read, with its numbers already rounded.
type Table struct {
	Title  string
	Header []string
	Rows   [][]string
	// Notes go below it.
	Notes []string
}

func (t *Table) add(cells ...string) { t.Rows = append(t.Rows, cells) }

// addFor names a person on the first of their rows only.
func (t *Table) addFor(r *Result, first bool, cells ...string) {
	name := ""
	if first {
		name = r.Title()
	}
	t.add(append([]string{name}, cells...)...)
}

// WriteText lays tables out for a terminal.
func WriteText(out io.Writer, tables []Table) error {
	var text bytes.Buffer
	for i, t := range tables {
		if i > 0 {
			text.WriteByte('\n')
		}
		fmt.Fprintln(&text, t.Title)
		columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
		for _, row := range append([][]string{t.Header}, t.Rows...) {
			fmt.Fprintln(columns, "\t"+strings.Join(row, "\t"))
		}
		_ = columns.Flush() // a bytes.Buffer never fails
		for _, note := range t.Notes {
			fmt.Fprintln(&text, "  "+note)
		}
	}
	var trimmed []byte
	for line := range bytes.Lines(text.Bytes()) {
		trimmed = append(append(trimmed, bytes.TrimRight(line, " \n")...), '\n')
	}
	_, err := out.Write(trimmed)
	return err
}

// WriteJSON writes a list that is not empty, an item at a time: a large study's takes a gigabyte.
func WriteJSON[T any](out io.Writer, list []T) error {
	before := "["
	for _, item := range list {
		text, err := json.MarshalIndent(item, "  ", "  ")
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(out, "%s\n  %s", before, text); err != nil {
			return err
		}
		before = ","
	}
	_, err := io.WriteString(out, "\n]\n")
	return err
}

// Tables returns every table that has something to show.
func Tables(results []*Result) []Table {
	tables := []Table{estimatesTable(results), bayesTable(results), fitTable(results), agreementTable(results), runsTable(results),
		rivalsTable(results), locationsTable(results), landingTable(results)}
	return slices.DeleteFunc(tables, func(t Table) bool { return len(t.Rows) == 0 })
}

func interval(value, low, high float64) string {
	return fmt.Sprintf("%.3f [%.3f, %.3f]", value, low, high)
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// flagged marks an estimate that is not to be taken at face value, and explains the mark below the table.
func (t *Table) flagged(e Estimate) string {
	text := interval(e.Estimate, e.Low, e.High)
	flag := func(note string) {
		if text += " " + note[:1]; !slices.Contains(t.Notes, note) {
			t.Notes = append(t.Notes, note)
		}
	}
	if e.AtBound {
		flag("* On a bound of the prior, 0 or 10.")
	}
	if !e.Identified {
		flag("? Not identified by these data: the interval spans over half of the prior.")
	}
	return text
}

func estimatesTable(results []*Result) Table {
	t := Table{Title: "Hit rates and parameters, with 95% intervals (Table 1)",
		Header: []string{"participant", "condition", "trials", "hits", "lambda", "phi"}}
	for _, r := range results {
		phi := t.flagged(r.Estimates[0])
		for c, rate := range r.HitRates {
			t.addFor(r, c == 0, rate.Condition, strconv.Itoa(rate.Trials), percent(rate.Observed), t.flagged(r.Estimates[1+c]), phi)
			phi = ""
		}
		if r.Damaged {
			t.Notes = append(t.Notes, r.Title()+" has a damaged journal. Where trials are lost, the rest of their block is left out, since its beliefs are unknown.")
		}
		if len(r.Overrides) > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("%s has trials from a rig that failed its check of %s.", r.Title(), strings.Join(r.Overrides, " and ")))
		}
	}
	return t
}

func bayesTable(results []*Result) Table {
	t := Table{Title: "Bayes factors for a difference in hit rate", Header: []string{"participant", "conditions", "odds", "favouring"}}
	for _, r := range results {
		for i, b := range r.BayesFactors {
			odds := fmt.Sprintf("%.4g", math.Pow(10, math.Abs(b.Log10)))
			if math.Abs(b.Log10) >= 4 {
				odds = fmt.Sprintf("10^%.1f", math.Abs(b.Log10))
			}
			verdict := []string{odds + " : 1", "a difference"}
			if b.Log10 < 0 {
				verdict = []string{"1 : " + odds, "no difference"}
			}
			t.addFor(r, i == 0, b.Condition+", "+b.Against, verdict[0], verdict[1])
		}
	}
	return t
}

func fitTable(results []*Result) Table {
	t := Table{Title: "Goodness of fit; r is between predicted and observed hit rates (Figure 6)",
		Header: []string{"participant", "log-likelihood", "r", "p", "bins", "trials left out"}}
	for _, r := range results {
		correlation, p, leftOut := "undefined", "", "none"
		if c := r.Correlation; c != nil {
			correlation, p = fmt.Sprintf("%.2f", c.R), fmt.Sprintf("%.2g", c.P)
		}
		if len(r.LeftOut) > 0 {
			leftOut = describeLeftOut(r.LeftOut)
		}
		t.add(r.Title(), fmt.Sprintf("%.3f", r.LogLikelihood), correlation, p, strconv.Itoa(len(r.Calibration)), leftOut)
	}
	return t
}

func agreementTable(results []*Result) Table {
	const shown = 5
	t := Table{Title: "How often a target equals an earlier one (Figure 3)", Header: []string{"participant", "condition", "lag 1", "2", "3", "4", "5"}}
	for _, r := range results {
		for c, lags := range groupBy(r.Agreement, func(a Agreement) string { return a.Condition }) {
			cells := make([]string, shown)
			for i, a := range lags[:min(len(lags), shown)] {
				cells[i] = percent(a.Mean)
			}
			t.addFor(r, c == 0, append([]string{lags[0].Condition}, cells...)...)
		}
	}
	return t
}

func runsTable(results []*Result) Table {
	t := Table{Title: "Hits after a run of one target: observed (predicted) (Figure 7)", Header: []string{"participant", "the run", "length 1", "2", "3", "4", "5+"}}
	for _, r := range results {
		for i, runs := range groupBy(r.Runs, func(run Run) bool { return run.Continues }) {
			cells := make([]string, longestRun)
			for _, run := range runs {
				cells[run.Length-1] = fmt.Sprintf("%.0f%% (%.0f%%)", 100*run.Observed, 100*run.Predicted)
			}
			t.addFor(r, i == 0, append([]string{runs[0].fate()}, cells...)...)
		}
	}
	return t
}

func (r Run) fate() string {
	if r.Continues {
		return "continues"
	}
	return "breaks"
}

func rivalsTable(results []*Result) Table {
	t := Table{Title: "Rival models: log-likelihood, where higher is better",
		Header: []string{"participant", "model", "phi", "all blocks", "held-out blocks", "against the paper's ± SE"}}
	for _, r := range results {
		for i, rival := range r.Rivals {
			difference := ""
			if i > 0 {
				difference = fmt.Sprintf("%+.1f ± %.1f", rival.Difference, rival.Error)
			}
			t.addFor(r, i == 0, strings.ReplaceAll(string(rival.Model), "_", " "), fmt.Sprintf("%.3f", rival.Phi),
				fmt.Sprintf("%.1f", rival.LogLikelihood), fmt.Sprintf("%.1f", rival.HeldOut), difference)
		}
		if r.Rivals == nil && r.Locations != nil {
			t.add(r.Title(), "not compared")
			t.Notes = []string{"Models are compared only where a condition has a second block to hold out."}
		}
	}
	return t
}

func locationsTable(results []*Result) Table {
	t := Table{Title: "A bias for each location; a positive one is harder to reach", Header: []string{"participant", "target", "phi", "bias"}}
	for _, r := range results {
		for k, l := range r.Locations {
			t.addFor(r, k == 0, l.Target, fmt.Sprintf("%.3f", l.Phi), fmt.Sprintf("%+.2f [%+.2f, %+.2f]", l.Bias, l.Low, l.High))
		}
	}
	return t
}

func landingTable(results []*Result) Table {
	t := Table{Title: "Where the finger lands; pull is the share of the way from the target to the expected place",
		Header: []string{"participant", "pull", "lambda", "scatter", "held-out error", "without pull"}}
	for _, r := range results {
		for _, l := range r.landings() {
			heldOut, baseline := "", ""
			if l.HeldOutError > 0 {
				heldOut, baseline = withUnit(l.HeldOutError, l.Unit), withUnit(l.BaselineError, l.Unit)
			}
			lambda := newEstimate("lambda", "", belief.Estimate{Mode: l.Lambda, Low: l.LambdaLow, High: l.LambdaHigh})
			t.add(r.Title(), interval(l.Pull, l.PullLow, l.PullHigh), t.flagged(lambda), withUnit(l.Scatter, l.Unit), heldOut, baseline)
		}
	}
	return t
}
