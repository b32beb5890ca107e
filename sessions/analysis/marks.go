package analysis

import (
	"image/color"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

func grey() color.Color { return color.Gray{Y: 150} }

// mark is a dot with a fill and an edge, so that series differ in black and white too.
type mark struct{ fill, edge color.Color }

// seriesMark is the paper's white and black, and then colours from Okabe and Ito's palette.
func seriesMark(series int) mark {
	if series < 2 {
		return mark{[]color.Color{color.White, color.Black}[series], color.Black}
	}
	colours := []color.RGBA{{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255}, {230, 159, 0, 255}}
	colour := colours[(series-2)%len(colours)]
	if (series-2)/len(colours)%2 == 1 {
		return mark{color.White, colour}
	}
	return mark{colour, colour}
}

// Colour returns one of a few colours that colour-blind readers can tell apart.
func Colour(series int) color.Color { return seriesMark(2 + series).edge }

// DrawGlyph implements draw.GlyphDrawer.
func (m mark) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	// Four Bézier curves, because vgpdf draws a small arc as a hexagon.
	const handle = 0.5523
	var circle vg.Path
	from := vg.Point{X: style.Radius}
	circle.Move(at.Add(from))
	for range 4 {
		to := vg.Point{X: -from.Y, Y: from.X}
		circle.CubeTo(at.Add(from).Add(to.Scale(handle)), at.Add(to).Add(from.Scale(handle)), at.Add(to))
		from = to
	}
	circle.Close()
	c.SetColor(m.fill)
	c.Fill(circle)
	if m.edge != m.fill {
		c.SetLineStyle(draw.LineStyle{Color: m.edge, Width: 0.5})
		c.Stroke(circle)
	}
}

// panel is a plot with fixed axes.
type panel struct{ *plot.Plot }

// NewPlot returns an empty panel in the same type and sizes as the fit's.
func NewPlot(title, across, up string) *plot.Plot { return newPanel(title, across, up).Plot }

func newPanel(title, across, up string) panel {
	p := plot.New()
	p.BackgroundColor = nil // the page is white
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, across, up
	for size, styles := range map[vg.Length][]*text.Style{
		9: {&p.Title.TextStyle}, 8: {&p.X.Label.TextStyle, &p.Y.Label.TextStyle}, 7: {&p.X.Tick.Label, &p.Y.Tick.Label, &p.Legend.TextStyle},
	} {
		for _, style := range styles {
			style.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
		}
	}
	p.Title.Padding, p.X.Label.Padding, p.Y.Label.Padding = 3, 2, 2
	p.X.Tick.Length, p.Y.Tick.Length, p.Legend.ThumbnailWidth, p.Legend.Padding = 3, 3, 10, 1
	p.X.Tick.Marker, p.Y.Tick.Marker = plot.TickerFunc(roundTicks), plot.TickerFunc(roundTicks)
	return panel{p}
}

func (p panel) line(points plotter.XYs, colour color.Color, dashes ...vg.Length) *plotter.Line {
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 0.7, Dashes: dashes}}
	p.Add(line)
	return line
}

func (p panel) dots(points plotter.XYs, m mark) *plotter.Scatter {
	dots := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: m.edge, Radius: 2, Shape: m}}
	p.Add(dots)
	return dots
}

// bar draws an interval.
func (p panel) bar(x, low, high float64, colour color.Color) {
	p.line(plotter.XYs{{X: x, Y: low}, {X: x, Y: high}}, colour).Width = 0.5
}

// shares labels an axis from a tenth at or below low, up to 1.
func shares(axis *plot.Axis, low float64) {
	first, step := min(int(10*low), 8), 1
	if first < 5 {
		first, step = first/2*2, 2
	}
	var ticks plot.ConstantTicks
	for tenth := first; tenth <= 10; tenth += step {
		ticks = append(ticks, plot.Tick{Value: float64(tenth) / 10, Label: strconv.FormatFloat(float64(tenth)/10, 'f', 1, 64)})
	}
	axis.Min, axis.Max, axis.Tick.Marker = ticks[0].Value, 1, ticks
}

// named labels an axis at 1, 2, 3..., leaving out some of many names.
func named(axis *plot.Axis, names ...string) {
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += 1 + (len(names)-1)/10 {
		ticks = append(ticks, plot.Tick{Value: float64(i + 1), Label: names[i]})
	}
	axis.Min, axis.Max, axis.Tick.Marker = 0.6, float64(len(names))+0.4, ticks
}
