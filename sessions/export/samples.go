package export

import (
	"math"

	"handeye/input"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/units"
)

// glass is the setup in force at a step, whose touch map changes if the experimenter recalibrates.
type glass struct {
	protocol.Setup
	sitting *sessions.Sitting
}

func (g *glass) follow(step *journal.Step, at sessions.Occasion) {
	if at.Sitting != g.sitting {
		*g = glass{at.Sitting.Setup, at.Sitting}
	}
	for _, note := range step.Notes {
		var calibration loop.TouchCalibration
		if note.Topic == loop.TouchCalibrationTopic && journal.Decode(note.Value, &calibration) == nil && calibration.Map != nil {
			g.Touch = *calibration.Map
		}
	}
}

// appendMeasured leaves out what a device reports when it has lost track.
func appendMeasured(numbers []float64, e *input.Event, values ...float64) []float64 {
	for _, value := range values {
		if e.Invalid {
			value = math.NaN()
		}
		numbers = append(numbers, value)
	}
	return numbers
}

func unknownVector() units.Vec3 { return units.Vec3{math.NaN(), math.NaN(), math.NaN()} }
