// Package calibration holds the tasks that fit a device to a rig, and that check it before a sitting.
package calibration

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// Touch is a touchscreen's calibration, as a rig file stores it. The errors are those of the validation touches.
type Touch struct {
	input.TouchMap
	Date          time.Time `toml:"date" json:"date"`
	Device        string    `toml:"device" json:"device,omitempty"`
	MeanErrorMM   float64   `toml:"mean_error_mm" json:"mean_error_mm"`
	WorstErrorMM  float64   `toml:"worst_error_mm" json:"worst_error_mm"`
	WorstErrorDeg float64   `toml:"worst_error_deg" json:"worst_error_deg"`
}

// TouchTask calibrates a touchscreen: a grid of crosses to fit a map, other crosses to validate it, then the result.
type TouchTask struct {
	tolerance units.Degrees
	screen    units.Screen
	prompt    touchPrompt

	grid    []rawTouch
	mapping input.TouchMap
	slips   []int
	probe   touchProbe

	finished bool
	// problem says why a finished calibration is unusable.
	problem string
}

// NewTouchTask returns a calibration that passes if every validation touch lands within the tolerance.
func NewTouchTask(tolerance units.Degrees) *TouchTask { return &TouchTask{tolerance: tolerance} }

// The grid has more crosses than the three that a map needs, so that slips stand out.
func (t *TouchTask) gridPlaces() []units.Point {
	return lattice(t.screen, []float64{0.1, 0.37, 0.63, 0.9}, []float64{0.1, 0.5, 0.9})
}

func (t *TouchTask) validationPlaces() []units.Point {
	return lattice(t.screen, []float64{0.2, 0.5, 0.8}, []float64{0.25, 0.75})
}

func lattice(screen units.Screen, across, down []float64) (places []units.Point) {
	for _, d := range down {
		for _, a := range across {
			places = append(places, screen.FromFraction(a, d))
		}
	}
	return places
}

// Begin implements protocol.Task. After a pause it goes on at the same cross.
func (t *TouchTask) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	t.screen = setup.Screen
	t.show(stage)
}

// InTrial implements protocol.Task.
func (*TouchTask) InTrial() bool { return false }

// Handle implements protocol.Task.
func (t *TouchTask) Handle(e input.Event, stage protocol.Stage) {
	touch, answered := t.prompt.handle(e, stage)
	switch {
	case answered:
		t.take(touch)
		if t.finished {
			stage.Tell("The result is on the screen. There, space finishes and R starts again.", false)
		}
		t.show(stage)
	case t.finished && t.prompt.pressed(e, keyRepeat):
		*t = TouchTask{tolerance: t.tolerance, screen: t.screen}
		t.show(stage)
	case t.finished && t.prompt.pressed(e, input.KeySpace):
		stage.End(t.problem == "", t.Summary())
	}
}

func (t *TouchTask) take(touch input.Event) {
	if places := t.gridPlaces(); len(t.grid) < len(places) {
		if t.grid = append(t.grid, rawTouch{places[len(t.grid)], touch.X, touch.Y}); len(t.grid) == len(places) {
			t.fit()
		}
		return
	}
	t.probe.take(t.screen, t.screen.FromFraction(t.mapping.Apply(touch.X, touch.Y)))
	if t.finished = t.probe.done(); t.finished && !t.probe.passed() {
		t.problem = fmt.Sprintf("A touch missed by over %g° twice. Check the screen's size in the rig file, and use a fingertip or a stylus.", t.tolerance)
	}
}

func (t *TouchTask) fit() {
	var fits bool
	if t.mapping, t.slips, fits = fitTouchMap(t.screen, t.grid); !fits {
		t.finished, t.problem = true, "The touches do not form a grid. Touch the centre of each cross once, and check that the rig file names this screen's panel."
	}
	t.probe = touchProbe{places: t.validationPlaces(), tolerance: t.tolerance}
}

func (t *TouchTask) show(stage protocol.Stage) {
	places := t.gridPlaces()
	switch {
	case t.finished:
		action := "Space saves"
		if t.problem != "" {
			action = "Space gives up"
		}
		scene := t.picture()
		scene.Items = append(scene.Items, caption(t.screen, 0.96, action+". R starts again."))
		t.prompt.tell(scene, stage)
	case len(t.grid) < len(places):
		t.prompt.ask(t.screen, places[len(t.grid)], fmt.Sprintf("Touch the centre of the cross (%d of %d)", len(t.grid)+1, len(places)), stage)
	default:
		t.prompt.ask(t.screen, t.probe.next(), t.probe.words(), stage)
	}
}

// Finished reports whether every cross has been touched, or the fit has failed.
func (t *TouchTask) Finished() bool { return t.finished }

// Summary puts a finished calibration into words.
func (t *TouchTask) Summary() string {
	if len(t.probe.errors) == 0 {
		return t.problem
	}
	summary := t.probe.summary()
	if len(t.slips) > 0 {
		summary += fmt.Sprintf(" Slips ignored: %d.", len(t.slips))
	}
	if t.problem != "" {
		summary += "\n" + t.problem
	}
	return summary
}

// Result returns the calibration, less its date and device, or says why there is none.
func (t *TouchTask) Result() (Touch, error) {
	if !t.finished {
		return Touch{}, errors.New("the calibration was stopped before its end")
	} else if t.problem != "" {
		return Touch{}, fmt.Errorf("the calibration failed. %s", t.Summary())
	}
	mean, worst := t.probe.mean(), t.probe.worst()
	return Touch{TouchMap: t.mapping, MeanErrorMM: hundredths(mean.MM), WorstErrorMM: hundredths(worst.MM), WorstErrorDeg: hundredths(float64(worst.Degrees))}, nil
}

// picture shows each cross with where its touch landed under the new map.
func (t *TouchTask) picture() *display.Scene {
	scene := t.probe.picture(t.screen, t.Summary())
	if len(t.probe.errors) == 0 {
		return scene
	}
	for i, touch := range t.grid {
		colour := display.Grey
		if slices.Contains(t.slips, i) {
			colour = display.Red
		}
		scene.Items = append(scene.Items, cross(t.screen, touch.aim, 0.5, colour), dot(t.screen, touch.landing(t.screen, t.mapping), colour))
	}
	return scene
}
