//go:build cgo && linux

package main

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"handeye/internal/robot"
	"handeye/internal/shareddata"
	"handeye/internal/xvfb"
)

const plainRig = "[screen]\nwidth_cm = 30\nheight_cm = 22.5\ndistance_cm = 40\n"

// unhurriedPointing keeps its one target up for long, and its deadline far off, so that a slow machine changes nothing.
const unhurriedPointing = "task = 'pointing'\ntimeline = { target_off_ms = 3000, deadline_ms = 59000, give_up_ms = 60000 }\ndesign.weights = [0, 0, 1, 0, 0]"

// seat gives the lab a screen of 20 pixels to the centimetre, and a robot in front of it.
func (l *lab) seat() *robot.Robot {
	screen := xvfb.Start(l.t, 600, 450)
	l.env = append(l.env, "DISPLAY="+screen)
	l.write("rig.toml", plainRig)
	return robot.New(l.t, screen)
}

func showsText(lit image.Rectangle) bool { return lit.Dx() > 60 }

// showsDot matches a lone dot of 0.5°, which is 7 pixels, to within a pixel of a place given in degrees upward.
func showsDot(degrees float64) func(image.Rectangle) bool {
	y := 225 - 20*40*math.Tan(degrees*math.Pi/180)
	return func(lit image.Rectangle) bool {
		return lit.Dx() >= 7 && lit.Dx() <= 8 && lit.Min.X+lit.Max.X == 600 && math.Abs(float64(lit.Min.Y+lit.Max.Y)/2-y) <= 1
	}
}

func TestNoDataIsCollectedOnAnUnfitRig(t *testing.T) {
	l := newTestLab(t)
	run := []string{"run", "pointing", "--participant", "P", "--data", "data"}
	l.refuses("no screen can be opened", run...)
	l.seat()
	l.write("empty.toml", "")
	l.refuses("--override sync", run...)
	l.refuses("--override geometry", append(run, "--rig", "empty.toml", "--override", "sync")...)
	l.write("mm.toml", "[screen]\nwidth_cm = 300\nheight_cm = 225\ndistance_cm = 40")
	l.refuses("would span 150°", append(run, "--rig", "mm.toml", "--override", "sync")...)
	l.refuses("handeye calibrate", append(run, "--touch", "elo:/dev/null")...)
	if _, err := os.Stat(l.path("data")); err == nil {
		t.Error("a refused session left a folder")
	}
	p := l.start("check")
	if status, page := p.wait(), p.stdout.String(); status == 0 || !strings.Contains(page, "FAIL     refresh") || !strings.Contains(page, "NOT fit") {
		t.Errorf("check exited with %d:\n%s", status, page)
	}
}

func TestAPersonPointsPausesStopsAndResumesInARealWindow(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	const session = "data/P/pointing-01"
	l.write("pointing.toml", unhurriedPointing)
	playTrial := func(p *process, offsetPx int) {
		person.Await("the instructions", showsText)
		person.PressUntil(robot.Space, "the fixation dot", showsDot(-4))
		target := person.PressUntil(robot.Space, "the target", showsDot(8))
		person.Await("the target's end", image.Rectangle.Empty) // a robot that clicks at once can beat the target's recorded light
		person.Click(300+offsetPx, (target.Min.Y+target.Max.Y)/2)
		p.says("p_hit", 1)
	}
	p := l.start("run", "pointing.toml", "--participant", "P", "--data", "data", "--trials", "3", "--override", "sync")
	playTrial(p, 0)
	person.Press(robot.Escape)
	p.says("Paused", 1)
	person.Press(robot.Q)
	p.succeeds()

	l.write("rig.toml", plainRig+"latency_ms = 5\n")
	p = l.start("resume", session, "--override", "sync")
	playTrial(p, 40)
	p.says("The rig has changed", 1)
	if err := p.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	p.succeeds()

	l.ok("verify", session)
	rows := l.table(session + "/trials.csv")
	if len(rows) != 2 || rows[0]["outcome"] != "hit" || rows[0].number(t, "error_deg") > 0.1 || rows[1]["outcome"] != "miss" ||
		math.Abs(rows[1].number(t, "touch_x_cm")-2) > 0.05 || rows[0]["overrides"] != "sync" || rows[0]["timing_ok"] != "" || rows[0]["simulated"] != "0" {
		t.Errorf("the trials are %v", rows)
	}
	if summary := l.read(session + "/session.json"); !strings.Contains(summary, "stopped at the keyboard") || !strings.Contains(summary, `"topic": "refresh"`) {
		t.Errorf("session.json lacks the reason or the check:\n%s", summary)
	}
}

func TestTheDemoPlaysItselfAndShowsItsResults(t *testing.T) {
	l := newTestLab(t)
	l.seat()
	if out := l.ok("demo", "--simulate", "--trials", "2"); !strings.Contains(out, "SIMULATED") || !strings.Contains(out, "demo-data/demo/pointing-01") {
		t.Errorf("the demo ended with:\n%s", out)
	}
	l.ok("verify", "demo-data/demo/pointing-01")
}

func TestCheckMeasuresDisplayLagWithAPhotodiode(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	line, port, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = line.Close(), port.Close() }()
	l.write("rig.toml", plainRig+fmt.Sprintf("patch.corner = 'top-left'\n[photodiode]\ndevice = 'bytes:%s'\nbytes.light = [65, 97]", port.Name()))
	p, wasLit := l.start("check"), false
	p.until("the page", func() bool {
		if lit := person.Look().GrayAt(10, 10).Y > 128; lit != wasLit {
			wasLit = lit
			_, _ = line.WriteString(map[bool]string{true: "A", false: "a"}[lit])
		}
		return strings.Contains(p.stdout.String(), "fit to run")
	})
	// A loaded machine can make this photodiode miss flashes, which is reported too.
	if page := p.stdout.String(); !regexp.MustCompile(`ms, from .* over \d+ flashes|the photodiode saw [1-9]`).MatchString(page) {
		t.Errorf("the page is:\n%s", page)
	}
}

func TestPhotometerReadingsCorrectTheScreen(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	p := l.start("calibrate", "gamma")
	person.Await("the prompt", showsText)
	for step := range 17 {
		level := min(16*step, 255)
		p.until(fmt.Sprint("level ", level), func() bool { return int(person.Look().GrayAt(300, 225).Y) == level })
		for _, digit := range fmt.Sprint(step * step) {
			person.Press(robot.Digit(int(digit - '0')))
		}
		person.Press(robot.Enter)
	}
	p.succeeds()
	// On this screen light is the square of the level, so a quarter of white is level 128.
	l.start("run", "pointing", "--participant", "P", "--data", "data", "--override", "sync", "--trials", "1",
		"--set", "layout.dot_luminance=0.25", "--set", "layout.fixation_below_deg=0")
	person.Await("the instructions", showsText)
	person.PressUntil(robot.Space, "the fixation dot", func(lit image.Rectangle) bool { return !lit.Empty() && lit.Dx() < 9 })
	if level := person.Look().GrayAt(300, 225).Y; level != 128 {
		t.Errorf("the dot has level %d", level)
	}
}

// whenUnstarved runs a session again while it has a fault, a few times: a display that other programs starve rightly
// fails its test, or has its stamps doubted.
func (l *lab) whenUnstarved(session func(participant string) (fault string)) {
	const attempts = 8
	for i := range attempts {
		fault := session(fmt.Sprint("P", i))
		if fault == "" {
			return
		}
		l.t.Log(fault)
		time.Sleep(time.Duration(i) * time.Second)
	}
	l.t.Fail()
}

// Only verdicts are asserted here. The black box's timing figures belong to `make bench`.
func TestASynchronisedDisplayIsMeasuredAndUsed(t *testing.T) {
	box := shareddata.Path(t, "blackbox")
	l := &lab{t: t, dir: t.TempDir()} // not in parallel, to leave the display its share
	l.whenUnstarved(func(who string) (fault string) {
		p := l.startCommand(exec.Command(box+"/blackbox", "--hz", "75", "--trials", "3", "--finger", "elo", "--report", "data/"+who+"/**/trials.csv", "--",
			self(t), "run", "pointing", "--participant", who, "--data", "data", "--rig", box+"/rig.toml", "--touch", "elo:{tty}", "--trials", "3",
			"--set", "timeline.deadline_ms=1900"))
		var figures struct{ Trials, Hits int }
		if p.wait() != 0 || json.Unmarshal([]byte(p.stdout.String()), &figures) != nil || figures.Hits != 3 || !strings.Contains(p.stderr.String(), " 22 frames") {
			return fmt.Sprintf("%+v, and should be three hits on a timeline rounded for 75 Hz:\n%s", figures, &p.stderr)
		}
		l.ok("verify", "data/"+who+"/pointing-01")
		return ""
	})
}

// preload has the program load a stand-in for some part of the system, built from a C file in testdata.
func (l *lab) preload(source string, libraries ...string) {
	arguments := []string{"-shared", "-fPIC", "-o", l.path("preloaded.so"), "testdata/" + source, "-Wl,--no-as-needed"}
	if out, err := exec.Command("cc", append(arguments, libraries...)...).CombinedOutput(); err != nil {
		l.t.Fatalf("%v: %s", err, out)
	}
	l.env = append(l.env, "LD_PRELOAD="+l.path("preloaded.so"))
}

// preloadDriver puts a stand-in in the place of the graphics driver.
func (l *lab) preloadDriver() { l.preload("stamping_driver.c", "-l:libGLX.so.0") }

func TestOnsetsComeFromADriverThatStampsItsSwaps(t *testing.T) {
	l := &lab{t: t, dir: t.TempDir()} // not in parallel, as above
	l.preloadDriver()
	l.seat()
	l.whenUnstarved(func(who string) (fault string) {
		p := l.start("run", "pointing", "--simulate", "--participant", who, "--data", "data", "--trials", "1", "--seed", "1")
		if p.wait() != 0 || !strings.Contains(p.stderr.String(), "driver's swap timestamps") {
			return p.stderr.String()
		}
		// Only the driver's own stamps lie exactly on its refreshes.
		if onset := l.table("data/" + who + "/pointing-01/trials.csv")[0].number(t, "target_on_ms"); math.Mod(onset, 12.5) != 0 {
			return fmt.Sprintf("the target came at %v ms", onset)
		}
		return ""
	})
}
