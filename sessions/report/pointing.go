package report

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"handeye/sessions/analysis"
)

const (
	// mostDots keeps a cloud light enough to draw and to print.
	mostDots = 800
	// mostExamples is how many people's blocks are shown trial by trial.
	mostExamples = 2
)

// unreported matches the running model's columns and others that no part of a report reads.
var unreported = regexp.MustCompile(`^(belief_|phi|lambda|p_hit|error_(arc|radial)_|reach_path|target_[xy]_)|surprise_bits|_raw_ms|_clock_s`)

func (g *group) pointingResults(ctx context.Context, s *section, p *part) error {
	s.tile(percent(g.main.each("hit", sample.mean).mean()), "hits")
	s.tile(suffixed(fixed(g.main.each("movement_time_ms", sample.median).mean(), 0), " ms"), "median movement time")

	if g.participants() > 1 {
		p.table(g.conditionMeans())
	}
	outcomes := []string{"hit", "miss", "late", "early", "none"}
	t := newTable("Outcomes of the main trials, and medians", slices.Concat([]string{"participant", "condition", "trials"}, outcomes, []string{"movement (ms)", "reaction (ms)", "error (°)"})...)
	for _, person := range g.main.byParticipant() {
		for _, condition := range person.rows.by("condition") {
			rows := condition.rows
			cells := []string{person.name, condition.name, rows.count()}
			for _, outcome := range outcomes {
				cells = append(cells, percent(float64(len(rows.where(func(r *row) bool { return r.text("outcome") == outcome })))/float64(len(rows))))
			}
			t.add(append(cells, fixed(rows.numbers("movement_time_ms").median(), 0), fixed(rows.numbers("reaction_time_ms").median(), 0), fixed(rows.numbers("error_deg").median(), 2))...)
			person.name = ""
		}
	}
	p.table(t)
	g.charts(p, "Hit rates, movement times and where touches landed", g.hitsByBlock(), g.movementTimes(), g.landings())
	p.table(g.measures("The reach and the saccade", g.main, func(name string) bool {
		return strings.HasPrefix(name, "reach_") || strings.HasPrefix(name, "saccade_")
	}))
	return g.beliefModel(ctx, s)
}

func (g *group) conditionMeans() *table {
	t := newTable("By condition: means over participants", "condition", "participants", "hits", "median movement (ms)", "median reaction (ms)", "median error (°)")
	for _, condition := range g.main.by("condition") {
		medians := func(column string, places int) string {
			return condition.rows.each(column, sample.median).withSD(decimals(places))
		}
		hits := condition.rows.each("hit", sample.mean)
		t.add(condition.name, fmt.Sprint(len(hits)), hits.withSD(percent), medians("movement_time_ms", 0), medians("reaction_time_ms", 0), medians("error_deg", 2))
	}
	return t
}

// hitsByBlock counts blocks within each condition, since the order of conditions is balanced.
func (g *group) hitsByBlock() analysis.Chart {
	chart := analysis.Chart{Across: "Block of the condition", Up: "Hit rate", Shares: true}
	for colour, condition := range g.main.by("condition") {
		var rates []sample
		for _, session := range condition.rows.split(func(r *row) string { return r.session.Dir }) {
			for i, block := range session.rows.by("block") {
				if i == len(rates) {
					rates = append(rates, nil)
				}
				rates[i] = append(rates[i], block.rows.numbers("hit").mean())
			}
		}
		series := analysis.Series{Name: condition.name, Colour: colour}
		for i, rate := range rates {
			if series.Points = append(series.Points, analysis.Point{X: float64(i + 1), Y: rate.mean(), Spread: rate.standardError()}); i == len(chart.Levels) {
				chart.Levels = append(chart.Levels, fmt.Sprint(i+1))
			}
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func (g *group) movementTimes() analysis.Chart {
	chart, all := analysis.Chart{Across: "Movement time (ms)", Up: "Trials"}, g.main.numbers("movement_time_ms")
	for colour, condition := range g.main.by("condition") {
		chart.Series = append(chart.Series, analysis.Series{Name: condition.name, Colour: colour, Style: analysis.Line, Points: condition.rows.numbers("movement_time_ms").histogram(all)})
	}
	return chart
}

func (g *group) landings() analysis.Chart {
	return analysis.Chart{Across: "x (cm)", Up: "y (cm)", Square: true, Series: outcomeClouds(g.main, "hit", "hit", "not hit", "touch_x_cm", "touch_y_cm")}
}

// outcomeClouds shows an even share of the rows, coloured by a column of yes and no.
func outcomeClouds(rows sheet, column, yes, no, across, up string) []analysis.Series {
	clouds := []analysis.Series{{Name: no, Colour: 1, Style: analysis.Cloud}, {Name: yes, Style: analysis.Cloud}}
	for i := 0; i < len(rows); i += 1 + (len(rows)-1)/mostDots {
		if outcome := rows[i].number(column); outcome == 0 || outcome == 1 {
			cloud := &clouds[int(outcome)]
			cloud.Points = append(cloud.Points, analysis.Point{X: rows[i].number(across), Y: rows[i].number(up)})
		}
	}
	return clouds
}

var paperFigure = regexp.MustCompile(`^fig(\d)-(block)?`)

func (g *group) beliefModel(ctx context.Context, s *section) error {
	p := s.part("Belief model")
	var all []*analysis.Session
	var unfit string
	for _, session := range g.sessions {
		all, unfit = append(all, session.forModel), cmp.Or(unfit, session.unfit)
	}
	if unfit != "" {
		p.say("It cannot be fitted: %s.", unfit)
		return nil
	}
	study := analysis.FromSessions(all)
	p.say("Tables and figures are numbered as in Ma-Wyatt and Navarro's paper. The model leaves out practice, early and missing touches, and spoiled timing. %s", strings.Join(study.Notes, " "))
	results, err := analysis.Analyse(ctx, study.People, analysis.Options{})
	if err != nil || len(results) == 0 {
		return err
	}
	for _, t := range analysis.Tables(results) {
		p.table(&table{Table: t})
	}
	examples := 0
	for _, r := range results[:min(len(results), mostExamples)] {
		examples += len(r.HitRates)
	}
	figures := analysis.Figures(results)
	// The small ones come first, to stand side by side.
	slices.SortStableFunc(figures, func(a, b analysis.Figure) int {
		return cmp.Compare(strings.Index(a.Name, "-block-"), strings.Index(b.Name, "-block-"))
	})
	for _, f := range figures {
		parts := paperFigure.FindStringSubmatch(f.Name)
		if parts != nil {
			f.Title += " (Figure " + parts[1] + ")"
		}
		if parts != nil && parts[2] != "" {
			if examples--; examples < 0 {
				continue
			}
		}
		p.figure(f)
	}
	if examples < 0 {
		p.say("Figures 4 and 5 are shown for the first %d participants. Each session's own report has the rest.", mostExamples)
	}
	return nil
}

func (g *group) pointingProcedure() string {
	achieved := func(column string) string { return g.main.numbers(column).withSD(decimals(1)) + " ms" }
	var conditions []string
	for _, condition := range g.main.by("condition") {
		conditions = append(conditions, fmt.Sprintf("%s (%s)", condition.name, counted(len(condition.rows), "trial")))
	}
	words := g.settings.fill("A key press started each trial. A dot {layout.dot_deg}° across appeared at the centre, and then a target at one of {layout.targets} places, "+
		"{layout.spacing_deg}° apart on an arc of radius {layout.radius_deg}°. ") +
		fmt.Sprintf("As measured, the first dot came %s after the key; from its onset, it went at %s, and the target came at %s and went at %s. ",
			achieved("key_to_light_ms"), achieved("intermediate_off_ms"), achieved("target_on_ms"), achieved("target_off_ms")) +
		g.settings.fill("A touch within {scoring.hit_radius_deg}° of the target and {timeline.deadline_ms} ms of the key was a hit, and won {scoring.hit_points} points; a late one scored {scoring.late_points}. ") +
		"Targets came in blocks of " + g.settings.text("design.trials_per_block") + ", and were " + listed(conditions, "or") + "."
	if file := g.settings.text("design.sequence_file"); file != "" {
		words += " The sequence of targets was read from " + file + "."
	} else if strings.Contains(words, "sequential") {
		words += g.settings.fill(" A sequential target repeated the last with probability {design.repeat_probability}, and was otherwise drawn afresh.")
	}
	if numberOf(g.settings["tailoring.hit_rate"]) > 0 {
		words += g.settings.fill(" The target's onset was tailored to each participant, for a hit rate of {tailoring.hit_rate}.")
	}
	return words
}
