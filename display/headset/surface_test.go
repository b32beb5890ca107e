//go:build cgo && linux

package headset

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/display/window"
	"handeye/input"
	"handeye/internal/clock"
	"handeye/internal/monado"
	"handeye/internal/xvfb"
	"handeye/units"
)

func turned(position units.Vec3, yaw float64) units.Pose {
	return units.Pose{Position: position, Orientation: mgl64.QuatRotate(yaw, units.Vec3{0, 1, 0})}
}

// awaitSpot plays frames until both eyes see something centred on a place in the head's frame.
func (r *rig) awaitSpot(what string, place units.Vec3, test func(red, green, blue int) bool) {
	r.t.Helper()
	monado.Await(r.t, what, func() bool {
		r.frame()
		for eye, picture := range r.monado.Eyes() {
			x, y, _ := monado.Spot(picture, test)
			if wantX, wantY := monado.Project(place, eye); !(math.Hypot(x-wantX, y-wantY) < 1) {
				return false
			}
		}
		return true
	})
}

// awaitMirrored plays frames until the desktop shows something.
func (r *rig) awaitMirrored(what string, test func(red, green, blue int) bool) {
	r.t.Helper()
	monado.Await(r.t, what+" in the mirror", func() bool {
		r.frame()
		_, _, count := monado.Spot(r.monado.Desktop(), test)
		return count > 50
	})
}

func TestEyesSeeTheSceneInStereoAndTrueColour(t *testing.T) {
	withHeadset(t, Options{}, false, func(r *rig) {
		if info := r.Info(); !info.Headset || info.Onsets != display.OnsetsPredicted || info.Period.Round(time.Microsecond) != 16667*time.Microsecond || !r.Device().Simulated {
			t.Errorf("the headset is described as %+v, %+v", info, r.Device())
		}
		head, place := turned(units.Vec3{1, 1.7, 0.5}, 0.8), units.Vec3{0.2, -0.15, -1}
		r.monado.State.Head = monado.PoseOf(head)
		r.monado.Send()
		r.showing.Background = display.Grey
		r.showing.World.Solids = []display.Solid{{Shape: display.Sphere, Pose: units.PoseAt(head.Apply(place)), Radius: 0.045, Color: display.Red}}
		r.awaitSpot("the ball", place, monado.IsRed)
		if level := r.monado.Eyes()[1].RGBAAt(50, 50).G; level != 187 && level != 188 {
			t.Errorf("half of white's light is shown as level %d, want 187 or 188", level)
		}

		isGreen := func(red, green, blue int) bool { return monado.IsRed(green, red, blue) }
		r.showing.World.Gaze = units.Vec3{-0.3, 0.3, -1}
		r.awaitMirrored("the ball", monado.IsRed)
		r.awaitMirrored("the gaze", isGreen)
		if _, _, count := monado.Spot(r.monado.Eyes()[0], isGreen); count > 0 {
			t.Error("the participant sees the gaze")
		}

		r.showing = display.Scene{Items: []display.Item{{Shape: display.Disc, At: units.Point{X: 30, Y: 20}, Size: 20, Color: display.Red}}}
		r.awaitSpot("items ahead of the turned head", units.Vec3{0.3, 0.2, -2}, monado.IsRed)
		stepped := head.Compose(units.PoseAt(units.Vec3{0.5, 0, 0}))
		r.monado.State.Head = monado.PoseOf(stepped)
		r.monado.Send()
		r.awaitSpot("them to stay behind when it moves", units.Vec3{-0.2, 0.2, -2}, monado.IsRed)

		r.take()
		if count := testing.AllocsPerRun(20, func() { r.frame() }); count != 0 {
			t.Errorf("a frame allocates %v times", count)
		}
	})
}

func TestHeadPaddleAndButtonAreReported(t *testing.T) {
	withHeadset(t, Options{Settings: display.Headset{Hand: "left"}}, false, func(r *rig) {
		if got := r.Streams(); !slices.Equal(got, []string{input.Head, input.Paddle}) {
			t.Errorf("a headset with no eye tracker supplies %v", got)
		}
		state := &r.monado.State
		state.Head, state.Left.Pose = monado.PoseOf(turned(units.Vec3{1, 1.5, 2}, 0)), monado.PoseOf(turned(units.Vec3{-1, 1, 0}, math.Pi/2))
		r.monado.Send()
		at := func(role string, place units.Vec3) func(input.Event) bool {
			return func(e input.Event) bool {
				return e.Source == role && !e.Invalid && e.Pose.Position.Sub(place).Len() < 1e-5
			}
		}
		r.await("the head", at(input.Head, units.Vec3{1, 1.5, 2}))
		paddle := r.await("the paddle beyond the fist", at(input.Paddle, units.Vec3{-1.18, 1, 0}))
		if face := paddle.Pose.Orientation.Rotate(units.Vec3{0, 0, 1}); math.Abs(face[2]) < 0.9999 {
			t.Errorf("the paddle faces %v, want it square to the palm", face)
		}
		if ahead := paddle.Time.Sub(paddle.Arrived); paddle.Time != r.due || ahead.Abs() > 10*time.Second {
			t.Errorf("the pose is for %v and arrived at %v, in a frame due at %v", paddle.Time, paddle.Arrived, r.due)
		}

		for i, kind := range []input.Kind{input.KeyDown, input.KeyUp, input.KeyDown, input.KeyUp} {
			before := clock.Now()
			r.frame()
			state.Right.Trigger = float32(1 - i%2)
			r.monado.Send()
			if e := r.awaitKind(kind); e.Name != "button1" || e.Source != input.Buttons || e.Time < before.Add(-buttonDelay) || e.Time > e.Arrived {
				t.Errorf("the other hand's trigger, moved at %v, gave %+v", before, e)
			}
		}
		state.Left.Active = false
		r.monado.Send()
		r.await("a lost controller", func(e input.Event) bool { return e.Source == input.Paddle && e.Invalid })
	})
}

func TestFramesGoOnWhileTheRuntimeIsAway(t *testing.T) {
	withHeadset(t, Options{Elsewhere: []string{input.Paddle}}, false, func(r *rig) {
		// Calls in any order keep OpenXR's own.
		first, _ := r.NextFrame()
		second, _ := r.NextFrame()
		_, _ = r.Present()
		if third, err := r.Present(); err != nil || second <= first || third <= second {
			t.Errorf("frames came at %v, %v and %v: %v", first, second, third, err)
		}
		r.monado.State.Left.Trigger = 1
		r.monado.Send()
		r.awaitKind(input.KeyDown)
		if r.frame(); slices.ContainsFunc(r.take(), func(e input.Event) bool { return e.Source == input.Paddle }) {
			t.Error("the headset reports a paddle that another tracker supplies")
		}

		r.monado.Kill()
		for range 5 {
			r.frame()
		}
		events := slices.DeleteFunc(r.take(), input.Event.IsSample)
		if len(events) != 2 || events[0].Kind != input.DeviceLost || events[0].Source != input.Display || events[1].Kind != input.KeyUp {
			t.Fatalf("want the loss and then the button's release, got %+v", events)
		}
		if first, second := r.frame(), r.frame(); second.Sub(first) < r.Info().Period || clock.Now() < second {
			t.Errorf("frames are not paced: they came at %v and %v", first, second)
		}

		r.showing.Background = display.Red
		r.awaitMirrored("the scene", monado.IsRed)
		r.showing.Background = display.Color{}

		r.monado.Restart()
		r.awaitKind(input.DeviceFound)
		place := units.Vec3{0, 0.1, -1}
		r.showing.World.Solids = []display.Solid{{Shape: display.Sphere, Pose: units.PoseAt(place), Radius: 0.05, Color: display.Red, HeadFixed: true}}
		r.awaitSpot("a target", place, monado.IsRed)
		if e := r.awaitKind(input.PoseSample); e.Time.Sub(e.Arrived).Abs() > time.Second {
			t.Errorf("after the restart a pose for %v arrived at %v", e.Time, e.Arrived)
		}
	})
}

func TestAStallIsReportedWhereOtherTrackersWouldHideIt(t *testing.T) {
	withHeadset(t, Options{Elsewhere: []string{input.Head, input.Paddle}}, false, func(r *rig) {
		monado.Await(t, "a picture", func() bool { r.frame(); return r.seen != 0 })
		r.monado.Freeze(true)
		time.AfterFunc(300*time.Millisecond, func() { r.monado.Freeze(false) })
		r.await("the stall", func(e input.Event) bool { return e.Kind == input.Stall && e.ID >= 200 && e.Time < e.Arrived })
	})
}

func TestGazeKeepsItsOwnTime(t *testing.T) {
	withHeadset(t, Options{}, true, func(r *rig) {
		previous := r.awaitKind(input.GazeSample)
		for range 5 {
			e := r.awaitKind(input.GazeSample)
			if e.Invalid || e.Vector.Sub(units.Vec3{-math.Sin(0.3), 0, -math.Cos(0.3)}).Len() > 1e-6 {
				t.Errorf("gaze 0.3 rad to the left is reported as %+v", e)
			}
			if step := e.Time.Sub(previous.Time); step <= 0 || step%(50*time.Millisecond) != 0 {
				t.Errorf("samples taken each 50 ms are %v apart", step)
			}
			previous = e
		}
		r.request("blink")
		r.await("a blink", func(e input.Event) bool { return e.Kind == input.GazeSample && e.Invalid })
	})
}

func TestAPositionThatIsNotValidIsNeverRead(t *testing.T) {
	withHeadset(t, Options{}, true, func(r *rig) {
		head, place := turned(units.Vec3{1, 1.7, 0.5}, 0), units.Vec3{0.2, -0.15, -1}
		r.monado.State.Head = monado.PoseOf(head)
		r.monado.Send()
		r.showing.World.Solids = []display.Solid{{Shape: display.Sphere, Pose: units.PoseAt(head.Apply(place)), Radius: 0.045, Color: display.Red}}
		r.awaitSpot("the ball", place, monado.IsRed)

		r.request("unplace")
		if e := r.await("a lost head", func(e input.Event) bool { return e.Source == input.Head && e.Invalid }); e.Pose.Position != (units.Vec3{}) {
			t.Errorf("it is at %v", e.Pose.Position)
		}
		place[0] = -0.2
		r.showing.World.Solids[0].Pose = units.PoseAt(head.Apply(place))
		r.awaitSpot("the ball from where the eyes were", place, monado.IsRed)
	})
}

func TestTheRuntimesEventsReachTheSession(t *testing.T) {
	withHeadset(t, Options{}, true, func(r *rig) {
		for _, step := range []struct {
			request string
			kind    input.Kind
			words   string
		}{
			{"unfocus", input.DeviceLost, "put it on"},
			{"focus", input.DeviceFound, "back"},
			{"recentre", input.Notice, "recentred"},
			{"speed-up", input.DeviceLost, "set it back to 60 Hz"},
		} {
			r.request(step.request)
			// On a loaded machine the runtime may also freeze.
			e := r.await(step.request, func(e input.Event) bool { return e.Kind == step.kind && !strings.Contains(e.Name, "froze") })
			if e.Source != input.Display || !strings.Contains(e.Name, step.words) {
				t.Errorf("%s gave %+v", step.request, e)
			}
		}
		// The other tests count on the validation layer's silence, so it must be able to speak.
		r.request("blunder")
		r.frame()
		if messages := r.monado.TakeValidation(); strings.Count(messages, "VALID_") != 2 || !strings.Contains(messages, "XrInstanceProperties") {
			t.Errorf("a mistyped structure drew this from the validation layer: %q", messages)
		}
		r.request("quit")
		r.awaitKind(input.Stop)
	})
}

func TestOpeningWithNoRuntimeSaysWhatToDo(t *testing.T) {
	t.Setenv("DISPLAY", xvfb.Start(t, 1024, 768))
	t.Setenv("XR_RUNTIME_JSON", t.TempDir()+"/none.json")
	withDesktop(t, func(desktop *window.Desktop) {
		_, err := Open(desktop, Options{Look: look}, func(input.Event) {})
		if err == nil || !strings.Contains(err.Error(), "start the headset's software") && !strings.Contains(err.Error(), "install libopenxr-loader1") {
			t.Errorf("got %v", err)
		}
	})
}
