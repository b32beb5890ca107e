package calibration

import (
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// SurveyFlashes is how often a Survey lights the photodiode's patch.
const SurveyFlashes = 20

const (
	flashTime = 100 * time.Millisecond
	darkTime  = 250 * time.Millisecond
	// earliestLight allows for a patch at the top of the screen and an onset that is known only so well.
	earliestLight = -10 * time.Millisecond
)

// Survey runs a rig for a few seconds, to measure what only running shows.
type Survey struct {
	// Words tell the experimenter what to do meanwhile.
	Words string
	// ReportGaps holds the times between a touch device's reports of one moving finger.
	ReportGaps []time.Duration

	scene           display.Scene
	flashes, lights []units.Time
	lastReport      input.Event
}

// Begin implements protocol.Task.
func (s *Survey) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	s.scene = display.Scene{Name: "survey", Items: []display.Item{caption(setup.Screen, 0.5, s.Words)}}
	stage.Show(&s.scene, protocol.Soonest)
}

// InTrial implements protocol.Task.
func (*Survey) InTrial() bool { return false }

// Handle implements protocol.Task.
func (s *Survey) Handle(e input.Event, stage protocol.Stage) {
	switch e.Kind {
	case input.Shown:
		s.flip(e.Time, stage)
	case input.Timer:
		stage.End(true, "the survey is done")
	case input.LightOn:
		s.lights = append(s.lights, e.Time)
	case input.TouchDown, input.TouchMove:
		if e.Kind == input.TouchMove && e.ID == s.lastReport.ID && s.lastReport.Time != 0 {
			s.ReportGaps = append(s.ReportGaps, e.Time.Sub(s.lastReport.Time))
		}
		s.lastReport = e
	}
}

func (s *Survey) flip(onset units.Time, stage protocol.Stage) {
	next := onset.Add(darkTime)
	if s.scene.Patch {
		s.flashes, next = append(s.flashes, onset), onset.Add(flashTime)
	} else if len(s.flashes) >= SurveyFlashes {
		stage.SetTimer(0, next)
		return
	}
	s.scene.Patch = !s.scene.Patch
	stage.Show(&s.scene, next)
}

// Lags returns, for each flash that the photodiode saw, the time from its onset to its first light.
func (s *Survey) Lags() (lags []time.Duration) {
	for _, flash := range s.flashes {
		for _, light := range s.lights {
			if lag := light.Sub(flash); lag > earliestLight && lag < darkTime {
				lags = append(lags, lag)
				break
			}
		}
	}
	return lags
}
