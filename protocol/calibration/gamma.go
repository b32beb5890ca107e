package calibration

import (
	"fmt"
	"strconv"
	"strings"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

const (
	gammaLevels   = 17
	longestNumber = 10
)

// GammaTask shows greys in turn, and takes a photometer's reading of each from the keyboard. The screen must be
// opened with Uncorrected as its gamma.
type GammaTask struct {
	screen   units.Screen
	readings display.Gamma
	typed    string
}

// Uncorrected sends each level to the screen as it is.
func Uncorrected() display.Gamma { return display.Gamma{Exponent: 1} }

// Readings returns what has been measured.
func (g *GammaTask) Readings() display.Gamma { return g.readings }

// Begin implements protocol.Task.
func (g *GammaTask) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	g.screen = setup.Screen
	g.show(stage)
}

// InTrial implements protocol.Task.
func (*GammaTask) InTrial() bool { return false }

// Handle implements protocol.Task.
func (g *GammaTask) Handle(e input.Event, stage protocol.Stage) {
	if e.Kind != input.KeyDown {
		return
	}
	r := &g.readings
	switch value, err := strconv.ParseFloat(g.typed, 64); {
	case e.Name == input.KeyEnter && err == nil:
		r.Levels, r.Luminances, g.typed = append(r.Levels, g.level()), append(r.Luminances, value), ""
	case e.Name == input.KeyBackspace && g.typed != "":
		g.typed = g.typed[:len(g.typed)-1]
	case e.Name == input.KeyBackspace && len(r.Levels) > 0:
		r.Levels, r.Luminances = r.Levels[:len(r.Levels)-1], r.Luminances[:len(r.Levels)-1]
	case len(g.typed) == longestNumber:
	case len(e.Name) == 1 && strings.ContainsAny(e.Name, "0123456789."):
		g.typed += e.Name
	case e.Name == "period" || e.Name == "comma" || e.Name == "keypad_point": // as a participant's keyboard names them
		g.typed += "."
	}
	if len(r.Levels) == gammaLevels {
		stage.End(true, "every level is measured")
	} else {
		g.show(stage)
	}
}

func (g *GammaTask) level() float64 {
	return min(255, float64(len(g.readings.Levels)*256/(gammaLevels-1)))
}

func (g *GammaTask) show(stage protocol.Stage) {
	grey, side := float32(g.level()/255), extent(g.screen)/2
	words := fmt.Sprintf("Level %.0f (%d of %d). Type the photometer's reading of the screen's centre, then Enter.\nBackspace goes back.\n%s_",
		g.level(), len(g.readings.Levels)+1, gammaLevels, g.typed)
	stage.Show(&display.Scene{Name: "gamma", Items: []display.Item{
		{Shape: display.Rectangle, Size: side, Stroke: side, Color: display.Color{grey, grey, grey, 1}},
		caption(g.screen, 0.9, words),
	}}, protocol.Soonest)
}
