package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"handeye/protocol"
	"handeye/sessions/analysis"
)

const (
	mostLevels = 12
	mostCharts = 12
	reaction   = "reaction_time_ms"
)

// isBookkeeping is true of columns that count or stamp trials, and measure nothing.
func isBookkeeping(name string) bool {
	return strings.Contains(name, "_raw_") || strings.HasSuffix(name, "_clock_s") || slices.Contains([]string{
		"participant", "practice", "block", "trial", "trial_in_block", "attempt", "repeated", "total_points", "timing_ok", "simulated", "sitting", "overrides",
	}, name)
}

// anyResults knows a task by its columns alone. Those before the first result are taken for its variables. It
// returns what the methods can say of the procedure.
func (g *group) anyResults(s *section, p *part) string {
	s.tile(percent(g.main.each("hit", sample.mean).mean()), "hits")
	s.tile(suffixed(fixed(g.main.each(reaction, sample.median).mean(), 0), " ms"), "median reaction time")
	var summaries []string
	for _, session := range g.sessions {
		if session.summary != "" {
			summaries = append(summaries, strings.TrimSpace(g.label(session)+"\n"+session.summary))
		}
	}
	if summaries != nil {
		p.Blocks = append(p.Blocks, block{Listing: &listing{"The task's own summary", strings.Join(summaries, "\n\n"), len(g.sessions) == 1}})
	}
	columns := g.sessions[0].Columns
	variables := slices.IndexFunc(columns, func(c protocol.Column) bool { return c.Name == "outcome" || c.Name == "hit" || c.Name == reaction })
	t := newTable("The main trials by each variable, and by outcome", "column", "value", "trials", "hits", "median reaction time (ms)")
	over := "trials"
	if g.participants() > 1 {
		over, t.Notes = "participants", []string{"Hits and times are means over participants."}
	}
	var charts []analysis.Chart
	var factors, varied []string
	for i, c := range columns {
		isVariable := i < variables || variables < 0
		if isBookkeeping(c.Name) || !isVariable && c.Name != "outcome" {
			continue
		}
		levels := g.main.by(c.Name)
		if isVariable && variables >= 0 && len(levels) > 1 {
			varied = append(varied, g.variation(c.Name, levels))
		}
		switch {
		case len(levels) > mostLevels && len(g.sessions) == 1:
			charts = append(charts, g.trace(c.Name))
		case len(levels) <= mostLevels && (len(levels) > 1 || !isVariable):
			factors = append(factors, c.Name)
			for _, level := range levels {
				t.add(c.Name, level.name, level.rows.count(), level.rows.each("hit", sample.mean).withSD(percent), level.rows.each(reaction, sample.median).withSD(decimals(0)))
			}
			if isVariable {
				charts = append(charts, g.byLevel(c.Name, levels, "hit", "Hit rate"), g.byLevel(c.Name, levels, reaction, "Mean reaction time (ms)"))
			}
		}
	}
	p.table(t)
	times := g.main.numbers(reaction)
	charts = append(charts[:min(len(charts), mostCharts-1)], analysis.Chart{Across: "Reaction time (ms)", Up: "Trials", Series: []analysis.Series{{Style: analysis.Bars, Points: times.histogram(times)}}})
	g.charts(p, "The main trials, with means and standard errors over "+over, charts...)
	p.table(g.measures("Every measure that varied, over the main trials", g.main, func(name string) bool { return !isBookkeeping(name) && !slices.Contains(factors, name) }))
	if varied == nil {
		return fmt.Sprintf("The protocol was “%s”.", g.name)
	}
	return fmt.Sprintf("The protocol, “%s”, varied %s.", g.name, listed(varied, "and"))
}

func (g *group) variation(name string, levels []level) string {
	var names []string
	for _, level := range levels {
		names = append(names, level.name)
	}
	if len(levels) <= mostLevels {
		return name + " (" + listed(names, "or") + ")"
	} else if values := g.main.numbers(name); len(values) > 0 {
		return name + " (" + values.extent(values.decimals()) + ")"
	}
	return name + " (" + counted(len(levels), "value") + ")"
}

func (g *group) byLevel(across string, levels []level, column, up string) analysis.Chart {
	chart := analysis.Chart{Across: across, Up: up, Shares: column == "hit", Series: make([]analysis.Series, 1)}
	for i, level := range levels {
		values := level.rows.numbers(column)
		if g.participants() > 1 {
			values = level.rows.each(column, sample.mean)
		}
		// A long name would run into its neighbours. The table has it whole.
		name := []rune(level.name)
		if room := max(48/len(levels), 5); len(name) > room {
			name = append(name[:room-1], '…')
		}
		chart.Levels = append(chart.Levels, string(name))
		chart.Series[0].Points = append(chart.Series[0].Points, analysis.Point{X: float64(i + 1), Y: values.mean(), Spread: values.standardError()})
	}
	return chart
}

// trace shows a variable of many values, such as a staircase's, trial by trial.
func (g *group) trace(name string) analysis.Chart {
	return analysis.Chart{Across: "Trial", Up: name, Series: outcomeClouds(g.main, "hit", "hit", "not hit", "trial", name)}
}

// measures describes each of the chosen columns that holds numbers, unless they are all alike.
func (g *group) measures(title string, rows sheet, chosen func(name string) bool) *table {
	t := newTable(title, "column", "n", "mean", "SD", "median", "range", "meaning")
	for _, c := range g.columns() {
		if !chosen(c.Name) {
			continue
		}
		if values := rows.numbers(c.Name); len(values) > 0 && values.sd() != 0 {
			places := values.decimals()
			t.add(c.Name, strconv.Itoa(len(values)), fixed(values.mean(), places), fixed(values.sd(), places), fixed(values.median(), places), values.extent(places), c.Meaning)
		}
	}
	return t
}
