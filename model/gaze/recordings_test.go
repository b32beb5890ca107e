package gaze

import (
	"compress/gzip"
	"encoding/csv"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"handeye/internal/shareddata"
	"handeye/model/resample"
	"handeye/units"
)

// row is a line of a recording by Gabriel J. Diaz, Kamran Binaee and the PerForM Lab, whose z axis points ahead.
type row map[string]string

func (r row) number(name string) float64 {
	value, err := strconv.ParseFloat(r[name], 64)
	if err != nil {
		return math.NaN()
	}
	return value
}

func (r row) vector(name string) units.Vec3 {
	return units.Vec3{r.number(name + "_x"), r.number(name + "_y"), -r.number(name + "_z")}
}

// readGroups splits a recording wherever the named column changes.
func readGroups(t *testing.T, name, column string) [][]row {
	t.Helper()
	file, err := os.Open(shareddata.Path(t, "data/"+name))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	var text io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		if text, err = gzip.NewReader(file); err != nil {
			t.Fatal(err)
		}
	}
	lines, err := csv.NewReader(text).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var rows []row
	for _, line := range lines[1:] {
		r := row{}
		for i, cell := range line {
			r[lines[0][i]] = cell
		}
		rows = append(rows, r)
	}
	return group(rows, column)
}

func group(rows []row, column string) (groups [][]row) {
	for i, r := range rows {
		if i == 0 || r[column] != rows[i-1][column] {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], r)
	}
	return groups
}

func TestCalibrationLowersHeldOutErrorOnRealFixations(t *testing.T) {
	var before, after Accuracy
	people := readGroups(t, "vr-gaze-calibration/fixations.csv.gz", "subject")
	for _, person := range people {
		var fixations []Fixation
		for _, point := range group(person, "point") {
			var samples []units.Vec3
			for _, r := range point {
				if r["eye_x"] != "" {
					samples = append(samples, r.vector("eye").Normalize())
				}
			}
			if len(samples) > 0 {
				fixations = append(fixations, Fixation{point[0].vector("target").Normalize(), Steady(samples)})
			}
		}
		raw, heldOut := Validate(fixations)
		t.Logf("%-8s %d targets: centre %.2f° to %.2f°, periphery %.2f° to %.2f°",
			person[0]["subject"], len(fixations), raw.Centre, heldOut.Centre, raw.Periphery, heldOut.Periphery)
		n := units.Degrees(len(people))
		before = Accuracy{before.Centre + raw.Centre/n, before.Periphery + raw.Periphery/n}
		after = Accuracy{after.Centre + heldOut.Centre/n, after.Periphery + heldOut.Periphery/n}
	}
	t.Logf("mean of %d people: centre %.2f° to %.2f°, periphery %.2f° to %.2f°", len(people), before.Centre, after.Centre, before.Periphery, after.Periphery)
	if !(after.Centre < 0.8*before.Centre && after.Periphery < before.Periphery) {
		t.Error("the correction does not help enough")
	}
}

func blankOf(trial row) (on, off time.Duration) {
	on = units.Milliseconds(trial.number("pre_blank_ms")).Duration()
	return on, on + 500*time.Millisecond
}

func usualPursuit() Pursuit {
	return Pursuit{From: -100 * time.Millisecond, To: 100 * time.Millisecond, SaccadeSpeed: 30}
}

// measureAsASessionDoes passes head, eye and ball through tracks of their own, each with its own clock.
func measureAsASessionDoes(trial row, rows []row) Measures {
	const maxGap = 70 * time.Millisecond
	head, ball, eye := resample.NewPoses(maxGap), resample.NewPoses(maxGap), resample.NewDirections(maxGap)
	stamp := func(r row, clock string) units.Time { return units.Time(math.Round((1 + r.number(clock)) * 1e9)) }
	for _, r := range rows {
		turn := units.Rotation{W: r.number("head_qw"), V: units.Vec3{-r.number("head_qx"), -r.number("head_qy"), r.number("head_qz")}}
		head.Add(stamp(r, "t_s"), units.Pose{Position: r.vector("head"), Orientation: turn}, true)
		ball.Add(stamp(r, "t_s"), units.PoseAt(r.vector("ball")), true)
		eye.Add(stamp(r, "eye_t_s"), r.vector("eye").Normalize(), r["eye_x"] != "")
	}
	frames := make([]Frame, 130)
	for i := range frames {
		at := units.Time(1e9).Add(resample.FrameTime(i))
		h, _ := head.At(at)
		b, _ := ball.At(at)
		frames[i] = Frame{b.Position.Sub(h.Position).Normalize(), Unknown()}
		if e, known := eye.At(at); known {
			frames[i].Gaze = h.Orientation.Rotate(e)
		}
	}
	on, off := blankOf(trial)
	return Measure(frames, on, off, usualPursuit())
}

// measureInAngles shares no code with the package. It stays in the recording's axes, interpolates each column by
// itself, turns the eye with a matrix, and works in azimuth and elevation.
func measureInAngles(trial row, rows []row) []float64 {
	column := func(clock, name string, at float64) float64 {
		i := slices.IndexFunc(rows, func(r row) bool { return r.number(clock) > at })
		a, b := rows[i-1], rows[i]
		return a.number(name) + (b.number(name)-a.number(name))*(at-a.number(clock))/(b.number(clock)-a.number(clock))
	}
	angles := func(x, y, z float64) complex128 { return complex(math.Atan2(x, z), math.Atan2(y, math.Hypot(x, z))) }
	ball := func(at float64) complex128 {
		part := func(axis string) float64 { return column("t_s", "ball_"+axis, at) - column("t_s", "head_"+axis, at) }
		return angles(part("x"), part("y"), part("z"))
	}
	gaze := func(at float64) complex128 {
		x, y, z, w := column("t_s", "head_qx", at), column("t_s", "head_qy", at), column("t_s", "head_qz", at), column("t_s", "head_qw", at)
		a, b, c := column("eye_t_s", "eye_x", at), column("eye_t_s", "eye_y", at), column("eye_t_s", "eye_z", at)
		return angles((1-2*y*y-2*z*z)*a+2*(x*y-z*w)*b+2*(x*z+y*w)*c, 2*(x*y+z*w)*a+(1-2*x*x-2*z*z)*b+2*(y*z-x*w)*c, 2*(x*z-y*w)*a+2*(y*z+x*w)*b+(1-2*x*x-2*y*y)*c)
	}
	apart := func(p, q complex128) float64 {
		return math.Acos(math.Sin(imag(p))*math.Sin(imag(q))+math.Cos(imag(p))*math.Cos(imag(q))*math.Cos(real(p)-real(q))) * 180 / math.Pi
	}
	velocity := func(of func(float64) complex128, frame float64) (across, up float64) {
		p, q := of(frame/75), of((frame+1)/75)
		return real(q-p) * math.Cos(imag(p+q)/2) * 75 * 180 / math.Pi, imag(q-p) * 75 * 180 / math.Pi
	}
	saccade := func(frame float64) bool {
		bx, by := velocity(ball, frame)
		gx, gy := velocity(gaze, frame)
		for gain := 0.0; gain <= 1.0005; gain += 0.001 {
			if math.Hypot(gx-gain*bx, gy-gain*by) <= 30 {
				return false
			}
		}
		return true
	}
	on := trial.number("pre_blank_ms") / 1000
	off := on + 0.5
	var ballX, ballY, gazeX, gazeY, steps float64
	for frame := math.Round((off - 0.1) * 75); frame < math.Round((off+0.1)*75); frame++ {
		if !saccade(frame-1) && !saccade(frame) && !saccade(frame+1) {
			bx, by := velocity(ball, frame)
			gx, gy := velocity(gaze, frame)
			ballX, ballY, gazeX, gazeY, steps = ballX+bx, ballY+by, gazeX+gx, gazeY+gy, steps+1
		}
	}
	gain := math.NaN()
	if steps >= 4 {
		gain = math.Hypot(gazeX, gazeY) / math.Hypot(ballX, ballY)
	}
	ballMoved, gazeMoved := apart(ball(on), ball(off)), apart(gaze(on), gaze(off))
	return []float64{ballMoved, gazeMoved, gazeMoved / ballMoved, apart(gaze(off), ball(off)), apart(ball(off-1.0/75), ball(off+1.0/75)) * 75 / 2, gain}
}

func TestMeasuresOfRealThrowsAgreeWithAnIndependentCalculation(t *testing.T) {
	trials, throws := readGroups(t, "vr-catch-blank/trials.csv", "trial"), readGroups(t, "vr-catch-blank/frames.csv", "trial")
	names := []string{"ball displacement", "gaze displacement", "ratio", "gaze error", "ball speed", "pursuit gain"}
	tolerances, worst := []float64{0.05, 0.1, 0.01, 0.1, 0.3, 0.01}, make([]float64, len(names))
	for i, rows := range throws {
		m := measureAsASessionDoes(trials[i][0], rows)
		got := []float64{float64(m.BallDisplacement), float64(m.GazeDisplacement), m.DisplacementRatio, float64(m.Error), m.BallSpeed, m.PursuitGain}
		t.Logf("trial %s: %.3f", rows[0]["trial"], got)
		for j, want := range measureInAngles(trials[i][0], rows) {
			if math.IsNaN(want) && math.IsNaN(got[j]) {
				continue
			}
			worst[j] = max(worst[j], math.Abs(got[j]-want))
			if !(math.Abs(got[j]-want) <= tolerances[j]) {
				t.Errorf("trial %s: %s is %.4f, want %.4f", rows[0]["trial"], names[j], got[j], want)
			}
		}
	}
	t.Logf("largest differences in %q: %.4f", names, worst)
	if len(throws) != 8 {
		t.Errorf("read %d throws, want 8", len(throws))
	}
}
