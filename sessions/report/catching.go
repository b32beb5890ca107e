package report

import (
	"fmt"
	"strings"

	"handeye/sessions/analysis"
)

// throws are a group's main ones, counted as the task counts them.
type throws struct {
	// judged were not repeated, and tracked had no gap in any stream.
	judged, tracked sheet
	// several is set for more than one participant, who are then the unit of every statistic.
	several bool
}

// measure is a row of the paper's group table, with what Binaee and others found in their ten participants.
type measure struct {
	column, name, paper string
	format              func(float64) string
	tested              bool
}

func catchingMeasures() []measure {
	return []measure{
		{"caught", "catch rate", "67% (SD 14%)", percent, false},
		{"gaze_displacement_ratio", "gaze displacement ratio", "0.95 (SD 0.11); p = 0.187", decimals(2), true},
		{"pursuit_gain", "pursuit gain", "0.94 (SD 0.11); p = 0.28", decimals(2), true},
		{"ball_displacement_deg", "ball's displacement (°)", "10.3 to 12.6, by condition", decimals(1), false},
		{"ball_speed_deg_s", "ball's speed (°/s)", "34.1 (SD 4.3)", decimals(1), false},
		{"gaze_error_deg", "gaze error (°)", "", decimals(2), false},
	}
}

func (t throws) where(keep func(*row) bool) throws {
	return throws{t.judged.where(keep), t.tracked.where(keep), t.several}
}

func (t throws) of(column string) sample {
	rows := t.tracked
	if column == "caught" {
		rows = t.judged
	}
	if t.several {
		return rows.each(column, sample.mean)
	}
	return rows.numbers(column)
}

func (t throws) means() (cells []string) {
	for _, m := range catchingMeasures() {
		cells = append(cells, m.format(t.of(m.column).mean()))
	}
	return cells
}

func (g *group) catchingResults(s *section, p *part) throws {
	var main sheet
	var scoredLive []string
	for _, session := range g.sessions {
		trials := session.final
		if trials == nil {
			trials, scoredLive = session.trials, append(scoredLive, session.Title())
		}
		main = append(main, trials.without("practice", 1)...)
	}
	t := throws{main.without("repeated", 1), main.with("tracking_ok", 1), len(main.byParticipant()) > 1}
	over := "throws"
	if t.several {
		over = "participants"
	}
	summary := newTable("Catching and gaze, over "+over, "measure", "n", "mean", "SD", "against 1", "the paper's ten people")
	var names []string
	for i, m := range catchingMeasures() {
		values, test := t.of(m.column), ""
		if names = append(names, m.name); len(values) == 0 {
			continue
		}
		if i < 3 {
			s.tile(m.format(values.mean()), m.name)
		}
		if m.tested {
			test = values.against(1)
		}
		sd := m.format(values.sd())
		if m.column == "caught" && !t.several {
			sd = ""
		}
		summary.add(m.name, fmt.Sprint(len(values)), m.format(values.mean()), sd, test, m.paper)
	}
	summary.Notes = []string{"Displacements are over the blank; speed, error and gain are at the reappearance. Gaze is scored with calibrations interpolated in time. " +
		"A throw that lost tracking is left out of these, and out of the catch rate if it was repeated. One with spoiled timing is kept."}
	if scoredLive != nil {
		summary.Notes = append(summary.Notes, "Gaze has its live scores instead, from the latest calibration, where a session could not be replayed to its end: "+listed(scoredLive, "and")+".")
	}
	p.table(summary)

	g.charts(p, "By the timing of the blank: means and standard errors over "+over,
		t.byTiming("caught", "Catch rate"), t.byTiming("gaze_displacement_ratio", "Gaze displacement ratio"), t.byTiming("pursuit_gain", "Pursuit gain"))
	travel, distance := g.gazeCharts()
	g.charts(p, "Mean gaze through the blank (to the dashed line), and where the ball passed the paddle", travel, distance,
		analysis.Chart{Across: "Rightward (cm)", Up: "Upward (cm)", Square: true, Series: outcomeClouds(t.judged, "caught", "caught", "missed", "offset_x_cm", "offset_y_cm")})

	conditions := newTable("Means by condition", append([]string{"seen before (ms)", "seen after (ms)", "throws"}, names...)...)
	for _, pre := range t.judged.by("pre_blank_ms") {
		for _, post := range pre.rows.by("post_blank_ms") {
			conditions.add(append([]string{pre.name, post.name, post.rows.count()}, t.timed(pre.name, post.name).means()...)...)
		}
	}
	p.table(conditions)
	if t.several {
		people := newTable("Means by participant", append([]string{"participant", "throws"}, names...)...)
		tracked := map[string]sheet{}
		for _, person := range t.tracked.byParticipant() {
			tracked[person.name] = person.rows
		}
		for _, person := range t.judged.byParticipant() {
			people.add(append([]string{person.name, person.rows.count()}, throws{person.rows, tracked[person.name], true}.means()...)...)
		}
		p.table(people)
	}
	live := g.measures("Departure from the LSTM's predictions, as scored live", t.tracked, func(name string) bool {
		return strings.HasPrefix(name, "model_") && name != "model_simulated"
	})
	if len(t.tracked.with("model_simulated", 1)) > 0 {
		live.Notes = []string{"The model was trained on SIMULATED throws."}
	}
	p.table(live)
	return t
}

func (t throws) timed(pre, post string) throws {
	return t.where(func(r *row) bool { return r.text("pre_blank_ms") == pre && r.text("post_blank_ms") == post })
}

func (t throws) byTiming(column, name string) analysis.Chart {
	chart := analysis.Chart{Across: "Seen before the blank (ms)", Up: name, Shares: column == "caught"}
	if !chart.Shares {
		chart.Guides = []float64{1}
	}
	for _, pre := range t.judged.by("pre_blank_ms") {
		chart.Levels = append(chart.Levels, pre.name)
	}
	posts := t.judged.by("post_blank_ms")
	for colour, post := range posts {
		series, aside := analysis.Series{Name: post.name + " ms after", Colour: colour}, 0.24*(float64(colour)+0.5)/float64(len(posts))-0.12
		for i, pre := range chart.Levels {
			values := t.timed(pre, post.name).of(column)
			series.Points = append(series.Points, analysis.Point{X: float64(i+1) + aside, Y: values.mean(), Spread: values.standardError()})
		}
		chart.Series = append(chart.Series, series)
	}
	return chart
}

func (g *group) catchingProcedure(t throws) string {
	words := g.settings.fill("The task was to catch a virtual ball of radius {ball.radius_m} m on a paddle of radius {paddle.radius_m} m. " +
		"The ball flew in a parabola, and was seen for {timing.pre_blank_ms} ms, hidden for {timing.blank_ms} ms")
	if shown := g.main.numbers("shown_blank_ms"); len(shown) > 0 {
		words += ", or as measured " + shown.withSD(decimals(1)) + " ms"
	}
	words += g.settings.fill(", and seen again for {timing.post_blank_ms} ms.")
	if moved := t.of("ball_displacement_deg"); len(moved) > 0 {
		words += fmt.Sprintf(" It moved %.1f° while hidden, and reappeared at %.1f°/s.", moved.mean(), t.of("ball_speed_deg_s").mean())
	}
	if len(t.of("pursuit_gain")) > 0 {
		words += g.settings.fill(" Pursuit gain was the speed of gaze over that of the ball about its reappearance, without saccades faster than {pursuit.saccade_deg_s}°/s.")
	}
	if used := g.eyeCalibrations().with("used", 1); len(used) > 0 {
		words += fmt.Sprintf(" Gaze was corrected by a homography, interpolated in time between calibrations (%d in all). At targets held out of the fit, its mean error was %s° within 10° of straight ahead",
			len(used), fixed(used.numbers("centre_deg").mean(), 2))
		if outer := used.numbers("periphery_deg"); len(outer) > 0 {
			words += " and " + fixed(outer.mean(), 2) + "° beyond"
		}
		words += "."
	}
	if g.settings["trackers"] == "" {
		return words + " Nothing was tracked: the paddle followed a pointer, and angles are from a fixed eye."
	}
	return words + fmt.Sprintf(" Tracking was lost in %d of the main throws, and %d of those were repeated.", len(g.main.with("tracking_ok", 0)), len(g.main.with("repeated", 1)))
}
