package analysis

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
)

// Chart is a panel for data of any task, drawn like the paper's.
type Chart struct {
	Title, Across, Up string
	Series            []Series
	// Levels, if any, name the places 1, 2, 3... across.
	Levels []string
	// Guides are heights at which to rule a dashed line, and Marks places across.
	Guides, Marks []float64
	// Shares keeps the upright axis between 0 and 1. Square gives both axes one range.
	Shares, Square bool
}

// Series is points that are drawn alike.
type Series struct {
	// Name puts it in the legend.
	Name   string
	Points []Point
	Style  Style
	// Colour counts from 0 in a palette for readers of any colour vision. -1 is grey.
	Colour int
}

// Point has a bar that reaches Spread above and below it. One that is not finite is left out.
type Point struct{ X, Y, Spread float64 }

// Style is how a series is drawn.
type Style int

// The styles. Bars need evenly spaced points.
const (
	Joined Style = iota
	Line
	Cloud
	Bars
)

// ChartFigure puts up to three charts in a row.
func ChartFigure(title string, charts ...Chart) Figure {
	size := vg.Point{X: 18 * vg.Centimeter / vg.Length(min(max(len(charts), 2), 3)), Y: 6 * vg.Centimeter}
	if slices.ContainsFunc(charts, func(c Chart) bool { return c.Square }) {
		size.X = size.Y
	}
	return Figure{Name: fileWord(title), Title: title, columns: 3, panelSize: size, panels: func() (panels []*plot.Plot) {
		for _, chart := range charts {
			panels = append(panels, chart.draw().Plot)
		}
		return panels
	}}
}

func (c Chart) draw() panel {
	p, legend := newPanel(c.Title, c.Across, c.Up), 0
	for _, s := range c.Series {
		if thumbnails := s.draw(p); s.Name != "" && thumbnails != nil {
			p.Legend.Add(s.Name, thumbnails...)
			legend++
		}
	}
	if c.Levels != nil {
		named(&p.X, c.Levels...)
	}
	if p.X.Min > p.X.Max || p.Y.Min > p.Y.Max {
		p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	}
	for _, height := range c.Guides {
		p.line(plotter.XYs{{X: p.X.Min, Y: height}, {X: p.X.Max, Y: height}}, grey(), 2, 2)
	}
	for _, place := range c.Marks {
		p.line(plotter.XYs{{X: place, Y: p.Y.Min}, {X: place, Y: p.Y.Max}}, grey(), 2, 2)
	}
	if c.Shares {
		shares(&p.Y, 0)
	}
	// The legend stands above the data.
	p.Legend.Top, p.Y.Max = true, p.Y.Max+0.1*float64(legend)*(p.Y.Max-p.Y.Min)
	if c.Square {
		squareUp(p)
	}
	return p
}

func (s Series) draw(p panel) []plot.Thumbnailer {
	m := mark{grey(), grey()}
	if s.Colour >= 0 {
		m = seriesMark(2 + s.Colour)
	}
	var points plotter.XYs
	for _, at := range s.Points {
		if sum := at.X + at.Y; math.IsNaN(sum) || math.IsInf(sum, 0) {
			continue
		}
		if points = append(points, plotter.XY{X: at.X, Y: at.Y}); at.Spread > 0 && !math.IsInf(at.Spread, 0) {
			p.bar(at.X, at.Y-at.Spread, at.Y+at.Spread, m.edge)
		}
	}
	switch {
	case points == nil:
		return nil
	case s.Style == Line:
		return []plot.Thumbnailer{p.line(points, m.edge)}
	case s.Style == Cloud:
		dots := p.dots(points, m)
		key := *dots // larger, so that it does not pass for a point
		dots.Radius, key.Radius = 1.1, 2.5
		return []plot.Thumbnailer{&key}
	case s.Style == Bars:
		bars := &plotter.Histogram{Width: (points[len(points)-1].X - points[0].X) / float64(max(len(points)-1, 1)), FillColor: m.edge}
		bars.Color, bars.LineStyle.Width = color.White, 0.3
		for _, at := range points {
			bars.Bins = append(bars.Bins, plotter.HistogramBin{Min: at.X - bars.Width/2, Max: at.X + bars.Width/2, Weight: at.Y})
		}
		p.Add(bars)
		return []plot.Thumbnailer{bars}
	}
	return []plot.Thumbnailer{p.line(points, m.edge), p.dots(points, m)}
}

// roundTicks steps by 1, 2 or 5 in some decade. The library's own labels can be rounded to a wrong value.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	const most = 6
	step := math.Pow(10, math.Floor(math.Log10((high-low)/most)))
	for _, factor := range []float64{2, 2.5, 2} {
		if (high-low)/step > most {
			step *= factor
		}
	}
	decimals := max(0, -int(math.Floor(math.Log10(step)+1e-9)))
	for i := range most + 1 {
		if value := (math.Ceil(low/step-1e-9) + float64(i)) * step; value <= high+step*1e-9 {
			ticks = append(ticks, plot.Tick{Value: min(max(value, low), high), Label: strconv.FormatFloat(value, 'f', decimals, 64)})
		}
	}
	return ticks
}

// squareUp gives both axes one range, which keeps a panel nearly true to shape.
func squareUp(p panel) {
	half := max(p.X.Max-p.X.Min, p.Y.Max-p.Y.Min) / 2
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		middle := (axis.Min + axis.Max) / 2
		axis.Min, axis.Max = middle-half, middle+half
	}
}
