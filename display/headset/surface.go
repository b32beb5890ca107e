//go:build cgo

package headset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
	"handeye/display/window"
	"handeye/input"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	// startTimeout is how long a headset may stay asleep when the session opens.
	startTimeout = 60 * time.Second
	// idlePeriod paces the wait for that.
	idlePeriod = 10 * time.Millisecond
	// exitTimeout is how long the runtime is given to wind a session down.
	exitTimeout = time.Second
)

// Options say how to use a headset.
type Options struct {
	Settings display.Headset
	// Look gives the panel's proportions and the font. A headset has no use for its gamma and patch.
	Look display.Look
	// Elsewhere lists the roles that other devices supply, such as input.Paddle.
	Elsewhere []string
}

// Surface is a headset with its mirror on the desktop. It pushes input, and hears that a lost runtime is back, only
// as frames go by: keep them going even in a pause.
type Surface struct {
	link    link
	tracker tracker
	painter *painter
	info    display.Info
	device  input.Info

	scene display.Scene
	// due is when the latest frame appears, and open is set until that frame is presented.
	due  units.Time
	open bool
}

// Open starts a session with the active OpenXR runtime, and a mirror window. It passes all their events to push.
func Open(desktop *window.Desktop, options Options, push func(input.Event)) (*Surface, error) {
	mirror, err := desktop.Open(window.Options{Mirror: true}, push)
	if err != nil {
		return nil, err
	}
	painter, err := newPainter(mirror, options.Look)
	if err != nil {
		mirror.Close()
		return nil, err
	}
	settings := options.Settings.WithDefaults()
	s := &Surface{painter: painter, link: link{hand: settings.Hand, gaze: !slices.Contains(options.Elsewhere, input.Gaze), push: push}}
	if err := s.start(); err != nil {
		s.Close()
		return nil, fmt.Errorf("opening the headset: %w", err)
	}
	session := s.link.session
	s.tracker = newTracker(settings, options.Elsewhere, session.HasGaze, push)
	size := session.EyeSize(0)
	s.info = display.Info{
		Name: session.Headset, Renderer: gl.GoStr(gl.GetString(gl.RENDERER)), WidthPx: size.X, HeightPx: size.Y,
		Headset: true, Period: s.link.period, Onsets: display.OnsetsPredicted,
	}
	s.device = input.Info{
		Name: session.Headset, Stamps: "the runtime's predicted display time",
		Details: map[string]string{"runtime": session.Runtime, "hand": settings.Hand, "streams": strings.Join(s.Streams(), " ")},
		// OpenXR has no word for this, so only Monado's two simulated headsets are known.
		Simulated: session.Headset == "Monado: Remote HMD" || session.Headset == "Monado: Simulated HMD",
	}
	return s, nil
}

// start shows blank frames until the refresh rate is known.
func (s *Surface) start() error {
	if err := s.link.connect(); err != nil {
		return err
	}
	for deadline := clock.Now().Add(startTimeout); s.link.period == 0; {
		if _, err := s.Present(); err != nil {
			return err
		}
		if s.link.session == nil {
			return errors.New(s.link.trouble)
		}
		if clock.Now() > deadline {
			return fmt.Errorf("it stayed asleep for %v: put it on, or cover its sensor", startTimeout)
		}
	}
	return nil
}

// Info describes the display. Its size is one eye's, and its period is the nominal one.
func (s *Surface) Info() display.Info { return s.info }

// Device describes the headset as a source of input.
func (s *Surface) Device() input.Info { return s.device }

// Streams lists the roles that the headset supplies.
func (s *Surface) Streams() []string { return s.tracker.roles }

// NextFrame implements display.Surface. While the runtime wants no frames, it keeps their pace by the clock.
func (s *Surface) NextFrame() (units.Time, error) {
	if s.open {
		// OpenXR wants every frame ended, and one with nothing in it would flash black.
		if _, err := s.Present(); err != nil {
			return 0, err
		}
	}
	s.open = true
	due, live := s.link.beginFrame()
	if live {
		s.tracker.report(s.link.session)
	} else {
		s.tracker.release()
		period := units.Time(s.link.period)
		if period == 0 {
			period = units.Time(idlePeriod)
		}
		due = (max(clock.Now(), s.due)/period + 1) * period
		time.Sleep(due.Sub(clock.Now()))
	}
	s.due = max(due, s.due+1)
	return s.due, nil
}

// Draw implements display.Surface. The eyes are drawn in Present, which knows the frame and has the latest head pose.
func (s *Surface) Draw(scene *display.Scene) error {
	s.scene.CopyFrom(scene)
	return nil
}

// Present implements display.Surface. The time is the runtime's prediction.
func (s *Surface) Present() (units.Time, error) {
	if !s.open {
		if _, err := s.NextFrame(); err != nil {
			return 0, err
		}
	}
	s.open = false
	err := s.painter.paint(&s.scene, s.link.live())
	s.link.report()
	return s.due, err
}

// Close ends the session and closes the mirror.
func (s *Surface) Close() {
	s.link.push, s.tracker = func(input.Event) {}, tracker{}
	if session := s.link.live(); session != nil {
		session.RequestExit()
		for deadline := clock.Now().Add(exitTimeout); s.link.live() != nil && clock.Now() < deadline; {
			if _, err := s.Present(); err != nil {
				break
			}
		}
	}
	s.link.disconnect()
	s.painter.close()
}
