package analysis

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// Figures returns the paper's figures, and those of any extensions. Most have a panel for each person.
func Figures(results []*Result) []Figure {
	var conditions []string
	for _, r := range results {
		conditions = append(conditions, r.person.ConditionNames...)
	}
	slices.SortFunc(conditions, compareConditions)
	conditions = slices.Compact(conditions)
	markOf := func(condition string) mark { return seriesMark(slices.Index(conditions, condition)) }

	figures := slices.Concat(
		pages("fig3-agreement", "Agreement between targets by lag: mean and SD over blocks", results,
			func(r *Result) panel { return agreementPanel(r, markOf) }),
		blockFigures(results),
		pages("fig6-calibration", "Observed against predicted hit rates, with 95% intervals", results,
			func(r *Result) panel { return calibrationPanel(r, markOf) }),
		pages("fig7-runs", "Hit rate by run length, with 95% intervals; the lines are the model", results, runsPanel),
		pages("locations", "The bias of each location, with 95% intervals", having(results, func(r *Result) bool { return r.Locations != nil }), locationsPanel),
		pages("landing", "Touches, targets, and where the mean touch would be with no pull", having(results, func(r *Result) bool { return r.Landing != nil }), landingPanel),
	)
	// Names that differ only in case or punctuation must not share a file.
	taken := map[string]bool{}
	for i := range figures {
		for name, n := figures[i].Name, 2; taken[strings.ToLower(figures[i].Name)]; n++ {
			figures[i].Name = name + "-" + strconv.Itoa(n)
		}
		taken[strings.ToLower(figures[i].Name)] = true
	}
	return figures
}

func having(results []*Result, has func(*Result) bool) []*Result {
	return slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return !has(r) })
}

func pages(name, title string, results []*Result, draw func(*Result) panel) (figures []Figure) {
	const perPage = 12
	for page := range slices.Chunk(results, perPage) {
		figure := Figure{Name: name, Title: title, columns: 3, panelSize: vg.Point{X: 6 * vg.Centimeter, Y: 6 * vg.Centimeter}}
		if len(page) == 4 {
			figure.columns = 2
		}
		figure.panels = func() (panels []*plot.Plot) {
			for _, r := range page {
				panels = append(panels, draw(r).Plot)
			}
			return panels
		}
		figures = append(figures, figure)
	}
	return figures
}

func agreementPanel(r *Result, markOf func(string) mark) panel {
	p := newPanel(r.Title(), "Lag (trials)", "Probability of agreement")
	for _, lags := range groupBy(r.Agreement, func(a Agreement) string { return a.Condition }) {
		var means, above, below plotter.XYs
		for _, a := range lags {
			x := float64(a.Lag)
			means, above, below = append(means, plotter.XY{X: x, Y: a.Mean}), append(above, plotter.XY{X: x, Y: a.Mean + a.SD}), append(below, plotter.XY{X: x, Y: a.Mean - a.SD})
		}
		m := markOf(lags[0].Condition)
		p.line(above, grey(), 1, 1.5)
		p.line(below, grey(), 1, 1.5)
		p.Legend.Add(lags[0].Condition, p.line(means, m.edge), p.dots(means, m))
	}
	top := min(max(1.15*p.Y.Max, 0.6), 1)
	shares(&p.Y, 0)
	p.Legend.Top, p.Y.Max = true, top
	var lags []string
	for lag := range longestLag {
		lags = append(lags, strconv.Itoa(lag+1))
	}
	named(&p.X, lags...)
	return p
}

func blockFigures(results []*Result) (figures []Figure) {
	for _, r := range results {
		for _, trials := range groupBy(r.Examples, func(t Trial) string { return t.Condition }) {
			first, number := trials[0], "fig4"
			if strings.EqualFold(first.Condition, "independent") {
				number = "fig5"
			}
			title := fmt.Sprintf("%s, %s, block %s", r.Title(), first.Condition, first.Block)
			if slices.ContainsFunc(r.person.BlockNames, func(b BlockName) bool { return b.Session != first.Session }) {
				title += " of session " + first.Session
			}
			figures = append(figures, Figure{Name: number + "-block-" + fileWord(r.Title()) + "-" + fileWord(first.Condition), Title: title,
				columns: 1, panelSize: vg.Point{X: 18 * vg.Centimeter, Y: 4.2 * vg.Centimeter},
				panels: func() []*plot.Plot { return blockPanels(title, trials, r.person.TargetNames) }})
		}
	}
	return figures
}

func fileWord(name string) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return fmt.Sprintf("%.24s", strings.Join(words, "_"))
}

func blockPanels(title string, trials []Trial, targets []string) []*plot.Plot {
	upper, lower := newPanel(title, "", "Predicted hit probability"), newPanel("", "Trial", "Target")
	for p, height := range map[panel]func(Trial) float64{
		upper: func(t Trial) float64 { return t.Predicted },
		lower: func(t Trial) float64 { return float64(slices.Index(targets, t.Target) + 1) },
	} {
		var all plotter.XYs
		byKind := map[string]plotter.XYs{}
		for _, t := range trials {
			point, kind := plotter.XY{X: float64(t.Trial), Y: height(t)}, "miss"
			if !t.InLikelihood {
				kind = "left out"
			} else if t.Hit {
				kind = "hit"
			}
			all, byKind[kind] = append(all, point), append(byKind[kind], point)
		}
		p.line(all, grey())
		for i, kind := range []string{"hit", "miss", "left out"} {
			if m := []mark{seriesMark(0), seriesMark(1), {grey(), grey()}}[i]; byKind[kind] != nil {
				if dots := p.dots(byKind[kind], m); p == upper {
					p.Legend.Add(kind, dots)
				}
			}
		}
		// The legend stands to the right of the last trial.
		p.X.Min, p.X.Max = 0, 1.1*float64(len(trials))
		p.X.Tick.Marker = plot.ConstantTicks(roundTicks(0, float64(len(trials))))
	}
	shares(&upper.Y, 0)
	named(&lower.Y, targets...)
	return []*plot.Plot{upper.Plot, lower.Plot}
}

func calibrationPanel(r *Result, markOf func(string) mark) panel {
	title := r.Title()
	if r.Correlation != nil {
		title += fmt.Sprintf(", r = %.2f", r.Correlation.R)
	}
	p, low := newPanel(title, "Predicted hit probability", "Observed hit rate"), 1.0
	p.line(plotter.XYs{{}, {X: 1, Y: 1}}, grey(), 2, 2)
	for _, bin := range r.Calibration {
		p.bar(bin.Predicted, bin.Low, bin.High, grey())
		low = min(low, bin.Low, bin.Predicted)
	}
	for _, bins := range groupBy(r.Calibration, func(b Bin) string { return b.Condition }) {
		var points plotter.XYs
		for _, bin := range bins {
			points = append(points, plotter.XY{X: bin.Predicted, Y: bin.Observed})
		}
		// A legend of one entry would pass for a point.
		if dots := p.dots(points, markOf(bins[0].Condition)); len(r.HitRates) > 1 {
			p.Legend.Add(bins[0].Condition, dots)
		}
	}
	shares(&p.X, low)
	shares(&p.Y, low)
	return p
}

func runsPanel(r *Result) panel {
	p, low := newPanel(r.Title(), "Length of the run before", "Hit rate"), 1.0
	for _, runs := range groupBy(r.Runs, func(run Run) bool { return run.Continues }) {
		colour, shift := grey(), 0.05
		if runs[0].Continues {
			colour, shift = color.Black, -shift
		}
		var observed, predicted plotter.XYs
		for _, run := range runs {
			x := float64(run.Length) + shift
			p.bar(x, run.Low, run.High, colour)
			observed, predicted = append(observed, plotter.XY{X: x, Y: run.Observed}), append(predicted, plotter.XY{X: x, Y: run.Predicted})
			low = min(low, run.Low, run.Predicted)
		}
		p.Legend.Add("run "+runs[0].fate(), p.line(predicted, colour), p.dots(observed, mark{colour, colour}))
	}
	p.Legend.Left = true
	named(&p.X, "1", "2", "3", "4", "5+")
	shares(&p.Y, max(low-0.15*(1-low), 0))
	return p
}

func locationsPanel(r *Result) panel {
	p := newPanel(r.Title(), "Target", "Bias (log phi; higher is harder)")
	p.line(plotter.XYs{{}, {X: float64(len(r.Locations) + 1)}}, grey(), 2, 2)
	for k, l := range r.Locations {
		p.bar(float64(k+1), l.Low, l.High, color.Black)
		p.dots(plotter.XYs{{X: float64(k + 1), Y: l.Bias}}, seriesMark(1))
	}
	named(&p.X, r.person.TargetNames...)
	return p
}

func landingPanel(r *Result) panel {
	const mostTouches = 1000
	person, unit := r.person, ""
	if person.Unit != "" {
		unit = " (" + person.Unit + ")"
	}
	p := newPanel(r.Title(), "x"+unit, "y"+unit)
	var targets, means plotter.XYs
	touches := map[bool]plotter.XYs{}
	for k, t := range r.Targets {
		target, offset := plotter.XY{X: t.X * person.Radius, Y: t.Y * person.Radius}, r.Landing.Offsets[k]
		targets, means = append(targets, target), append(means, plotter.XY{X: target.X + offset.X, Y: target.Y + offset.Y})
	}
	seen, every := 0, 1+(r.Landing.Touches-1)/mostTouches
	for _, block := range person.Blocks {
		for _, t := range block.Trials {
			if t.Counted && t.Landed {
				if seen++; seen%every == 0 {
					touches[t.Hit] = append(touches[t.Hit], plotter.XY{X: targets[t.Target].X + t.Error.X*person.Radius, Y: targets[t.Target].Y + t.Error.Y*person.Radius})
				}
			}
		}
	}
	for _, series := range []struct {
		name   string
		points plotter.XYs
		mark   mark
		radius vg.Length
	}{
		{"hit", touches[true], mark{grey(), grey()}, 0.6}, {"miss", touches[false], seriesMark(3), 0.6},
		{"target", targets, seriesMark(0), 3}, {"with no pull", means, seriesMark(1), 1.3},
	} {
		dots := p.dots(series.points, series.mark)
		dots.Radius = series.radius
		p.Legend.Add(series.name, dots)
	}
	p.Y.Min -= 0.4 * (p.Y.Max - p.Y.Min) // room for the legend
	squareUp(p)
	return p
}
