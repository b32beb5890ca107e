//go:build cgo

package window

import (
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"

	"handeye/display"
	"handeye/display/refresh"
	"handeye/display/render"
	"handeye/input"
	"handeye/internal/clock"
	"handeye/units"
)

// unsynchronisedRate paces a display that has no refresh to measure, and claims none.
const unsynchronisedRate units.Hertz = 60

// Surface presents scenes in a window, and knows when they appeared. It is drawn on only within Mind.
type Surface struct {
	watch *Watch

	window      *Window
	takesInput  bool
	renderer    *render.Renderer
	driverStamp func() units.Time
	timer       *refresh.Timer // nil if swaps are not synchronised
	info        display.Info
	syncLost    bool
}

// OpenSurface opens a window and measures its refresh, which takes a second or two of black screen.
func (d *Desktop) OpenSurface(options Options, look display.Look, push func(input.Event)) (*Surface, error) {
	s := &Surface{watch: d.NewWatch(push), takesInput: options.Pointer || options.NeedsFocus}
	if err := s.watch.Open(func() error { return s.open(d, options, look) }); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Surface) open(d *Desktop, options Options, look display.Look) (err error) {
	if s.window, err = d.Open(options, s.watch.push); err != nil {
		return err
	}
	if s.renderer, err = render.New(look); err != nil {
		return err
	}
	s.driverStamp = driverStamps(s.window.Handle)
	s.info = display.Info{Name: options.Monitor.Name, Renderer: gl.GoStr(gl.GetString(gl.RENDERER)), Compositor: isComposited()}
	err = s.measure() // a window manager has settled the window's size by its end
	d.onMainThread(func() {
		s.info.WidthPx, s.info.HeightPx = s.window.Size()
		s.window.input.onChange = s.watch.fail
		d.system.watch(s.window.Handle)
	})
	return err
}

func (s *Surface) measure() (err error) {
	var blank display.Scene
	if err := s.draw(&blank); err != nil {
		return err
	}
	s.timer, err = refresh.Measure(func(delay time.Duration) refresh.Stamps {
		_ = s.draw(&blank) // it was drawn without fault just now
		time.Sleep(delay)
		return s.swap()
	})
	if err != nil {
		s.info.Period, s.info.Onsets, s.info.SyncFault = unsynchronisedRate.Period(), display.OnsetsFromSwaps, err.Error()
	} else {
		s.info.Period, s.info.Onsets, s.info.Jitter = s.timer.Period(), s.timer.Method, s.timer.Jitter
	}
	return nil
}

// Mind is that of its Watch.
func (s *Surface) Mind(work func()) error { return s.watch.Mind(work) }

// Call implements input.Callable. A desktop that has frozen delivers no keys or clicks, and does not say so.
func (s *Surface) Call() { s.window.input.called.Store(true) }

// Heard implements input.Callable.
func (s *Surface) Heard() units.Time {
	if !s.takesInput || s.watch.reported.Load() {
		return clock.Now()
	}
	return units.Time(s.window.input.heard.Load())
}

// Info returns what was measured.
func (s *Surface) Info() display.Info { return s.info }

// NextFrame implements display.Surface.
func (s *Surface) NextFrame() (units.Time, error) {
	now := clock.Now()
	if s.timer != nil {
		return s.timer.Next(now), nil
	}
	period := units.Time(s.info.Period)
	return (now/period + 1) * period, nil
}

// Draw implements display.Surface. It waits for the drawing, so that a later swap has nothing left to do.
func (s *Surface) Draw(scene *display.Scene) error {
	if err := s.watch.Err(); err != nil {
		return err
	}
	defer s.watch.Leave(s.watch.Enter())
	return s.draw(scene)
}

func (s *Surface) draw(scene *display.Scene) error {
	width, height := s.window.Size()
	err := s.renderer.Draw(scene, width, height)
	gl.Finish()
	return err
}

// Present implements display.Surface.
func (s *Surface) Present() (units.Time, error) {
	if err := s.watch.Err(); err != nil {
		return 0, err
	}
	defer s.watch.Leave(s.watch.Enter())
	if s.timer == nil {
		next, _ := s.NextFrame()
		time.Sleep(next.Sub(clock.Now()))
		return s.swap().Finished, nil
	}
	onset := s.timer.Onset(s.swap())
	if !s.timer.Synchronised() && !s.syncLost {
		s.syncLost = true
		s.watch.reportLoss("swaps no longer keep to the refresh; stop, run handeye check, then resume")
	}
	return onset, nil
}

func (s *Surface) swap() (stamps refresh.Stamps) {
	stamps.Asked = clock.Now()
	s.window.Handle.SwapBuffers()
	stamps.Returned = clock.Now()
	if s.driverStamp != nil {
		stamps.Driver = s.driverStamp()
	}
	// Most drivers only queue the swap. A pixel of the new back buffer cannot be written until it has happened.
	gl.Enable(gl.SCISSOR_TEST)
	gl.Scissor(0, 0, 1, 1)
	gl.Clear(gl.COLOR_BUFFER_BIT)
	gl.Disable(gl.SCISSOR_TEST)
	gl.Finish()
	stamps.Finished = clock.Now()
	return stamps
}

// Close releases the renderer and the window.
func (s *Surface) Close() {
	s.watch.Close(func() {
		if s.renderer != nil {
			s.renderer.Close()
		}
		if s.window != nil {
			s.window.Close()
		}
	})
}
