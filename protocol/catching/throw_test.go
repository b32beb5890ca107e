package catching

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// oneThrow always goes from the launch's centre to the arrival's in 1.5 s.
const oneThrow = `
launch.size_m = [0, 0, 0]
arrival.size_m = [0, 0, 0]
timing = {pre_blank_ms = [600], post_blank_ms = [400]}
`

// arm is a paddle tracker that follows a path, given in seconds since the launch.
type arm struct {
	bench  *bench
	period time.Duration
	path   func(seconds float64) units.Pose
	// delay returns how late a sample arrives.
	delay      func() time.Duration
	next, from units.Time
}

func (a *arm) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	if scene.Name == string(flying) && a.from != a.bench.task.throw.launched {
		a.from, a.next = onset, onset
	}
	for a.next = max(a.next, onset.Add(-a.bench.setup.Display.Period)); a.next <= onset; a.next = a.next.Add(a.period) {
		act(input.Event{Kind: input.PoseSample, Source: input.Paddle, Time: a.next, Arrived: a.next.Add(a.delay()), Pose: a.path(a.next.Sub(a.from).Seconds())})
	}
}

// withArm returns a bench with automatic throws and a paddle tracker.
func withArm(t testing.TB, text string, throws int, display, tracker units.Hertz, path func(float64) units.Pose) (*bench, *arm) {
	setup := rig(display, input.Paddle)
	setup.StartKey = protocol.AutomaticStart
	b := newBench(t, text, protocol.Plan{Seed: 7, Trials: throws}, setup)
	a := &arm{bench: b, period: tracker.Period(), path: path, delay: func() time.Duration { return 5 * time.Millisecond }}
	b.person = a
	return b, a
}

func still(at units.Vec3) func(float64) units.Pose {
	return func(float64) units.Pose { return units.PoseAt(at) }
}

func waving(t float64) units.Pose {
	return units.Pose{Position: units.Vec3{0.1 * math.Sin(5*t), 1.5 + 0.3*math.Sin(7*t), 0.2 * math.Cos(3*t)}, Orientation: mgl64.QuatRotate(0.6*math.Sin(4*t), units.Vec3{1, 0, 0})}
}

func TestTheSamePaddlePathGivesTheSameCatchesAtAnyFrameRate(t *testing.T) {
	t.Parallel()
	reference, _ := withArm(t, "", 135, 75, 240, waving)
	reference.runToEnd()
	want := reference.trials
	for _, rate := range []units.Hertz{60, 75, 90, 144} {
		// A tracker of its own, with samples late and out of order; then a headset's controller, sampled each frame.
		for tracker, tolerance := range map[units.Hertz]float64{240: 1e-9, rate: 0.2} {
			b, a := withArm(t, "", 135, rate, tracker, waving)
			random := rand.New(rand.NewPCG(1, uint64(rate)))
			a.delay = func() time.Duration { return time.Duration(random.IntN(30)) * time.Millisecond }
			b.runToEnd()
			if caught, throws := b.task.tally(false); throws != 135 || caught < 20 || caught > 115 {
				t.Fatalf("at %v Hz, %d of %d were caught", rate, caught, throws)
			}
			for i, got := range b.trials {
				if got.Caught != want[i].Caught || math.Abs(got.MissDistance-want[i].MissDistance) > tolerance || !got.TimingOK {
					t.Errorf("at %v Hz with a %v Hz tracker, got %+v\nwant %+v", rate, tracker, got, want[i])
				}
			}
		}
	}
}

func TestTheBlankHidesTheBallForItsNearestRefreshesAndIsMarked(t *testing.T) {
	for rate, want := range map[units.Hertz][2]int{60: {36, 30}, 75: {45, 38}, 90: {54, 45}, 144: {86, 72}} {
		b, _ := withArm(t, oneThrow, 1, rate, 240, still(units.Vec3{0, 1.5, 0}))
		b.runTo(flying)
		var got [2]int
		var triggers []byte
		for ; b.task.InTrial(); b.frame(0) {
			_, seen := b.solid("ball")
			if b.scene.Trigger != 0 {
				triggers = append(triggers, b.scene.Trigger)
			}
			if len(triggers) < 3 {
				got[len(triggers)-1]++
			}
			if blank := len(triggers) == 2; seen == blank || b.scene.Patch == blank || blank && len(b.scene.World.Solids) != 1 {
				t.Fatalf("at %v Hz, after triggers %v the scene is %+v", rate, triggers, b.scene)
			}
		}
		shown := b.trials[0].ShownBlank.Duration()
		if got != want || !slices.Equal(triggers, []byte{1, 2, 3}) || shown != time.Duration(want[1])*rate.Period() {
			t.Errorf("at %v Hz: %v frames, triggers %v, a blank of %v; want %v frames", rate, got, triggers, shown, want)
		}
	}
}

func TestUnderLoadTheBallIsPlacedByDisplayTime(t *testing.T) {
	for lateFrame, timingOK := range map[int]bool{10: true, 45: false, 83: false} {
		b, _ := withArm(t, oneThrow, 1, 75, 240, still(units.Vec3{2, 1, 0}))
		b.runTo(flying)
		launch := b.now
		b.runFor(time.Duration(lateFrame-1) * b.setup.Display.Period)
		b.frame(2)
		b.runUntil(func() bool { return b.now.Sub(launch) > 1300*time.Millisecond })
		ball, _ := b.solid("ball")
		if want := -20 + 20*b.now.Sub(launch).Seconds()/1.5; math.Abs(ball.Pose.Position[2]-want) > 1e-9 {
			t.Errorf("the ball is at z = %v, want %v", ball.Pose.Position[2], want)
		}
		b.runToEnd()
		if row := b.trials[0]; row.MissedFrames != 2 || row.TimingOK != timingOK {
			t.Errorf("with frame %d late: %+v", lateFrame, row)
		}
	}
}

func TestACaughtBallSticksAndIsNeverSeenBehindThePaddle(t *testing.T) {
	b, a := withArm(t, oneThrow, 1, 90, 120, func(t float64) units.Pose { return units.PoseAt(units.Vec3{0, 1.5 + max(0, t-2), 0}) })
	a.delay = func() time.Duration { return 30 * time.Millisecond }
	b.runTo(flying)
	var ball, paddle display.Solid
	for b.scene.Name != string(finished) {
		if seen, ok := b.solid("ball"); ok {
			ball = seen
			paddle, _ = b.solid("paddle")
		}
		if ball.Pose.Position[2] > -0.05 {
			t.Fatalf("the ball is drawn at %v", ball.Pose.Position)
		}
		b.frame(0)
	}
	if paddle.Pose.Position[1] < 3 || ball.Pose.Position.Sub(paddle.Pose.Position).Len() > 0.1 {
		t.Errorf("the ball ends at %v and the paddle at %v", ball.Pose.Position, paddle.Pose.Position)
	}
	row := b.trials[0]
	if row.Caught != 1 || math.Abs(float64(row.NearestTime)-1495.5) > 0.05 || !slices.Equal(b.sounds, []display.Sound{display.SoundCatch}) || len(b.markers) != 1 {
		t.Errorf("got %+v, sounds %v and markers %v", row, b.sounds, b.markers)
	}
}

func TestAMissedBallBouncesAndATouchAfterThatIsNoCatch(t *testing.T) {
	b, a := withArm(t, oneThrow, 1, 75, 240, still(units.Vec3{0, 1, 0}))
	b.runTo(flying)
	rebound, _ := b.task.throw.path.At(b.task.throw.path.FirstBounce() + 0.15)
	a.path = func(t float64) units.Pose {
		if t > b.task.throw.path.FirstBounce()+0.05 {
			return units.PoseAt(rebound)
		}
		return units.PoseAt(units.Vec3{0, 1, 0})
	}
	b.runToEnd()
	row := b.trials[0]
	if row.Caught != 0 || row.MissDistance < 20 || row.MissDistance > 30 || row.OffsetY < 20 || len(b.sounds) < 2 || slices.Contains(b.sounds, display.SoundCatch) {
		t.Errorf("got %+v and sounds %v", row, b.sounds)
	}
}

func TestDisplayLatencyMovesTheBallNotThePaddle(t *testing.T) {
	b, _ := withArm(t, oneThrow, 1, 75, 240, still(units.Vec3{0, 1.5, 0}))
	b.setup.Latency.Display = 20 * time.Millisecond
	b.begin()
	b.runTo(flying)
	want := b.now.Add(20 * time.Millisecond).Seconds()
	b.runToEnd()
	if row := b.trials[0]; row.LaunchTime != want || !row.TimingOK {
		t.Errorf("got %+v, want a launch at %v", row, want)
	}
}

func TestTheButtonShowsThrowsAndCancels(t *testing.T) {
	b := newBench(t, "", protocol.Plan{Trials: 1}, rig(60))
	b.hold(50 * time.Millisecond)
	expect := func(when string, name phase, ball bool) {
		t.Helper()
		if _, seen := b.solid("ball"); b.scene.Name != string(name) || seen != ball {
			t.Fatalf("%s: scene %q, ball %v", when, b.scene.Name, seen)
		}
	}
	expect("after the press that left the instructions", ready, false)
	b.handle(input.Event{Kind: input.KeyDown, Name: input.KeySpace, Time: b.now.Add(-time.Second)})
	b.handle(input.Event{Kind: input.KeyDown, Name: "a", Time: b.now})
	b.frame(0)
	expect("after a stale press and another key", ready, false)
	b.hold(150 * time.Millisecond)
	expect("after a short hold", ready, false)
	if text := b.message(); !strings.Contains(text, "space or the mouse button a little longer") {
		t.Errorf("the hint is %q", text)
	}
	b.key(input.KeyDown)
	b.runFor(10 * time.Second)
	expect("during a long hold", held, true)
	b.key(input.KeyUp)
	b.frame(0)
	expect("after it", flying, true)
}

// onScreen returns where a place in the room is drawn, as fractions of the screen.
func onScreen(b *bench, place units.Vec3) (across, down float64) {
	seen := b.scene.World.Eye.Inverse().Apply(place)
	scale := b.setup.Screen.HeightCM / 2 / math.Tan(b.scene.World.FieldOfView.Radians()/2) / -seen[2]
	return b.setup.Screen.Fraction(units.Point{X: seen[0] * scale, Y: seen[1] * scale})
}

func TestEveryThrowStaysOnTheScreenAndCanBeCaughtWithAFinger(t *testing.T) {
	for _, screen := range []units.Screen{{WidthCM: 48, HeightCM: 27}, {WidthCM: 30, HeightCM: 40}} {
		setup := rig(60)
		setup.Screen = screen
		b := newBench(t, "plan.rest_every = 0", protocol.Plan{Seed: 3, Trials: 135}, setup)
		touch := func(kind input.Kind, id int, across, down float64) {
			b.handle(input.Event{Kind: kind, ID: id, X: across, Y: down, Time: b.now})
		}
		b.frame(0)
		touch(input.TouchDown, 9, 0.9, 0.9) // a palm, which stays
		for range 135 {
			b.runTo(ready)
			touch(input.TouchDown, 1, 0.5, 0.5)
			b.runFor(300 * time.Millisecond)
			touch(input.TouchUp, 1, 0.5, 0.5)
			b.runTo(flying)
			throw := b.task.throw.path.Throw()
			crossing := (b.task.throw.arrival[2] - throw.Start[2]) / throw.Velocity[2]
			for now := 0.0; now < crossing; now += 0.02 {
				if across, down := onScreen(b, throw.At(now)); min(across, down) < 0 || max(across, down) > 1 {
					t.Fatalf("on %v, the ball leaves the screen at %.2f, %.2f", screen, across, down)
				}
			}
			across, down := onScreen(b, throw.At(crossing))
			line := b.scene.Items[0]
			if at := screen.FromFraction(across, down); math.Abs(at.X) > 1e-9 || math.Abs(at.Y-line.At.Y) > line.Stroke/2 {
				t.Fatalf("the ball arrives at %v, off the line %+v", at, line)
			}
			touch(input.TouchDown, 2, across, down)
			b.frame(0)
			touch(input.TouchMove, 9, 0.91, 0.9)
			b.runTo(afterwards)
			row := b.trials[len(b.trials)-1]
			if row.Caught != 1 || math.Hypot(row.OffsetX, row.OffsetY) > 8 || !math.IsNaN(row.PursuitGain) || math.IsNaN(row.BallSpeed) {
				t.Fatalf("got %+v", row)
			}
		}
	}
}

func TestAScreenTrackerThatFollowsTheDrawnBallScoresPerfectly(t *testing.T) {
	setup := rig(75, input.Gaze)
	setup.StartKey = protocol.AutomaticStart
	b := newBench(t, oneThrow, protocol.Plan{Trials: 1}, setup)
	b.runUntil(func() bool {
		place := b.task.throw.ball
		if target, shown := b.solid("target"); shown {
			place = b.scene.World.Eye.Apply(target.Pose.Position)
		}
		across, down := onScreen(b, place)
		b.handle(input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: b.now, X: across, Y: down})
		return b.complete
	})
	row, raw := b.trials[0], b.task.calibrator.all[0].RawPeriphery
	if !(raw < 0.01 && row.Error < 0.01 && math.Abs(row.DisplacementRatio-1) < 0.01 && math.Abs(row.PursuitGain-1) < 0.01) {
		t.Errorf("got %+v, with raw gaze out by %v°", row, raw)
	}
}
