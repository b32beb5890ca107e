//go:build cgo

package window

import (
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/internal/robot"
	"handeye/internal/xvfb"
	"handeye/units"
)

// withSurface opens a real full-screen window.
func withSurface(t *testing.T, width, height int, use func(*Surface, *robot.Robot, <-chan input.Event)) {
	screen := xvfb.Start(t, width, height)
	t.Setenv("DISPLAY", screen)
	person := robot.New(t, screen)
	queue := input.NewQueue()
	err := Run(func(desktop *Desktop) error {
		monitor, err := desktop.Monitor("")
		if err != nil {
			return err
		}
		look := display.Look{Screen: units.Screen{WidthCM: 40, HeightCM: 30, DistanceCM: 40}}
		surface, err := desktop.OpenSurface(Options{Monitor: monitor, Pointer: true, NeedsFocus: true}, look, queue.Push)
		if err != nil {
			return err
		}
		defer surface.Close()
		return surface.Mind(func() { use(surface, person, queue.Events()) })
	})
	if err != nil {
		t.Fatal(err)
	}
}

func next(events <-chan input.Event, kind input.Kind) input.Event {
	for limit := time.After(time.Minute); ; {
		select {
		case e := <-events:
			if e.Kind == kind {
				return e
			}
		case <-limit:
			return input.Event{}
		}
	}
}

func TestAClickLandsOnWhatIsDrawnAtAnyScale(t *testing.T) {
	for _, percent := range []int{100, 125, 200} {
		withSurface(t, 4*percent, 3*percent, func(s *Surface, person *robot.Robot, events <-chan input.Event) {
			scene := &display.Scene{Items: []display.Item{{Shape: display.Disc, At: units.Point{X: 10, Y: 5}, Size: 2, Color: display.White}}}
			_ = s.Draw(scene)
			_, _ = s.Present()
			dot := person.Await("the dot", func(lit image.Rectangle) bool { return !lit.Empty() })
			person.Click((dot.Min.X+dot.Max.X)/2, (dot.Min.Y+dot.Max.Y)/2)
			if e := next(events, input.TouchDown); math.Abs(e.X-0.75) > 0.003 || math.Abs(e.Y-1.0/3) > 0.003 {
				t.Errorf("at %d%%, a click on %v came as %+v", percent, dot, e)
			}
		})
	}
}

func TestTheFramePathAllocatesNothingAndXvfbFailsTheSyncTest(t *testing.T) {
	withSurface(t, 400, 300, func(s *Surface, _ *robot.Robot, _ <-chan input.Event) {
		if s.Info().SyncFault == "" {
			t.Errorf("a screen with no refresh passed: %+v", s.Info())
		}
		scene := &display.Scene{Items: []display.Item{{Shape: display.Disc, Size: 1, Color: display.White}}}
		if count := testing.AllocsPerRun(20, func() {
			_ = s.Draw(scene)
			_, _ = s.Present()
		}); count > 0 {
			t.Errorf("a frame allocates %v times", count)
		}
	})
}

func TestAHeldKeyIsOnePressAndLostFocusIsReported(t *testing.T) {
	withSurface(t, 400, 300, func(_ *Surface, person *robot.Robot, events <-chan input.Event) {
		person.Hold(robot.Space)
		time.Sleep(time.Second) // past the server's auto-repeat delay
		person.Release(robot.Space)
		person.Press(robot.Q)
		if first, second := next(events, input.KeyDown), next(events, input.KeyDown); first.Name != "space" || second.Name != "q" {
			t.Errorf("the presses were %q and %q", first.Name, second.Name)
		}
		restore := person.TakeFocus()
		lost := next(events, input.DeviceLost)
		restore()
		if found := next(events, input.DeviceFound); lost.Source != input.Window || found.Source != input.Window {
			t.Errorf("got %+v and %+v", lost, found)
		}
	})
}

func TestScreensOfOneNameAreToldApart(t *testing.T) {
	if got := strings.Join(numberRepeats([]string{"A", "B", "A", "A"}), ","); got != "A,B,A 2,A 3" {
		t.Error(got)
	}
}
