//go:build cgo && linux

package headset

import (
	"bytes"
	"encoding/csv"
	"image"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"handeye/internal/monado"
	"handeye/units"
)

// slowCatching is two throws that are slow and near enough for a few small pictures a second to follow. The wait
// for a throw has no words, so that it looks exactly as the blank should.
const slowCatching = `task = "catching"
plan = { practice = 0, repetitions = 2 }
timing = { pre_blank_ms = [800], blank_ms = 1800, post_blank_ms = [1200], trial_ms = 4000, min_hold_ms = 0 }
launch = { centre_m = [-2, 1.2, -4], size_m = [0, 0, 0] }
arrival = { centre_m = [-0.5, 1.3, -1.5], size_m = [0, 0, 0] }
room = { gravity_m_s2 = 1 }
ball = { radius_m = 0.1 }
paddle = { color = [0, 0.6, 0, 0.3] }
tracking = { max_gap_ms = 1000 }
text = { ready = "" }
`

// Places in that protocol.
var (
	headPlace    = units.Vec3{-0.94, 1.65, 0}
	launchPlace  = units.Vec3{-2, 1.2, -4}
	arrivalPlace = units.Vec3{-0.5, 1.3, -1.5}
)

// player plays a session through Monado, knowing only what its eyes show.
type player struct {
	*monado.Runtime
	t *testing.T
}

func same(a, b [2]*image.RGBA) bool { return bytes.Equal(a[0].Pix, b[0].Pix) } // the left eye's rows span both

func seesBall(eyes [2]*image.RGBA) bool {
	_, _, left := monado.Spot(eyes[0], monado.IsRed)
	_, _, right := monado.Spot(eyes[1], monado.IsRed)
	return left+right > 0
}

// seesRoom reports whether the room is in sight with no words before it, since those come on a dark ground.
func seesRoom(eyes [2]*image.RGBA) bool {
	_, _, dark := monado.Spot(eyes[0], func(red, green, blue int) bool { return max(red, green, blue) < 80 })
	return dark < 2000
}

func (p player) setTrigger(value float32) {
	p.State.Left.Trigger = value
	p.Send()
}

// press holds the trigger until the eyes pass a test. It tries again, since a press that comes too soon is ignored.
func (p player) press(what string, test func([2]*image.RGBA) bool) {
	p.t.Helper()
	var retry time.Time
	monado.Await(p.t, what, func() bool {
		if time.Now().After(retry) {
			p.setTrigger(0)
			if test(p.settle()) {
				return true
			}
			p.setTrigger(1)
			retry = time.Now().Add(3 * time.Second)
		}
		return test(p.Eyes())
	})
}

// settle returns the picture once it has stood for some frames.
func (p player) settle() (eyes [2]*image.RGBA) {
	eyes, since := p.Eyes(), time.Now()
	monado.Await(p.t, "a steady picture", func() bool {
		if next := p.Eyes(); !same(next, eyes) {
			eyes, since = next, time.Now()
		}
		return time.Since(since) > 250*time.Millisecond
	})
	return eyes
}

// readOn dismisses screens of words until the room is clear.
func (p player) readOn() {
	p.t.Helper()
	for screens := 0; ; screens++ {
		words := p.settle()
		if seesRoom(words) {
			return
		}
		if screens == 5 {
			p.t.Fatal("the words never end")
		}
		p.press("the next screen", func(eyes [2]*image.RGBA) bool { return !same(eyes, words) })
	}
}

// holdBall calls for the ball, checks where each eye sees it, and returns the room as it was without it.
func (p player) holdBall() (empty [2]*image.RGBA) {
	p.t.Helper()
	monado.Await(p.t, "the room to clear", func() bool {
		empty = p.settle()
		return seesRoom(empty) && !seesBall(empty)
	})
	p.press("the ball", seesBall)
	var seen, wanted [2]float64
	for eye, picture := range p.settle() {
		x, y, _ := monado.Spot(picture, monado.IsRed)
		wantX, wantY := monado.Project(launchPlace.Sub(headPlace), eye)
		if math.Hypot(x-wantX, y-wantY) > 1 {
			p.t.Errorf("eye %d sees the ball at %.1f, %.1f, want %.1f, %.1f", eye, x, y, wantX, wantY)
		}
		seen[eye], wanted[eye] = x, wantX
	}
	if got, want := seen[0]-seen[1], wanted[0]-wanted[1]; !(math.Abs(got-want) < 0.5) {
		p.t.Errorf("the ball's disparity is %.2f pixels, want %.2f", got, want)
	}
	return empty
}

// throw follows a whole flight. In the blank both eyes must see the empty room to the last pixel: no ball, and no shadow.
func (p player) throw() {
	p.t.Helper()
	empty := p.holdBall()
	p.setTrigger(0)
	monado.Await(p.t, "the blank", func() bool { return !seesBall(p.Eyes()) })
	var looks, traces int
	monado.Await(p.t, "the ball to reappear", func() bool {
		eyes := p.Eyes()
		if seesBall(eyes) {
			return true
		}
		if looks++; !same(eyes, empty) {
			traces++ // a few are pictures read while they were being replaced
		}
		return false
	})
	if traces >= (looks+1)/2 {
		p.t.Errorf("%d of %d looks in the blank differed from the empty room", traces, looks)
	}
}

func (p player) holdPaddle(centre units.Vec3) {
	// The hand is turned so that the palm, and with it the paddle, faces the launch.
	grip := turned(centre, math.Pi/2)
	p.State.Right.Pose = monado.PoseOf(grip.Compose(units.PoseAt(units.Vec3{0, 0, 0.18})))
	p.Send()
}

func prepareSession(t *testing.T, files string) {
	if messages, err := exec.Command("go", "build", "-o", files, "handeye/cmd/handeye").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, messages)
	}
	for name, text := range map[string]string{"slow.toml": slowCatching, "rig.toml": "[headset]\n"} {
		if err := os.WriteFile(filepath.Join(files, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func readColumns(t *testing.T, path string) map[string][]string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	columns := map[string][]string{}
	for _, row := range rows[1:] {
		for i, name := range rows[0] {
			columns[name] = append(columns[name], row[i])
		}
	}
	return columns
}

func TestCatchingSessionSurvivesACrashOfTheRuntime(t *testing.T) {
	if !monado.Sandbox(t, func(files string) { prepareSession(t, files) }) {
		return
	}
	t.Chdir(monado.Files)
	p := player{monado.Start(t), t}
	p.State.Head = monado.PoseOf(units.PoseAt(headPlace))
	p.holdPaddle(arrivalPlace)

	var messages bytes.Buffer
	run := exec.CommandContext(t.Context(), "./handeye", "run", "slow.toml", "--participant", "P1", "--data", "data", "--rig", "rig.toml")
	run.Stdout, run.Stderr = &messages, &messages
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if _ = run.Wait(); t.Failed() {
			t.Logf("handeye said:\n%s", &messages)
		}
	})
	awaitWords := func() {
		monado.Await(t, "words", func() bool {
			eyes := p.Eyes()
			_, _, white := monado.Spot(eyes[0], func(red, green, blue int) bool { return min(red, green, blue) > 150 })
			return white > 0 && !seesRoom(eyes)
		})
	}

	awaitWords()
	p.readOn()
	p.throw()
	session := filepath.Join("data", "P1", "slow-01")
	table := filepath.Join(session, "trials.csv")
	monado.Await(t, "the first throw's row", func() bool {
		text, _ := os.ReadFile(table)
		return bytes.Count(text, []byte("\n")) == 2
	})

	p.holdPaddle(arrivalPlace.Add(units.Vec3{1, 0, 0}))
	p.holdBall()
	p.setTrigger(0)
	monado.Await(t, "the blank", func() bool { return !seesBall(p.Eyes()) })
	p.Kill()
	p.Restart()

	awaitWords()
	p.readOn()
	p.throw()
	if err := run.Wait(); err != nil {
		t.Fatal(err)
	}

	trials := readColumns(t, table)
	for column, want := range map[string]string{"caught": "1,,0", "planned": "1,2,2", "tracking_ok": "1,0,1", "repeated": "0,1,0"} {
		if got := strings.Join(trials[column], ","); got != want {
			t.Fatalf("%s is %s, want %s", column, got, want)
		}
	}
	if gap, _ := strconv.ParseFloat(trials["miss_distance_cm"][2], 64); gap < 50 || gap > 75 {
		t.Errorf("a paddle a metre off missed by %v cm", gap)
	}
	if said, err := exec.Command("./handeye", "verify", session).CombinedOutput(); err != nil {
		t.Errorf("verify: %v: %s", err, said)
	}
}
