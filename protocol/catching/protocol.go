package catching

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

const (
	taskName = "catching"
	rules    = 1
)

// Describe implements protocol.Protocol.
func (s *settings) Describe() protocol.Description {
	all := []string{"0123456789"}
	for field, value := range reflect.ValueOf(s.Text).Fields() {
		if field.Name != "Font" {
			all = append(all, value.String())
		}
	}
	return protocol.Description{
		Task: taskName, Rules: rules, Columns: protocol.Columns(trial{}), Trials: len(s.conditions()) * s.Plan.Repetitions,
		Texts: all, PauseText: s.Text.Paused, Font: s.Text.Font, Spatial: true, LeftHand: s.Participant.Hand == "left",
	}
}

// Suit implements protocol.Protocol.
func (s *settings) Suit(setup *protocol.Setup) (string, error) {
	has := func(role string) bool { return slices.Contains(setup.Streams, role) }
	period := setup.Display.Period
	if !has(input.Paddle) && (setup.Display.Headset || has(input.Head)) {
		return "", errors.New("the rig tracks the head but not the paddle: give it a paddle tracker, or take the head's away to play with the mouse")
	}
	var blanks []int
	for _, c := range s.conditions() {
		on, off := protocol.Frames(c.pre.Duration(), period), protocol.Frames((c.pre+s.Timing.Blank).Duration(), period)
		if on == 0 || on == off {
			return "", fmt.Errorf("at %.2f Hz, the ball would be seen for %d frames and blanked for %d: lengthen timing.pre_blank_ms or timing.blank_ms",
				units.RateOf(period), on, off-on)
		}
		blanks = append(blanks, off-on)
	}
	if setup.Display.Headset && period >= s.Tracking.MaxGap.Duration() {
		return "", fmt.Errorf("at %.2f Hz, the headset's poses would all be gaps: raise tracking.max_gap_ms", units.RateOf(period))
	}

	var lines strings.Builder
	fmt.Fprintf(&lines, "The blank lasts %d", slices.Min(blanks))
	if slices.Max(blanks) > slices.Min(blanks) {
		fmt.Fprintf(&lines, " or %d", slices.Max(blanks))
	}
	fmt.Fprintf(&lines, " frames at %.2f Hz.\n", units.RateOf(period))
	if has(input.Paddle) {
		l := s.layOut()
		fmt.Fprintf(&lines, "Laid out for the %s hand, eyes at %.2f m and a reach of %.2f m, standing at x = %.2f, z = %.2f.\n",
			s.Participant.Hand, l.standingEye.Position[1], math.Abs(l.arrival.centre[0]-l.stand[0]), l.stand[0], l.stand[2])
	} else {
		lines.WriteString("The paddle is on the mouse or touchscreen.\n")
	}
	if !has(input.Head) {
		lines.WriteString("There is no head tracker: angles are measured from a fixed eye, and are not the paper's.\n")
	}
	if !has(input.Gaze) {
		lines.WriteString("There is no eye tracker: gaze columns stay empty.\n")
	}
	aboutModel, err := s.suitModel(setup)
	return lines.String() + aboutModel, err
}
