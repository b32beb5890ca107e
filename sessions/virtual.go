package sessions

import (
	"cmp"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/rig"
	"handeye/units"
)

// VirtualSetup returns the imagined rig of a simulation: the screen of the given rig if it states one, and
// otherwise, as with a rate of 0, that of the experiment's paper.
func VirtualSetup(description protocol.Description, r *rig.Rig, rate units.Hertz) *protocol.Setup {
	screen, stated := r.Geometry()
	if !stated {
		screen = units.Screen{WidthCM: 30.5, HeightCM: 22.9, DistanceCM: 40}
	}
	usualRate := units.Hertz(100)
	if description.Spatial {
		usualRate = 75
	}
	return &protocol.Setup{
		Screen: screen, Touch: input.FractionMap(), StartKey: input.KeySpace, Streams: simulatedStreams(description),
		Display: display.Info{Name: "virtual", Period: cmp.Or(rate, usualRate).Period(), Onsets: display.OnsetsVirtual},
	}
}

// simulatedStreams lists what a simulated person supplies in place of trackers.
func simulatedStreams(description protocol.Description) []string {
	if description.Spatial {
		return []string{input.Head, input.Paddle, input.Gaze}
	}
	return description.Streams
}
