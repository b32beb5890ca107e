package input

import (
	"time"

	"handeye/units"
)

// Briefing is what the instructions ask of a participant as a scene appears. A task gives it to a simulated person.
type Briefing struct {
	Screen units.Screen
	// Act is key, touch, hold, gaze or response, or empty if the scene asks for nothing new.
	Act string
	// Trial counts those done.
	Trial int
	// Key is the one to press, or empty for a touch. Keys lists all that count as a response.
	Key  string
	Keys []string
	// Where gives the place to touch or look at, some time after the onset. Radius is how near will do, in cm.
	Where  func(time.Duration) units.Point
	Radius float64
	// Steady is how long to hold or gaze.
	Steady time.Duration
	// A response should come from Earliest to Latest after the onset, and take at most Movement, or else be withheld.
	Earliest, Latest, Movement time.Duration
	Withhold                   bool

	// Level is a staircase's, unless Easy equals Hard. Rate is the share of hits at the threshold.
	Level, Easy, Hard, Chance, Rate float64
	Logarithmic                     bool
}
