package station

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"handeye/display"
	"handeye/sessions/rig"
	"handeye/units"
)

const (
	// shapeTolerance is how far the stated size may differ in shape from the picture in pixels.
	shapeTolerance = 0.05
	// claimTolerance is wide, because monitors and above all projectors misstate their size.
	claimTolerance = 1.5
	// Outside these angles, a length was surely given in the wrong unit.
	narrowestView, widestView units.Degrees = 6, 135
	steadyJitter                            = 500 * time.Microsecond
)

func (s *Station) findGeometry(r *rig.Rig) {
	if s.usesHeadset(r) {
		s.Setup.Screen = units.Screen{WidthCM: 100 * display.PanelWidth, HeightCM: 75 * display.PanelWidth, DistanceCM: 100 * display.PanelDistance}
		return
	}
	monitor, err := s.hardware.Monitor(r.Screen.Monitor)
	if !s.opened("screen", err) {
		return
	}
	s.monitor = &monitor
	screen, stated := r.Geometry()
	if !stated {
		guess := guessGeometry(monitor)
		s.Setup.Screen = guess
		s.fail("geometry", fmt.Sprintf("the screen's size and distance are not known; %.1f x %.1f cm at %.0f cm is a guess", guess.WidthCM, guess.HeightCM, guess.DistanceCM),
			"fill in width_cm, height_cm and distance_cm under [screen] in the rig file, which `handeye new rig` writes", OverrideGeometry)
		return
	}
	s.Setup.Screen = screen
	s.judgeGeometry(screen, monitor)
}

func (s *Station) judgeGeometry(screen units.Screen, monitor display.Monitor) {
	const topic, remedy = "geometry", "measure the lit picture and the distance again, in centimetres, and check screen.monitor"
	found := fmt.Sprintf("%g x %g cm at %g cm, %d x %d pixels", screen.WidthCM, screen.HeightCM, screen.DistanceCM, monitor.WidthPx, monitor.HeightPx)
	span := screen.Angle(screen.FromFraction(0, 0.5), screen.FromFraction(1, 0.5))
	stated, drawn := math.Log(screen.WidthCM/screen.HeightCM), math.Log(float64(monitor.WidthPx)/float64(monitor.HeightPx))
	switch {
	case span < narrowestView || span > widestView:
		s.fail(topic, fmt.Sprintf("%s: the screen would span %.0f°", found, span), remedy, OverrideGeometry)
	case stated*drawn < 0 && math.Abs(stated-drawn) > shapeTolerance:
		s.fail(topic, found+": the width and height seem swapped", remedy, OverrideGeometry)
	case math.Abs(stated-drawn) > shapeTolerance:
		s.warn(topic, found+": the pixels would not be square", remedy)
	case monitor.WidthCM > 0 && max(screen.WidthCM/monitor.WidthCM, monitor.WidthCM/screen.WidthCM) > claimTolerance:
		s.warn(topic, fmt.Sprintf("%s: the monitor says that it is %.1f cm wide", found, monitor.WidthCM), remedy)
	default:
		s.good(topic, "%s", found)
	}
}

// guessGeometry takes the monitor's word for its size, and seats the viewer closer to a small one.
func guessGeometry(monitor display.Monitor) units.Screen {
	const usualPxPerCM, usualDistanceCM = 96 / 2.54, 50
	width, height := cmp.Or(monitor.WidthCM, float64(monitor.WidthPx)/usualPxPerCM), cmp.Or(monitor.HeightCM, float64(monitor.HeightPx)/usualPxPerCM)
	return units.Screen{WidthCM: width, HeightCM: height, DistanceCM: min(usualDistanceCM, 2.5*min(width, height))}
}

func (s *Station) openScreen(r *rig.Rig) {
	var screen Screen
	var err error
	switch {
	case s.usesHeadset(r):
		screen, err = s.openHeadset(*r.Headset)
	case s.monitor != nil:
		screen, err = s.hardware.OpenWindow(WindowRequest{
			Monitor: *s.monitor, Look: display.Look{Screen: s.Setup.Screen, Font: s.needs.Font, Gamma: r.Screen.Gamma, Patch: r.Screen.Patch, Images: s.needs.Media.Images},
			Cursor: s.needs.Cursor || r.Touch.Cursor, Pointer: r.UsesPointer() && !s.needs.Simulated,
			NeedsFocus: !s.needs.Simulated && (r.Keyboard.Spec == "" || r.Keyboard.Shared),
		}, s.Ends.Queue.Push)
	default:
		return
	}
	if !s.opened("screen", err) {
		return
	}
	s.releases = append(s.releases, screen.Close)
	s.Ends.Surface, s.Setup.Display = screen, screen.Info()
	s.enrol(screen)
	s.judgeDisplay(s.Setup.Display)
	// A software renderer that animates would, at real-time priority, take every core from the rest of the system.
	if (s.needs.Spatial || s.needs.Animated) && !isSoftware(s.Setup.Display) {
		s.askForPriority()
	}
}

func (s *Station) openHeadset(settings display.Headset) (Screen, error) {
	if settings.Hand == "" && s.needs.LeftHand {
		settings.Hand = "left"
	}
	request := HeadsetRequest{Settings: settings, Look: display.Look{Screen: s.Setup.Screen, Font: s.needs.Font}, Elsewhere: s.Setup.Streams}
	headset, err := s.hardware.OpenHeadset(request, s.Ends.Queue.Push)
	if err == nil {
		s.describe("headset", headset.Device())
		s.Setup.Streams = append(s.Setup.Streams, headset.Streams()...)
	}
	return headset, err
}

func (s *Station) judgeDisplay(info display.Info) {
	rate := fmt.Sprintf("%.3f Hz on %s, jitter %.3f ms", units.RateOf(info.Period), info.Name, units.InMilliseconds(info.Jitter))
	switch {
	case info.SyncFault != "":
		s.fail("refresh", info.SyncFault, "turn vertical sync on and variable refresh off in the graphics driver's settings, and use the screen itself, not a remote desktop", OverrideSync)
	case info.Jitter > steadyJitter:
		s.warn("refresh", rate, "close other programs, and turn the desktop's compositor off")
	default:
		s.good("refresh", "%s", rate)
	}
	if method := map[string]string{
		display.OnsetsFromDriver: "the graphics driver's swap timestamps",
		display.OnsetsFitted:     "a refresh clock fitted to swap times",
		display.OnsetsPredicted:  "the headset's predictions, which are not measurements",
	}[info.Onsets]; method != "" {
		s.good("onsets", "from %s", method)
	}
	if isSoftware(info) {
		s.warn("renderer", info.Renderer+" draws in software", "install the graphics card's driver")
	} else {
		s.good("renderer", "%s", info.Renderer)
	}
	switch {
	case info.Headset:
	case info.Compositor:
		s.warn("compositor", "one is running, and may show frames later than their swaps say", "on Linux use an X11 session with compositing off; or measure the lag with a photodiode")
	default:
		s.good("compositor", "none")
	}
}
