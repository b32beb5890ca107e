package main

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
)

// example takes one from `new` through check, simulate and verify, and returns its main trials.
func (l *lab) example(name string, flags ...string) []row {
	l.t.Helper()
	file, session := name+".toml", "data/s/"+name+"-01"
	l.ok("new", name)
	if lines := strings.Count(l.read(file), "\n"); lines >= 60 {
		l.t.Errorf("%s has %d lines", file, lines)
	}
	l.ok("check", file, "--hz", "60")
	l.ok(append([]string{"simulate", file, "--participant", "s", "--data", "data", "--seed", "1"}, flags...)...)
	l.ok("verify", session)
	return slices.DeleteFunc(l.table(session+"/trials.csv"), func(r row) bool { return r["practice"] == "1" })
}

func (l *lab) picture(name string) image.Image {
	l.t.Helper()
	picture, err := png.Decode(strings.NewReader(l.read(name)))
	if err != nil {
		l.t.Fatal(err)
	}
	return picture
}

// crashHalfWay leaves of a session what a crash might: half of its journal, and nothing that derives from it.
func (l *lab) crashHalfWay(session string) {
	l.t.Helper()
	journal := l.read(session + "/journal")
	if err := errors.Join(os.RemoveAll(l.path(session)), os.Mkdir(l.path(session), 0o777)); err != nil {
		l.t.Fatal(err)
	}
	l.write(session+"/journal", journal[:len(journal)/2])
}

func TestTheChoiceExampleScoresKeysByTheirSide(t *testing.T) {
	rows := newTestLab(t).example("choice")
	for _, r := range rows {
		if (r["response_key"] == r["side"]) != (r["outcome"] == "correct") || len(rows) != 80 {
			t.Fatalf("one of %d trials is %v", len(rows), r)
		}
	}
}

func TestTheFittsExampleGivesFittssLaw(t *testing.T) {
	var bits, times []float64
	for _, r := range newTestLab(t).example("fitts") {
		bits, times = append(bits, math.Log2(1+r.number(t, "distance")/r.number(t, "width"))), append(times, r.number(t, "movement_time_ms"))
		if inside := 2*math.Abs(r.number(t, "touch_x_cm")-r.number(t, "aim_x_cm")) <= r.number(t, "width"); !inside && r["hit"] == "1" {
			t.Errorf("a tap beside the bar is a hit: %v", r)
		}
	}
	if _, slope := stat.LinearRegression(bits, times, nil, false); math.Abs(slope-90) > 15 {
		t.Errorf("the slope is %.0f ms a bit, and the simulated person's is 90", slope)
	}
}

func TestTheRewardsExampleAddsBothCirclesAndBalancesItsBlocks(t *testing.T) {
	l := newTestLab(t)
	for _, r := range l.example("rewards") {
		points, x, y := 0.0, r.number(t, "touch_x_cm")-r.number(t, "x"), r.number(t, "touch_y_cm")-r.number(t, "y")
		if math.Hypot(x, y) <= 0.9 {
			points += 100
		}
		if math.Hypot(x-r.number(t, "offset"), y) <= 0.9 {
			points += r.number(t, "penalty")
		}
		if points != r.number(t, "points") {
			t.Errorf("%v should have won %v", r, points)
		}
	}
	orders := map[string]bool{}
	for _, participant := range strings.Split("abcdef", "") {
		l.ok("simulate", "rewards.toml", "--participant", participant, "--data", "six", "--seed", "1", "--set", "design.repeats=1", "--set", "design.blocks=1")
		orders[strings.Join(slices.Compact(column(l.table("six/"+participant+"/rewards-01/trials.csv"), "penalty")), " ")] = true
	}
	if len(orders) != 6 {
		t.Errorf("six participants had the orders %v", orders)
	}
}

func TestTheInterceptExampleIsJudgedBehindItsWall(t *testing.T) {
	hits := 0
	for _, r := range newTestLab(t).example("intercept", "--hz", "60") {
		elapsed := r.number(t, "reaction_time_ms") / 1000
		x, y := r.number(t, "speed")*elapsed-13, r.number(t, "lift")*elapsed-6*elapsed*elapsed-1
		want := 40 * math.Tan(math.Hypot(x, y)*math.Pi/180) * x / math.Hypot(x, y)
		if math.Abs(want-r.number(t, "aim_x_cm")) > 0.001 || want < 0 || (r.number(t, "error_deg") <= 2) != (r["hit"] == "1") {
			t.Errorf("the dot was at x = %.4f in %v", want, r)
		}
		hits += int(r.number(t, "hit"))
	}
	if hits < 60 {
		t.Errorf("%d of 80 were caught", hits)
	}
}

func TestTheGaborExampleRecoversAKnownThreshold(t *testing.T) {
	thresholds := map[string]float64{}
	for _, r := range newTestLab(t).example("gabor", "--observer", "threshold=0.008", "--set", "design.blocks=6") {
		thresholds[r["frequency"]] = r.number(t, "contrast_threshold")
	}
	for _, frequency := range []string{"1", "4"} {
		if got := thresholds[frequency]; math.Abs(got/0.008-1) > 0.2 {
			t.Errorf("the threshold at %s cycles a degree is %v", frequency, got)
		}
	}
}

func TestTheTwoStepExampleHasPointingsTimelineAndModel(t *testing.T) {
	l := newTestLab(t)
	rows, predicted, hits := l.example("two-step", "--hz", "60", "--set", "design.blocks=3"), 0.0, 0.0
	for _, r := range rows {
		if got := r["first_off_ms"] + " " + r["second_on_ms"] + " " + r["second_off_ms"]; got != "116.667 283.333 400.000" {
			t.Fatalf("the changes came at %s", got)
		}
		predicted, hits = predicted+r.number(t, "p_hit"), hits+r.number(t, "hit")
	}
	if math.Abs(predicted/hits-1) > 0.06 {
		t.Errorf("the model expected %.0f hits of the %.0f", predicted, hits)
	}
}

const pictureStudy = `task = "timed"
design = { table = "things.csv", repeats = 150 }
variables.size = { staircase = "up-down", easy = 10, hard = 2, step = 1 }
stimuli.thing = { shape = "image", file = "{file}", width_cm = "{size}", at_cm = [-8, 0] }
phases.answer = { show = "thing", until = "response" }
response = { to = "thing", keys = ["a", "b"] }
outcomes.correct = { key = "{answer}", sound = "ding.wav" }
`

func (l *lab) writePicture(name string, fill color.Color) {
	var file bytes.Buffer
	if err := png.Encode(&file, image.NewPaletted(image.Rect(0, 0, 8, 4), color.Palette{fill})); err != nil {
		l.t.Fatal(err)
	}
	l.write(name, file.String())
}

func TestASessionResumesWithoutTheFilesThatItsProtocolNamed(t *testing.T) {
	l := newTestLab(t)
	if err := os.Mkdir(l.path("study"), 0o777); err != nil {
		t.Fatal(err)
	}
	l.write("study/things.toml", pictureStudy)
	l.write("study/things.csv", "file,answer\nä.png,a\nä.png,b\n")
	l.write("study/ding.wav", "RIFF\x44\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x20\x00\x00\x00"+strings.Repeat("\x10", 32))
	l.refuses(`would be "ä.png", from things.csv, row 2, column file`, "check", "study/things.toml")
	l.writePicture("study/ä.png", color.RGBA{10, 137, 200, 255})

	l.ok("check", "study/things.toml")
	// The second panel begins 504 pixels in. The picture is 10 cm wide, 8 cm left of its centre, at 15.7 pixels a centimetre.
	board := l.picture("things-storyboard.png")
	for x, want := range map[int]color.RGBA{535: {0, 0, 0, 255}, 543: {10, 137, 200, 255}, 693: {10, 137, 200, 255}, 700: {0, 0, 0, 255}} {
		if got := color.RGBAModel.Convert(board.At(x, 192)); got != want {
			t.Errorf("the storyboard has %v at %d, want %v", got, x, want)
		}
	}

	const session = "data/s/things-01"
	l.ok("simulate", "study/things.toml", "--participant", "s", "--data", "data", "--hand", "left", "--seed", "1")
	want := l.table(session + "/trials.csv")
	l.crashHalfWay(session)
	if err := os.RemoveAll(l.path("study")); err != nil {
		t.Fatal(err)
	}
	l.ok("resume", session)
	l.ok("verify", session)
	got := l.table(session + "/trials.csv")
	for _, name := range []string{"answer", "size", "outcome", "size_threshold", "hand"} {
		if !slices.Equal(column(got, name), column(want, name)) || got[len(got)-1]["sitting"] != "2" {
			t.Errorf("the resumed session's %s differs", name)
		}
	}
}

func TestCheckTellsOfAProtocolOrRefusesItWithItsLine(t *testing.T) {
	l := newTestLab(t)
	page := l.ok("check", "pointing", "--hz", "60", "--set", "design.blocks=1")
	if !strings.Contains(page, "17 frames") || !strings.Contains(page, "200 main trials, after 20 of practice") || !strings.Contains(page, "they take 6 min") {
		t.Errorf("check says:\n%s", page)
	}
	l.ok("check", "catching", "--set", "plan.repetitions=1", "--storyboard", "throw.png")
	if size := l.picture("throw.png").Bounds().Size(); size.Y < 1000 {
		t.Errorf("the storyboard of a throw is %v", size)
	}
	l.ok("new", "fitts")
	l.write("rig.toml", "[screen]\nwidth_cm = 17\nheight_cm = 12\ndistance_cm = 40\n")
	l.refuses("fitts.toml:20: stimuli.home is off this 17.0 x 12.0 cm screen", "check", "fitts.toml")
	l.write("bad.toml", strings.Replace(l.read("fitts.toml"), "repeats", "repeets", 1))
	l.refuses(`bad.toml:14: design.repeets is not a key here: did you mean "repeats"?`, "simulate", "bad.toml", "--hand", "left", "--participant", "s", "--data", "data")
}

func TestTheTutorialsStudyRuns(t *testing.T) {
	l := newTestLab(t)
	tutorial, err := os.ReadFile("../../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	block := func(language string) string {
		return string(regexp.MustCompile("(?s)```" + language + "\n(.*?)```").FindSubmatch(tutorial)[1])
	}
	l.write("stroop.toml", block("toml"))
	l.write("words.csv", block("csv"))
	page := l.ok("check", "stroop.toml", "--hz", "60")
	for line := range strings.Lines(block("text")) {
		if !strings.Contains(page, line) {
			t.Fatalf("the tutorial has %q, but check says:\n%s", line, page)
		}
	}
	l.ok("simulate", "stroop.toml", "--participant", "test", "--data", "trial-runs", "--seed", "1")
}
