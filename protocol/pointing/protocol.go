package pointing

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"handeye/protocol"
	"handeye/units"
)

const rules = 1

// Describe implements protocol.Protocol.
func (s *Settings) Describe() protocol.Description {
	description := protocol.Description{
		Task: "pointing", Rules: rules, Columns: protocol.Columns(Trial{Belief: make([]float64, s.Layout.Targets)}),
		Texts: slices.Sorted(maps.Values(s.Text.byKey())), PauseText: s.Text.Paused, Font: s.Text.Font,
		Trials: s.mainTrials(), Orders: []string{strings.Join(s.Design.Conditions, ",")},
	}
	if c := s.Design.Conditions; len(c) == 2 {
		description.Orders = append(description.Orders, c[1]+","+c[0])
	}
	return description
}

func (s *Settings) mainTrials() int {
	return len(s.Design.Conditions) * s.Design.Blocks * s.Design.TrialsPerBlock
}

// Suit implements protocol.Protocol.
func (s *Settings) Suit(setup *protocol.Setup) (string, error) {
	if setup.StartKey == protocol.AutomaticStart {
		return "", errors.New("pointing is timed from a key press: set the rig's keyboard.start_key to a key or button")
	}
	places := s.places(setup.Screen)
	for _, place := range append(places.targets, places.fixation) {
		if !setup.Screen.Holds(place, places.dotCM) {
			return "", fmt.Errorf("a dot %.1f cm from the centre is off this %.1f x %.1f cm screen: seat the participant closer, or shrink the protocol's [layout]",
				place.Length(), setup.Screen.WidthCM, setup.Screen.HeightCM)
		}
	}
	if s.Tailoring.HitRate > 0 {
		if _, err := newTailor(s, setup.Display.Period, nil); err != nil {
			return "", err
		}
	}
	return s.rounding(setup.Display.Period)
}

// rounding says on which refresh each change comes, and refuses a timeline that loses one.
func (s *Settings) rounding(period time.Duration) (string, error) {
	var report strings.Builder
	rate := units.RateOf(period)
	fmt.Fprintf(&report, "The timeline at %.2f Hz:\n", rate)
	last := 0
	for _, change := range []struct {
		key   string
		at    units.Milliseconds
		fresh bool
	}{
		{"intermediate_off_ms", s.Timeline.IntermediateOff, false}, {"target_on_ms", s.Timeline.TargetOn, false},
		{"target_off_ms", s.Timeline.TargetOff, false}, {"feedback_ms", s.Timeline.Feedback, true},
	} {
		frame := protocol.Frames(change.at.Duration(), period)
		if change.fresh {
			last = 0
		}
		if frame <= last {
			return "", fmt.Errorf("timeline.%s = %v leaves no frame after the change before it at %.2f Hz: make it at least %.0f, or use a faster display",
				change.key, change.at, rate, units.InMilliseconds(time.Duration(last+1)*period))
		}
		last = frame
		fmt.Fprintf(&report, "  %-20s %6v -> %3d frames = %.1f ms\n", change.key, change.at, frame, units.InMilliseconds(time.Duration(frame)*period))
	}
	return report.String(), nil
}

// places holds where the dots are on one screen. The first dot is at the centre.
type places struct {
	fixation units.Point
	targets  []units.Point
	dotCM    float64
}

func (s *Settings) places(screen units.Screen) places {
	l := s.Layout
	p := places{fixation: screen.At(l.FixationBelow, 180), dotCM: screen.Size(l.Dot)}
	for i := range l.Targets {
		p.targets = append(p.targets, screen.At(l.Radius, l.Spacing*units.Degrees(2*i+1-l.Targets)/2))
	}
	return p
}
