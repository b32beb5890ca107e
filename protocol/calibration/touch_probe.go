package calibration

import (
	"fmt"
	"math"

	"handeye/display"
	"handeye/units"
)

// touchError is how far a touch landed from its cross.
type touchError struct {
	Aim     units.Point   `json:"aim_cm"`
	Landed  units.Point   `json:"landed_cm"`
	MM      float64       `json:"error_mm"`
	Degrees units.Degrees `json:"error_deg"`
	// Repeated marks a second try, after a first that was out of tolerance.
	Repeated bool `json:"repeated,omitempty"`
}

// touchProbe measures a map's error at some places. A touch that is out of tolerance may be a slip, so it gets a
// second try, and that one counts.
type touchProbe struct {
	places    []units.Point
	tolerance units.Degrees
	errors    []touchError
	repeating bool
}

func (p *touchProbe) done() bool        { return len(p.errors) == len(p.places) }
func (p *touchProbe) next() units.Point { return p.places[len(p.errors)] }
func (p *touchProbe) passed() bool      { return p.worst().Degrees <= p.tolerance }

func (p *touchProbe) words() string {
	if p.repeating {
		return "Once more: touch the centre of the cross"
	}
	return fmt.Sprintf("Checking: touch the centre of the cross (%d of %d)", len(p.errors)+1, len(p.places))
}

func (p *touchProbe) take(screen units.Screen, landed units.Point) {
	aim := p.next()
	e := touchError{aim, landed, 10 * landed.Sub(aim).Length(), screen.Angle(aim, landed), p.repeating}
	if p.repeating = !p.repeating && e.Degrees > p.tolerance; !p.repeating {
		p.errors = append(p.errors, e)
	}
}

func (p *touchProbe) mean() (mean touchError) {
	for _, e := range p.errors {
		mean.MM += e.MM / float64(len(p.errors))
		mean.Degrees += e.Degrees / units.Degrees(len(p.errors))
	}
	return mean
}

func (p *touchProbe) worst() (worst touchError) {
	for _, e := range p.errors {
		worst.MM, worst.Degrees = max(worst.MM, e.MM), max(worst.Degrees, e.Degrees)
	}
	return worst
}

func (p *touchProbe) summary() string {
	return fmt.Sprintf("Mean error %s, worst %s.", p.mean().words(), p.worst().words())
}

func (e touchError) words() string { return fmt.Sprintf("%.1f mm (%.2f°)", e.MM, e.Degrees) }

// picture draws each cross to scale, with a ring at the tolerance, a dot where the touch landed, and the error.
func (p *touchProbe) picture(screen units.Screen, words string) *display.Scene {
	scene := &display.Scene{Name: "touch_errors", Items: []display.Item{caption(screen, 0.41, words)}}
	for _, e := range p.errors {
		colour := display.Green
		if e.Degrees > p.tolerance {
			colour = display.Red
		}
		mark, label := cross(screen, e.Aim, 0.5, display.White), caption(screen, 0, e.words())
		ring := display.Item{Shape: display.Ring, At: e.Aim, Size: screen.Size(2 * p.tolerance), Stroke: mark.Stroke, Color: display.Grey}
		label.At, label.Color = units.Point{X: e.Aim.X, Y: e.Aim.Y + math.Copysign(max(ring.Size, mark.Size)/2+label.Size, e.Aim.Y)}, colour
		scene.Items = append(scene.Items, ring, mark, dot(screen, e.Landed, colour), label)
	}
	return scene
}

func hundredths(value float64) float64 { return math.Round(100*value) / 100 }
