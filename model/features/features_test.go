package features

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"handeye/model/gaze"
	"handeye/model/resample"
	"handeye/units"
)

const launch = units.Time(time.Minute)

// moment is everything at one time, in seconds since the launch.
type moment struct {
	head, paddle units.Pose
	ball, eye    units.Vec3
	lost         bool
}

func turn(angle units.Degrees, axis int) units.Rotation {
	var around units.Vec3
	around[axis] = 1
	return mgl64.QuatRotate(angle.Radians(), around)
}

// recorder samples a script into tracks that it uses again.
type recorder struct {
	head, paddle, ball *resample.Track[units.Pose]
	eye                *resample.Track[units.Vec3]
}

func newRecorder() recorder {
	const maxGap = 50 * time.Millisecond
	return recorder{resample.NewPoses(maxGap), resample.NewPoses(maxGap), resample.NewPoses(maxGap), resample.NewDirections(maxGap)}
}

func (r recorder) record(period, phase, preBlank time.Duration, script func(seconds float64) moment) *Throw {
	for _, clear := range []func(){r.head.Clear, r.paddle.Clear, r.ball.Clear, r.eye.Clear} {
		clear()
	}
	for at := phase - 2*period; at < preBlank+time.Second; at += period {
		m := script(at.Seconds())
		r.head.Add(launch.Add(at), m.head, true)
		r.paddle.Add(launch.Add(at), m.paddle, true)
		r.ball.Add(launch.Add(at), units.PoseAt(m.ball), true)
		r.eye.Add(launch.Add(at), m.eye, !m.lost)
	}
	return &Throw{
		Streams: Streams{true, true}, HeadPoses: r.head, PaddlePoses: r.paddle, BallPoses: r.ball, Eye: r.eye, Correction: gaze.Uncorrected(),
		Launch: launch, Blank: launch.Add(preBlank), BallRadius: 0.05, MaxGap: 50 * time.Millisecond,
	}
}

func restless(s float64) moment {
	return moment{
		head:   units.Pose{Position: units.Vec3{0.1 * s, 1.6, 0}, Orientation: turn(units.Degrees(20*s), 1).Mul(turn(15, 0)).Mul(turn(units.Degrees(5*s), 2))},
		paddle: units.Pose{Position: units.Vec3{0.5, 1 + s*s/4, -0.3}, Orientation: turn(units.Degrees(120+200*s), 1).Mul(turn(20, 0)).Mul(turn(units.Degrees(-300*s), 2))},
		ball:   units.Vec3{-7 + 3*s, 1.5 + 9*s - 4.9*s*s, -20 + 8*s},
		eye:    units.Vec3{0.2 * math.Sin(3*s), 0.1 * s, -1}.Normalize(),
	}
}

func near(t interface{ Fatalf(string, ...any) }, got, want []Row, tolerance float64) {
	if len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%d rows, want %d", len(got), len(want))
	}
	for i := range want {
		for feature := range Count {
			if !(math.Abs(got[i][feature]-want[i][feature]) <= tolerance) {
				t.Fatalf("row %d: %s is %v, want %v", i, Name(feature), got[i][feature], want[i][feature])
			}
		}
	}
}

// rowsOf returns the frames seen, and then the targets.
func rowsOf(seen [][Count]float32, targets ...[MotorCount]float32) []Row {
	rows := make([]Row, len(seen)+len(targets))
	for i := range rows {
		for feature := range Count {
			if i < len(seen) {
				rows[i][feature] = float64(seen[i][feature])
			} else if feature < MotorCount {
				rows[i][feature] = float64(targets[i-len(seen)][feature])
			}
		}
	}
	return rows
}

func TestAThrowWithKnownAnswers(t *testing.T) {
	// The head faces the room's -x and looks 30° up, so the body's right is the room's -z.
	e := newRecorder().record(time.Millisecond, 0, 600*time.Millisecond, func(s float64) moment {
		s -= 44.0 / 75
		return moment{
			head:   units.Pose{Position: units.Vec3{1, 1.5, 2}, Orientation: turn(90, 1).Mul(turn(30, 0))},
			paddle: units.Pose{Position: units.Vec3{0.7, 1.3, 1.5}, Orientation: turn(90+25, 1).Mul(turn(10, 0)).Mul(turn(-40, 2))},
			ball:   units.Vec3{1, 1.5, 2}.Add(units.Vec3{-1, math.Sqrt2, -1}.Mul((10 - 6*s) / 2)),
			eye:    turn(-10, 0).Rotate(units.Vec3{0, 0, -1}),
		}
	}).Example()
	size := func(depth float64) float64 { return 2 * math.Atan(0.05/depth) * 180 / math.Pi }
	near(t, rowsOf(e.Seen[44:]), []Row{{0.5, -0.2, -0.3, -40, 10, 25, 0, 20, 45, 45, 0, 0, 10, size(10), 75 * (size(10) - size(10.08)), -6}}, 1e-5)
	if first := rowsOf(e.Seen)[0][BallDepthRate]; math.Abs(first+6) > 1e-5 {
		t.Errorf("at the launch the depth changes by %v", first)
	}
}

func TestNothingFromTheBlankReachesAnInput(t *testing.T) {
	r := newRecorder()
	rapid.Check(t, func(t *rapid.T) {
		period := time.Duration(rapid.IntRange(2000, 45000).Draw(t, "period µs")) * time.Microsecond
		phase, preBlank := time.Duration(rapid.Int64Range(0, int64(period)).Draw(t, "phase")), time.Duration(rapid.IntRange(100, 1100).Draw(t, "pre-blank ms"))*time.Millisecond
		honest := r.record(period, phase, preBlank, restless).Example()
		changed := r.record(period, phase, preBlank, func(s float64) moment {
			if s >= preBlank.Seconds() {
				return restless(s + 0.3)
			}
			return restless(s)
		}).Example()
		near(t, rowsOf(changed.Seen), rowsOf(honest.Seen), 0)
		if reflect.DeepEqual(changed.Targets, honest.Targets) {
			t.Fatal("the change reached no target")
		}
	})
}

func TestAWindowIsTheTailOfTheExample(t *testing.T) {
	// The second is 600 ms on a display of 144 Hz, which is a little short of 45 frames.
	for _, preBlank := range []time.Duration{600 * time.Millisecond, 597222 * time.Microsecond, 800 * time.Millisecond} {
		throw := newRecorder().record(11*time.Millisecond, 0, preBlank, restless)
		seen := rowsOf(throw.Example().Seen)
		for _, frames := range []int{1, 2, 44, 45} {
			window := make([]Row, frames)
			if !throw.Window(window) {
				t.Fatalf("%v does not fill %d frames", preBlank, frames)
			}
			near(t, window, seen[len(seen)-frames:], 1e-4)
		}
		if throw.Window(make([]Row, len(seen)+1)) {
			t.Errorf("%v fills %d frames", preBlank, len(seen)+1)
		}
	}
}

func TestAnglesAreUnwrapped(t *testing.T) {
	e := newRecorder().record(time.Millisecond, 0, time.Second, restless).Example()
	rows := rowsOf(e.Seen, e.Targets...)
	for i := 1; i < len(rows); i++ {
		if roll, yaw := rows[i][PaddleRoll]-rows[i-1][PaddleRoll], rows[i][PaddleYaw]-rows[i-1][PaddleYaw]; math.Abs(roll+4) > 0.1 || math.Abs(yaw-2.4) > 0.1 {
			t.Fatalf("at frame %d the roll steps by %v and the yaw by %v", i, roll, yaw)
		}
	}
}

func TestWhereOneStandsAndWhichHandOneUsesChangeNothing(t *testing.T) {
	r := newRecorder()
	want := r.record(10*time.Millisecond, 0, 800*time.Millisecond, restless).Example()
	room := units.Pose{Position: units.Vec3{3, 0.5, -2}, Orientation: turn(170, 1)}
	flip := func(v units.Vec3) units.Vec3 { return units.Vec3{-v[0], v[1], v[2]} }
	move := func(p units.Pose) units.Pose {
		return room.Compose(units.Pose{Position: flip(p.Position), Orientation: units.Rotation{W: p.Orientation.W, V: flip(p.Orientation.V).Mul(-1)}})
	}
	throw := r.record(10*time.Millisecond, 0, 800*time.Millisecond, func(s float64) moment {
		m := restless(s)
		return moment{head: move(m.head), paddle: move(m.paddle), ball: room.Apply(flip(m.ball)), eye: flip(m.eye)}
	})
	throw.LeftHand = true
	got := throw.Example()
	near(t, rowsOf(got.Seen, got.Targets...), rowsOf(want.Seen, want.Targets...), 1e-4)
}

func TestAGapLeavesAThrowOut(t *testing.T) {
	for from, want := range map[float64]string{0.1: Gap, 0.52: Gap, 0.9: Gap, 1.15: ""} {
		e := newRecorder().record(10*time.Millisecond, 0, 600*time.Millisecond, func(s float64) moment {
			m := restless(s)
			m.lost = s > from && s < from+0.1
			return m
		}).Example()
		if e.LeftOut != want {
			t.Errorf("a blink at %v s gives %q", from, e.LeftOut)
		}
	}
}
