//go:build cgo && linux

package main

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"handeye/input/elo/elotest"
	"handeye/internal/ptytest"
	"handeye/internal/robot"
	"handeye/internal/xvfb"
	"handeye/sessions/journal"
	"handeye/units"
)

// touchRig is a real window with an Elo stand-in stuck on askew, and someone who sees one and touches the other.
type touchRig struct {
	*lab
	*robot.Robot
	panel *elotest.Panel
	glass units.Screen
	// turn is the panel's angle. It is also mirrored.
	turn units.Degrees
}

func newTouchRig(t *testing.T) *touchRig {
	r := &touchRig{lab: newTestLab(t), panel: elotest.New(t), glass: units.Screen{WidthCM: 32, HeightCM: 24, DistanceCM: 40}, turn: 93}
	screen := xvfb.Start(t, 800, 600)
	r.env, r.Robot = []string{"DISPLAY=" + screen}, robot.New(t, screen)
	r.write("rig.toml", fmt.Sprintf("# Booth 2\n[screen]\nwidth_cm = 32 # by tape\nheight_cm = 24\ndistance_cm = 40\n\n[touch]\ndevice = %q\n", "elo:"+r.panel.Path))
	return r
}

func (r *touchRig) tap(at units.Point) {
	sin, cos := math.Sincos(r.turn.Radians())
	r.panel.Tap(int(math.Round(2100-110*(at.X*cos-at.Y*sin))), int(math.Round(1990+95*(at.X*sin+at.Y*cos))))
}

// cross finds the one bar that is longer than any letter, and returns its middle.
func (r *touchRig) cross() (at units.Point, seen bool) {
	const longest = 36
	picture := r.Look()
	var bar image.Rectangle
	for i, run := 0, 0; i < len(picture.Pix); i++ {
		if run++; picture.Pix[i] < 128 {
			run = 0
		} else if x, y := i%r.Width, i/r.Width; run > longest {
			bar = bar.Union(image.Rect(x+1-run, y, x+1, y+1))
		}
	}
	middle := bar.Min.Add(bar.Max)
	return r.glass.FromFraction(float64(middle.X)/float64(2*r.Width), float64(middle.Y)/float64(2*r.Height)), !bar.Empty()
}

// touchCrosses touches each cross until the words are said, and the one of the given number badly.
func (r *touchRig) touchCrosses(p *process, words string, slip int) {
	var tapped time.Time
	var last units.Point
	count := 0
	p.until(words, func() bool {
		// A cross that stays was touched just before its recorded onset.
		if at, seen := r.cross(); !seen {
			tapped = time.Time{}
		} else if at != last || time.Since(tapped) > 3*time.Second {
			time.Sleep(30 * time.Millisecond)
			if at != last {
				last, count = at, count+1
			}
			if count == slip {
				at.X += 3
			}
			r.tap(at)
			tapped = time.Now()
		}
		return strings.Contains(p.stderr.String(), words)
	})
}

func isFixation(lit image.Rectangle) bool { return !lit.Empty() && lit.Dx() < 20 && lit.Dy() < 20 }

func (r *touchRig) startTrial() {
	fixation := r.PressUntil(robot.Space, "the fixation dot", isFixation)
	r.PressUntil(robot.Space, "the start of a trial", func(lit image.Rectangle) bool { return lit != fixation })
}

func (r *touchRig) pressUntilEnd(p *process, key robot.Key) {
	p.until("the end", func() bool {
		r.Press(key)
		select {
		case <-p.done:
			return true
		case <-time.After(200 * time.Millisecond):
			return false
		}
	})
}

func (r *touchRig) run(participant string, trials int) *process {
	// With no deadline to speak of, a slow machine cannot turn a touch into a trial without one.
	return r.start("run", "pointing", "--participant", participant, "--data", "data", "--trials", fmt.Sprint(trials),
		"--override", "sync", "--set", "timeline.give_up_ms=30000", "--set", "timeline.feedback_ms=200")
}

func TestAnEloFromUncalibratedToASession(t *testing.T) {
	r := newTouchRig(t)
	r.refuses("run `handeye calibrate`", "run", "pointing", "--participant", "P0", "--data", "data", "--override", "sync")

	// The trigger box is not plugged in yet.
	r.write("rig.toml", "trigger.device = 'ttl:box'\n"+r.read("rig.toml"))
	before := r.read("rig.toml")
	p := r.start("calibrate")
	r.touchCrosses(p, "The result is on the screen", 5)
	if r.pressUntilEnd(p, robot.Space); !strings.Contains(p.succeeds(), "Slips ignored: 1") {
		t.Error(p.stdout.String())
	}
	if after := r.read("rig.toml"); !strings.HasPrefix(after, before) || !strings.Contains(after, "date = 2") {
		t.Errorf("the rig file became\n%s", after)
	}
	r.expectPicture()
	r.write("rig.toml", "#"+r.read("rig.toml"))

	p = r.run("P1", 3)
	r.touchCrosses(p, "Touch check passed", 0)
	aims := []units.Point{{X: -15, Y: 11}, {X: 4.2, Y: 3.7}, {X: 15, Y: -11}}
	p.until("three trials", func() bool {
		done := len(r.rowsSoFar("data/P1/pointing-01"))
		r.Press(robot.Space)
		r.tap(aims[done%len(aims)])
		return done == len(aims)
	})
	r.pressUntilEnd(p, robot.Space)
	p.succeeds()
	for _, trial := range r.table("data/P1/pointing-01/trials.csv") {
		landed := units.Point{X: trial.number(t, "touch_x_cm"), Y: trial.number(t, "touch_y_cm")}
		// A row may come between the count and the touch, which then has the aim before.
		if !slices.ContainsFunc(aims, func(aim units.Point) bool { return r.glass.Angle(aim, landed) <= 0.1 }) {
			t.Errorf("a touch landed at %v", landed)
		}
	}
	r.ok("verify", "data/P1/pointing-01")
	r.expectJournalled("data/P1/pointing-01", "drift_check", "passed")
}

func TestADriftedPanelIsCaughtAndASkipIsJournalled(t *testing.T) {
	r := newTouchRig(t)
	r.write("rig.toml", r.read("rig.toml")+"[touch.calibration]\nacross = [0.00025, 0, 0]\ndown = [0, 0.00025, 0]\ndate = 2020-01-01T00:00:00Z\n")
	p := r.run("P1", 1)
	r.touchCrosses(p, "Touches miss by more than 1.5°", 0)
	if r.pressUntilEnd(p, robot.Q); p.wait() == 0 || !strings.Contains(p.stderr.String(), "has drifted") {
		t.Error(p.stderr.String())
	}
	p = r.start("resume", "data/P1/pointing-01", "--override", "sync")
	r.PressUntil(robot.Space, "the fixation dot", isFixation)
	_ = p.Process.Signal(os.Interrupt)
	p.wait()
	r.ok("verify", "data/P1/pointing-01")
	r.expectJournalled("data/P1/pointing-01", "failed", "skipped")
}

func TestABoxStartsATrialWhoseMarkersLeaveOnTheTriggerLine(t *testing.T) {
	r := newTouchRig(t)
	var codes syncBuffer
	box, trigger := ptytest.New(t, nil), ptytest.New(t, func(far *os.File) { _, _ = io.Copy(&codes, far) })
	r.write("rig.toml", r.read("rig.toml")+fmt.Sprintf(`range = { left = 0, right = 4095, top = 0, bottom = 4095 }
[buttons]
device = "bytes:%s"
bytes = { go = [200], light = [76] }
[keyboard]
start_key = "go"
[trigger]
device = "ttl:%s"
`, box.Path, trigger.Path))
	p := r.run("P1", 1)
	r.PressUntil(robot.Space, "the fixation dot", isFixation)
	p.until("the target's code", func() bool {
		box.Send([]byte{200, 76})
		time.Sleep(100 * time.Millisecond)
		return len(codes.String()) >= 4
	})
	r.tap(units.Point{})
	r.pressUntilEnd(p, robot.Space)
	p.succeeds()
	target := byte(r.table("data/P1/pointing-01/trials.csv")[0].number(t, "target"))
	p.until("the last code", func() bool { return len(codes.String()) >= 7 })
	if got := []byte(codes.String()); !bytes.Equal(got, []byte{0, 1, 0, 10 + target, 0, 2, 0}) {
		t.Errorf("for target %d the line carried %v", target, got)
	}
	r.expectJournalled("data/P1/pointing-01", "marker_sent", "light_on")
}

func (r *touchRig) expectPicture() {
	names, _ := filepath.Glob(r.path("rig.calibration-*.png"))
	if len(names) != 1 {
		r.t.Fatalf("the pictures are %v", names)
	}
	if _, err := png.Decode(strings.NewReader(r.read(filepath.Base(names[0])))); err != nil {
		r.t.Error(err)
	}
}

func (r *touchRig) expectJournalled(session string, words ...string) {
	text := r.read(session + "/journal")
	source, err := journal.Open(strings.NewReader(text), int64(len(text)))
	var all strings.Builder
	for err == nil {
		var record journal.Record
		var content any
		if record, err = source.Next(); err == nil {
			err = record.Decode(&content)
			fmt.Fprintln(&all, content)
		}
	}
	for _, word := range words {
		if !strings.Contains(all.String(), word) {
			r.t.Errorf("the journal lacks %q (read until %v)", word, err)
		}
	}
}
