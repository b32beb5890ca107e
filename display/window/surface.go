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

// Surface presents scenes in a window, and knows when they appeared.
type Surface struct {
	window      *Window
	renderer    *render.Renderer
	driverStamp func() units.Time
	timer       *refresh.Timer // nil if swaps are not synchronised
	info        display.Info
	syncLost    bool
}

// NewSurface measures the window's refresh, which takes a second or two of black screen.
func NewSurface(w *Window, look display.Look) (*Surface, error) {
	renderer, err := render.New(look)
	if err != nil {
		return nil, err
	}
	s := &Surface{window: w, renderer: renderer, driverStamp: driverStamps(w.Handle)}
	s.info = display.Info{Name: w.options.Monitor.Name, Renderer: gl.GoStr(gl.GetString(gl.RENDERER)), Compositor: isComposited()}
	var blank display.Scene
	if err := s.Draw(&blank); err != nil {
		return nil, err
	}
	s.timer, err = refresh.Measure(func(delay time.Duration) refresh.Stamps {
		_ = s.Draw(&blank) // it was drawn without fault just now
		time.Sleep(delay)
		return s.swap()
	})
	if err != nil {
		s.info.Period, s.info.Onsets, s.info.SyncFault = unsynchronisedRate.Period(), display.OnsetsFromSwaps, err.Error()
	} else {
		s.info.Period, s.info.Onsets, s.info.Jitter = s.timer.Period(), s.timer.Method, s.timer.Jitter
	}
	s.info.WidthPx, s.info.HeightPx = w.Size()
	return s, nil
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
	width, height := s.window.Size()
	err := s.renderer.Draw(scene, width, height)
	gl.Finish()
	return err
}

// Present implements display.Surface.
func (s *Surface) Present() (units.Time, error) {
	if s.timer == nil {
		next, _ := s.NextFrame()
		time.Sleep(next.Sub(clock.Now()))
		return s.swap().Finished, nil
	}
	onset := s.timer.Onset(s.swap())
	if !s.timer.Synchronised() && !s.syncLost {
		s.syncLost = true
		s.window.input.push(input.Event{
			Kind: input.DeviceLost, Source: input.Display, Time: onset, Arrived: clock.Now(),
			Name: "swaps no longer keep to the refresh; stop, run handeye check, then resume",
		})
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
	s.renderer.Close()
	s.window.Close()
}
