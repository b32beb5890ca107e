package analysis

import (
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// NewFigure lets other analyses lay their panels out as the fit's are.
func NewFigure(name string, columns int, panelSize vg.Point, panels func() []*plot.Plot) Figure {
	return Figure{Name: name, columns: columns, panelSize: panelSize, panels: panels}
}

// NewPlot returns an empty panel in the same type and sizes.
func NewPlot(title, across, up string) *plot.Plot { return newPanel(title, across, up).Plot }

// Colour returns one of a few colours that colour-blind readers can tell apart.
func Colour(series int) color.Color { return seriesMark(2 + series).edge }
