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
	// freezeLimit is how long a frame may take before the participant is taken to have been left in the dark.
	freezeLimit = 2 * time.Second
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
// as frames go by: keep them going even in a pause. It is drawn on only within Mind.
type Surface struct {
	watch *window.Watch

	link    link
	tracker tracker
	painter *painter
	info    display.Info
	device  input.Info

	scene display.Scene
	// due is when the latest frame appears, and open is set until that frame is presented.
	due  units.Time
	open bool
	// seen is when the latest frame that had a picture appears.
	seen units.Time
}

// Open starts a session with the active OpenXR runtime, and a mirror window. It passes all their events to push.
func Open(desktop *window.Desktop, options Options, push func(input.Event)) (*Surface, error) {
	options.Settings = options.Settings.WithDefaults()
	s := &Surface{watch: desktop.NewWatch(push), link: link{hand: options.Settings.Hand, gaze: !slices.Contains(options.Elsewhere, input.Gaze), push: push}}
	var asleep error
	err := s.watch.Open(func() error { return s.connect(desktop, options.Look) })
	if err == nil {
		err = s.Mind(func() {
			if asleep = s.awaitPeriod(); asleep == nil {
				s.describe(options)
			}
		})
	}
	if err == nil {
		err = asleep
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("opening the headset: %w", err)
	}
	return s, nil
}

func (s *Surface) connect(desktop *window.Desktop, look display.Look) error {
	mirror, err := desktop.Open(window.Options{Mirror: true}, s.link.push)
	if err != nil {
		return err
	}
	if s.painter, err = newPainter(mirror, look); err != nil {
		mirror.Close()
		return err
	}
	return s.link.connect()
}

func (s *Surface) describe(options Options) {
	session := s.link.session
	s.tracker = newTracker(options.Settings, options.Elsewhere, session.HasGaze, s.link.push)
	size := session.EyeSize(0)
	s.info = display.Info{
		Name: session.Headset, Renderer: gl.GoStr(gl.GetString(gl.RENDERER)), WidthPx: size.X, HeightPx: size.Y,
		Headset: true, Period: s.link.period, Onsets: display.OnsetsPredicted,
	}
	s.device = input.Info{
		Name: session.Headset, Stamps: "the runtime's predicted display time",
		Details: map[string]string{"runtime": session.Runtime, "hand": s.link.hand, "streams": strings.Join(s.Streams(), " ")},
		// OpenXR has no word for this, so only Monado's two simulated headsets are known.
		Simulated: session.Headset == "Monado: Remote HMD" || session.Headset == "Monado: Simulated HMD",
	}
}

// awaitPeriod shows blank frames until the refresh rate is known.
func (s *Surface) awaitPeriod() error {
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

// Mind is that of its Watch, which ends the work if the runtime freezes for good.
func (s *Surface) Mind(work func()) error { return s.watch.Mind(work) }

// Info describes the display. Its size is one eye's, and its period is the nominal one.
func (s *Surface) Info() display.Info { return s.info }

// Device describes the headset as a source of input.
func (s *Surface) Device() input.Info { return s.device }

// Streams lists the roles that the headset supplies.
func (s *Surface) Streams() []string { return s.tracker.roles }

// NextFrame implements display.Surface. While the runtime wants no frames, it keeps their pace by the clock.
func (s *Surface) NextFrame() (units.Time, error) {
	if s.link.wantsRetry() && s.watch.Err() == nil {
		s.watch.Reopen(s.link.retry) // it may start the runtime, which takes long
	}
	return s.watched((*Surface).nextFrame)
}

// Present implements display.Surface. The time is the runtime's prediction.
func (s *Surface) Present() (units.Time, error) {
	if !s.open {
		if _, err := s.NextFrame(); err != nil {
			return 0, err
		}
	}
	return s.watched((*Surface).present)
}

// watched makes one of a frame's two steps. One that a frozen runtime has held up pauses the session.
func (s *Surface) watched(step func(*Surface) (units.Time, error)) (units.Time, error) {
	if err := s.watch.Err(); err != nil {
		return 0, err
	}
	began, call := clock.Now(), s.watch.Enter()
	due, err := step(s)
	s.watch.Leave(call)
	if took := clock.Now().Sub(began); took > freezeLimit {
		s.link.froze(took)
	}
	return due, err
}

func (s *Surface) nextFrame() (units.Time, error) {
	if s.open {
		// OpenXR wants every frame ended, and one with nothing in it would flash black.
		if _, err := s.present(); err != nil {
			return 0, err
		}
	}
	s.open = true
	due, live := s.link.beginFrame()
	if live {
		s.tracker.report(s.link.session)
		s.tracker.noteStall(s.seen, due, s.link.period)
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

func (s *Surface) present() (units.Time, error) {
	s.open = false
	drawn, err := s.painter.paint(&s.scene, s.link.live())
	if drawn {
		s.seen = s.due
	}
	s.link.report()
	return s.due, err
}

// Close ends the session and closes the mirror.
func (s *Surface) Close() { s.watch.Close(s.release) }

func (s *Surface) release() {
	s.link.push, s.tracker = func(input.Event) {}, tracker{}
	if session := s.link.live(); session != nil {
		session.RequestExit()
		for deadline := clock.Now().Add(exitTimeout); s.link.live() != nil && clock.Now() < deadline; {
			if _, err := s.nextFrame(); err != nil {
				break
			}
		}
	}
	if s.link.disconnect(); s.painter != nil {
		s.painter.close()
	}
}
