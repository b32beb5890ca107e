package training

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"handeye/model/features"
	"handeye/model/forecast"
	"handeye/sessions/analysis"
	"handeye/units"
)

// figures returns the paper's Figs. 4, 5 and 6. The mark of simulated data is on every panel, so cropping keeps it.
func figures(results []*result, simulated bool) []analysis.Figure {
	figure := func(name string, columns int, width, height vg.Length, panels func() []*plot.Plot) analysis.Figure {
		return analysis.NewFigure(name, columns, vg.Point{X: width * vg.Centimeter, Y: height * vg.Centimeter}, func() []*plot.Plot {
			all := panels()
			for _, p := range all {
				if simulated {
					p.Title.Text += " (simulated)"
				}
			}
			return all
		})
	}
	all := []analysis.Figure{figure("fig4-windows", 1, 12, 8, func() []*plot.Plot { return []*plot.Plot{windowsPanel(results)} })}
	for _, r := range results {
		all = append(all,
			figure(rmseFigure(r.Frames), 1, 10, 6.5, r.rmsePanels),
			figure(fmt.Sprintf("fig6-ablation-%dms", milliseconds(r.Frames)), 3, 7.5, 9, r.ablationPanels))
	}
	return all
}

func rmseFigure(frames int) string { return fmt.Sprintf("fig5-rmse-%dms", milliseconds(frames)) }

func distancePanel(title, up string) *plot.Plot {
	p := analysis.NewPlot(title, "Prediction distance (ms)", up)
	p.Legend.Top, p.Legend.Left, p.Legend.ThumbnailWidth = true, true, 14
	p.X.Min, p.X.Max, p.Y.Min = 0, 500, 0
	return p
}

func lineOf(predictor int, colour color.Color) *plotter.Line {
	dashes := [predictors][]vg.Length{byRegression: {4, 2}, byMean: {1, 1.5}}
	return &plotter.Line{LineStyle: draw.LineStyle{Color: colour, Width: 0.9, Dashes: dashes[predictor]}}
}

func (r *result) addCurve(p *plot.Plot, predictor int, colour color.Color, height func(*forecast.Error) float64) *plotter.Line {
	line := lineOf(predictor, colour)
	for d := range r.errors[predictor] {
		line.XYs = append(line.XYs, plotter.XY{X: float64(units.InMilliseconds(features.Distance(d))), Y: height(&r.errors[predictor][d])})
	}
	p.Add(line)
	return line
}

func windowsPanel(results []*result) *plot.Plot {
	p := distancePanel("Test error by window", "Mean squared error of the z-scored outputs")
	mse := func(e *forecast.Error) float64 { return e.MSE }
	for i, r := range results {
		r.addCurve(p, byRegression, analysis.Colour(i), mse)
		p.Legend.Add(fmt.Sprintf("LSTM, %d ms", milliseconds(r.Frames)), r.addCurve(p, byLSTM, analysis.Colour(i), mse))
	}
	p.Legend.Add("Linear regression, same window", lineOf(byRegression, color.Black))
	p.Y.Max *= 1.3 // room for the legend
	return p
}

func (r *result) rmsePanels() (panels []*plot.Plot) {
	add := func(what, unit string, factor float64, outputs ...int) {
		p := distancePanel(fmt.Sprintf("%s, %d ms window", what, milliseconds(r.Frames)), "RMSE ("+unit+")")
		for i, feature := range outputs {
			rmse := func(e *forecast.Error) float64 { return factor * e.RMSE[feature] }
			r.addCurve(p, byMean, analysis.Colour(i), rmse)
			p.Legend.Add(label(feature), r.addCurve(p, byLSTM, analysis.Colour(i), rmse))
		}
		p.Legend.Add("Per-frame mean", lineOf(byMean, color.Black))
		p.Y.Max *= 1.4
		panels = append(panels, p)
	}
	if r.Gaze {
		add("Gaze", "degrees", 1, features.GazeAzimuth, features.GazeElevation)
	}
	if r.Paddle {
		add("Paddle", "cm", 100, features.PaddleX, features.PaddleY, features.PaddleZ)
	}
	return panels
}

func label(feature int) string {
	return [features.Count]string{
		"Paddle x", "Paddle y", "Paddle z", "Paddle roll", "Paddle pitch", "Paddle yaw", "Gaze azimuth", "Gaze elevation",
		"Ball azimuth", "Ball elevation", "Ball azimuth rate", "Ball elevation rate", "Ball depth", "Ball size", "Ball expansion", "Ball depth rate",
	}[feature]
}

// shares is an ablation map as a grid, with the first input on top.
type shares [][]float64

func (s shares) Dims() (columns, rows int) { return len(s[0]), len(s) }
func (s shares) Z(column, row int) float64 { return s[len(s)-1-row][column] }
func (shares) X(column int) float64        { return float64(column) }
func (shares) Y(row int) float64           { return float64(row) }

// Colors makes the grid its own palette, from black at 0 to white at 1.
func (shares) Colors() []color.Color { return analysis.Greys() }

func (r *result) ablationPanels() (panels []*plot.Plot) {
	var across, up plot.ConstantTicks
	for o, feature := range r.Outputs {
		across = append(across, plot.Tick{Value: float64(o), Label: label(feature) + " "})
	}
	for i, feature := range r.Inputs {
		up = append(up, plot.Tick{Value: float64(len(r.Inputs) - 1 - i), Label: label(feature)})
	}
	for _, a := range r.ablations {
		p := analysis.NewPlot(fmt.Sprintf("%d ms window, %d ms ahead", milliseconds(r.Frames), milliseconds(a.Subnetwork+1)), "Output (white: its largest loss)", "Input removed")
		grid := shares(a.Scaled)
		p.Add(&plotter.HeatMap{GridXYZ: grid, Palette: grid, Min: 0, Max: 1})
		p.X.Tick.Marker, p.Y.Tick.Marker, p.X.Padding, p.Y.Padding = across, up, 0, 0
		p.X.Tick.Label.Rotation, p.X.Tick.Label.XAlign, p.X.Tick.Label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
		panels = append(panels, p)
	}
	return panels
}
