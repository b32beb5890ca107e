package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"handeye/display"
	"handeye/sessions/analysis"
	"handeye/sessions/journal"
	"handeye/units"
)

func inMilliseconds(d time.Duration, places int) string {
	return fixed(float64(units.InMilliseconds(d)), places)
}

func (g *group) timing(s *section) {
	p := s.part("Timing quality")
	if ok := g.trials.numbers("timing_ok"); len(ok) > 0 {
		spoiled := len(g.trials.with("timing_ok", 0))
		s.Tiles = append(s.Tiles, tile{fmt.Sprint(spoiled), "trials with spoiled timing", spoiled > 0})
	} else if len(g.trials) > 0 && g.has("timing_ok") {
		s.Tiles = append(s.Tiles, tile{"unknown", "timing of the stimuli", true})
	}
	t := newTable("The display", "session", "sitting", "refresh (Hz)", "jitter (ms)", "onsets", "trials", "spoiled", "unchecked", "missed refreshes", "display, touch and key latency (ms)", "overrides")
	for _, one := range g.sittings() {
		shown, lag := one.Setup.Display, one.Setup.Latency
		spoiled, unchecked, missed := len(one.trials.with("timing_ok", 0)), len(one.trials)-len(one.trials.numbers("timing_ok")), "unknown"
		rate := fixed(float64(units.RateOf(shown.Period)), 3)
		if shown.Onsets == display.OnsetsFromSwaps {
			rate += ", assumed"
		}
		if one.Ending != nil {
			missed = fmt.Sprint(one.Ending.MissedFrames)
		}
		t.addMarked(spoiled > 0 || len(one.Overrides) > 0, g.label(one.session), fmt.Sprint(one.Number), rate, inMilliseconds(shown.Jitter, 3), shown.Onsets,
			one.trials.count(), fmt.Sprint(spoiled), strings.TrimLeft(fmt.Sprint(unchecked), "0"), missed,
			inMilliseconds(lag.Display, 1)+", "+inMilliseconds(lag.Touch, 1)+", "+inMilliseconds(lag.Key, 1), strings.Join(one.Overrides, ", "))
	}
	t.Notes = []string{"A trial is spoiled if a change missed its nearest refresh. Latencies are those that the rig file states, and are applied to the times reported."}
	if uncertain := len(g.trials.with("input_uncertain", 1)); uncertain > 0 {
		t.Notes = append(t.Notes, "A device lost the moment of a key or touch in "+counted(uncertain, "trial")+".")
	}
	p.table(t)
	g.dropped(s, p)
	g.intervals(p)
	p.table(g.findings())
}

// timedColumns yields each column of a measured interval, with that of its plan.
func (g *group) timedColumns(yield func(shown, intended string) bool) {
	for _, c := range g.sessions[0].Columns {
		shown, intended := strings.Replace(c.Name, "_intended_ms", "_ms", 1), c.Name
		if planned, found := strings.CutPrefix(c.Name, "shown_"); found {
			shown, intended = c.Name, planned
		}
		if lasted := strings.Replace(c.Name, "_intended_ms", "_lasted_ms", 1); g.has(lasted) && lasted != c.Name {
			shown = lasted
		}
		if shown != intended && !yield(shown, intended) {
			return
		}
	}
}

// intervals sets each that the task planned against what was shown.
func (g *group) intervals(p *part) {
	t := newTable("Intervals as shown, in ms", "interval", "intended", "mean", "SD", "least error", "greatest error")
	worst := make([]float64, len(g.trials))
	for shown, intended := range g.timedColumns {
		errorOf := func(r *row) float64 { return r.number(shown) - r.number(intended) }
		for _, level := range g.intended(intended) {
			if errs, achieved := level.rows.values(errorOf), level.rows.numbers(shown); len(errs) > 0 {
				t.add(strings.TrimPrefix(strings.TrimSuffix(shown, "_ms"), "shown_"), level.rows.numbers(intended).extent(1), fixed(achieved.mean(), 2), fixed(achieved.sd(), 2), fixed(errs.least(), 2), fixed(errs.greatest(), 2))
			}
		}
		for i, r := range g.trials {
			if e := errorOf(r); e*e > worst[i]*worst[i] {
				worst[i] = e
			}
		}
	}
	var charts []analysis.Chart
	if len(t.Rows) > 0 && slices.Max(worst)-slices.Min(worst) > 0.01 {
		charts = append(charts, analysis.Chart{Across: "A trial's greatest error (ms)", Up: "Trials", Series: []analysis.Series{{Style: analysis.Bars, Points: sample(worst).histogram(worst)}}})
	}
	if light := g.trials.numbers("key_to_light_ms"); len(light) > 0 {
		t.add("key_to_light", "0.0", fixed(light.mean(), 2), fixed(light.sd(), 2), fixed(light.least(), 2), fixed(light.greatest(), 2))
		charts = append(charts, analysis.Chart{Across: "From the key to the first dot (ms)", Up: "Trials", Series: []analysis.Series{{Style: analysis.Bars, Points: light.histogram(light)}}})
	}
	p.table(t)
	g.charts(p, "Timing, over all trials", charts...)
}

// intended splits the trials by a planned interval, unless it takes many values.
func (g *group) intended(column string) []level {
	levels := g.trials.split(func(r *row) string { return fixed(r.number(column), 0) })
	if len(levels) > 4 {
		return []level{{rows: g.trials}}
	}
	return levels
}

// findings gives the rig's whole check for one session, and only its faults for several.
func (g *group) findings() *table {
	t := newTable("The rig's check", "session", "sitting", "topic", "verdict", "found")
	for _, one := range g.sittings() {
		for _, f := range one.Check {
			verdict := string(f.Verdict)
			if slices.Contains(one.Overrides, f.Override) {
				verdict = "OVERRIDE"
			}
			if f.Verdict != journal.Good || len(g.sessions) == 1 && (one.Number == 1 || one.RigChanged) {
				t.addMarked(f.Verdict != journal.Good, g.label(one.session), fmt.Sprint(one.Number), f.Topic, verdict, f.Found)
			}
		}
	}
	return t
}
