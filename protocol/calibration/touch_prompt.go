package calibration

import (
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

const (
	keyRepeat = "r"
	// settleTime must pass with no word from the finger before the next cross, so that a bounce is not its answer.
	settleTime  = 250 * time.Millisecond
	settleTimer = 0
)

// touchPrompt shows one screen at a time, and heeds only what is done after it has appeared.
type touchPrompt struct {
	onset      units.Time
	wantsTouch bool
	// touch is the answer, while it settles.
	touch input.Event
}

func (p *touchPrompt) ask(screen units.Screen, at units.Point, words string, stage protocol.Stage) {
	p.tell(&display.Scene{Name: "cross", Items: []display.Item{cross(screen, at, 1, display.White), caption(screen, 0.38, words)}}, stage)
	p.wantsTouch = true
}

func (p *touchPrompt) tell(scene *display.Scene, stage protocol.Stage) {
	*p = touchPrompt{}
	stage.Show(scene, protocol.Soonest)
}

func (p *touchPrompt) pressed(e input.Event, key string) bool { return e.IsPress(key) && p.follows(e) }

func (p *touchPrompt) follows(e input.Event) bool { return p.onset != 0 && e.Time >= p.onset }

// handle returns the answering touch once it has settled. That is the touch-down, as in an experiment.
func (p *touchPrompt) handle(e input.Event, stage protocol.Stage) (touch input.Event, answered bool) {
	settling := p.touch.Kind != ""
	switch e.Kind {
	case input.Shown:
		if p.onset == 0 {
			p.onset = e.Time
		}
	case input.TouchDown, input.TouchMove, input.TouchUp:
		if p.wantsTouch && e.Kind == input.TouchDown && !e.Uncertain && p.follows(e) {
			p.touch, p.wantsTouch, settling = e, false, true
			stage.Show(&display.Scene{Name: "blank"}, protocol.Soonest)
		}
		if settling && e.ID == p.touch.ID {
			stage.SetTimer(settleTimer, max(e.Time, e.Arrived).Add(settleTime))
		}
	case input.Timer:
		return p.touch, settling && e.ID == settleTimer
	}
	return input.Event{}, false
}

// Sizes follow the screen's shorter side, so that the layout is the same on any screen.
func extent(screen units.Screen) float64 { return min(screen.WidthCM, screen.HeightCM) }

func cross(screen units.Screen, at units.Point, scale float64, colour display.Color) display.Item {
	return display.Item{Shape: display.Cross, At: at, Size: scale * extent(screen) / 14, Stroke: extent(screen) / 350, Color: colour}
}

func dot(screen units.Screen, at units.Point, colour display.Color) display.Item {
	return display.Item{Shape: display.Disc, At: at, Size: extent(screen) / 90, Color: colour}
}

func caption(screen units.Screen, down float64, words string) display.Item {
	return display.Item{Shape: display.Text, At: screen.FromFraction(0.5, down), Size: extent(screen) / 42, Color: display.White, Text: words}
}
