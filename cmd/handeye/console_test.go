//go:build cgo && linux

package main

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"

	"handeye/input"
	"handeye/internal/robot"
	"handeye/sessions/web/archive"
	"handeye/units"
)

// command types a button's shortcut until it has had its effect. A page that has heard nothing for some seconds, as
// on a loaded machine, ignores it.
func (p *page) command(key, effect string) {
	p.t.Helper()
	p.ask("(window.clicked = false, addEventListener('click', () => { window.clicked = true }, {once: true}))")
	for deadline := time.Now().Add(patience); p.ask("clicked") != "true" && time.Now().Before(deadline); {
		p.keys(key)
	}
	p.until("%s", effect)
}

func (p *page) confirm(key string) {
	p.t.Helper()
	p.command(key, "$('confirm').open")
	p.keys("\t" + kb.Enter)
}

func TestTheConsoleFollowsAndSteersASession(t *testing.T) {
	l := newTestLab(t)
	const session, note = "data/P/pointing-01", `She sneezed; <b onclick="x">stop</b> & pause =1+1`
	person, tab := l.seat(), newPage(t)
	l.write("pointing.toml", unhurriedPointing)
	p := l.start("run", "pointing.toml", "--participant", "P", "--data", "data", "--trials", "5", "--override", "sync")
	tab.open(p.address())
	tab.shows("scene", "instructions")
	tab.shows("alerts", "failed its sync check")
	person.PressUntil(robot.Space, "the fixation dot", showsDot(-4))
	tab.paintsGlass(0, -40*math.Tan(4*math.Pi/180)/22.5, "255,255,255")

	// The note has the letters of every shortcut, and both it and the pause come while the target awaits its touch.
	target := person.PressUntil(robot.Space, "the target", showsDot(8))
	tab.keys("n" + note + kb.Enter)
	tab.shows("log", note+" (saved with the next trial)")
	tab.keys(kb.Escape)
	tab.command("p", "$('state').textContent == 'Pausing after this trial'")
	person.Click(300, (target.Min.Y+target.Max.Y)/2)
	tab.until("$('state').textContent == 'Paused' && !!document.querySelector('#log .saved') && !document.querySelector('#log b')")
	for id, want := range map[string]string{"done": "1 of 5", "score": "400", "rate": "100%", "line": "1/5 hit"} {
		tab.shows(id, want)
	}

	restore := person.TakeFocus()
	tab.shows("alerts", "LOST window")
	tab.until("document.body.classList.contains('alarm') && document.title.startsWith('⚠')")
	tab.command("g", "$('state').textContent.includes('once every device is back')")
	restore()
	person.Await("the fixation dot", showsDot(-4))

	// A page that is opened late is told everything so far.
	tab.open(p.address())
	tab.shows("state", "Running")
	tab.shows("done", "1 of 5")
	tab.shows("log", note)
	tab.confirm("s")
	p.succeeds()
	tab.shows("alerts", "stopped at the console")

	l.ok("verify", session)
	if rows := l.table(session + "/trials.csv"); len(rows) != 1 || rows[0]["outcome"] != "hit" || rows[0]["repeated"] != "0" {
		t.Errorf("the trials are %v", rows)
	}
	saved, err := archive.Open(l.path(session))
	if err != nil {
		t.Fatal(err)
	}
	defer saved.Close()
	overview := saved.Overview()
	trial, last := overview.Trials[0], overview.Notes[1]
	if !strings.Contains(fmt.Sprint(last.Value), note) || last.Time <= trial.Start || last.Time >= trial.End {
		t.Errorf("the notes are %v, and the trial lasted from %v to %v", overview.Notes, trial.Start, trial.End)
	}
	clip, err := saved.Clip(0, overview.Duration+1)
	if err != nil {
		t.Fatal(err)
	}
	var commands []input.Kind
	for _, mark := range clip.Marks {
		if mark.Source == input.Console {
			commands = append(commands, mark.Kind)
		}
	}
	if got := fmt.Sprint(commands); got != "[remark pause go_on stop]" {
		t.Errorf("the journal has the commands %s", got)
	}
}

func TestTheConsoleRecalibratesTouchInMidSession(t *testing.T) {
	r := newTouchRig(t)
	const session = "data/P/pointing-01"
	r.write("rig.toml", r.read("rig.toml")+"range = { left = 0, right = 4095, top = 0, bottom = 4095 }\n")
	tab, p, aim := newPage(t), r.run("P", 3), units.Point{X: 9, Y: -5}
	tab.open(p.address())
	touch := func(trials int) {
		r.startTrial()
		r.tap(aim)
		p.says("p_hit", trials)
	}
	touch(1)
	tab.shows("recalibrate", "Recalibrate touch")
	tab.confirm("r")
	tab.shows("state", "Calibrating")
	r.touchCrosses(p, "The result is on the screen", 0)
	r.PressUntil(robot.Space, "the fixation dot", isFixation)
	tab.shows("log", "Touch is recalibrated")
	touch(2)
	p.until("a touch on the console", func() bool {
		r.tap(aim) // one is shown for only a second, and between trials it counts for nothing
		time.Sleep(200 * time.Millisecond)
		return tab.ask("%s", glassHas(aim.X/32, aim.Y/24, "227,179,65")) == "true"
	})
	tab.confirm("s")
	p.succeeds()

	r.ok("verify", session)
	for i, row := range r.table(session + "/trials.csv") {
		off := units.Point{X: row.number(t, "touch_x_cm"), Y: row.number(t, "touch_y_cm")}.Sub(aim).Length()
		if i == 0 && off < 3 || i == 1 && off > 0.1 {
			t.Errorf("touch %d was %.2f cm off", i+1, off)
		}
	}
}

func TestTheConsoleShowsCatchingAndRecalibratesGaze(t *testing.T) {
	l := newTestLab(t)
	l.seat()
	l.write("quick.toml", `task = "catching"
timing = {pre_blank_ms = [600], post_blank_ms = [300], trial_ms = 2000}
plan = {repetitions = 500, rest_every = 0}
tracking.max_gap_ms = 500
calibration = {every = 0, distance_m = [2], settle_ms = 400, sample_ms = 200, redo_above_deg = 10, max_redos = 0}`)
	tab := newPage(t)
	p := l.start("run", "quick.toml", "--simulate", "--participant", "P", "--data", "data", "--trials", "500", "--override", "sync")
	tab.open(p.address())
	tab.shows("log", "Calibration 1")
	tab.until("parseInt($('done').textContent) > 0")
	tab.paints("$('panels').querySelector('canvas')", 227, 179, 65)
	tab.shows("recalibrate", "Recalibrate gaze")
	tab.confirm("r")
	tab.shows("log", "Calibration 2")
	tab.confirm("s")
	p.succeeds()
	l.ok("verify", "data/P/quick-01")
	if rows := l.table("data/P/quick-01/calibrations.csv"); len(rows) != 2 || rows[1].number(t, "after_throws") == 0 {
		t.Errorf("the calibrations are %v", rows)
	}
}

func TestReplayInAWindowShowsTheJournalledScenes(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	l.write("pointing.toml", "task = 'pointing'\ntimeline.target_off_ms = 1500\ndesign.weights = [0, 0, 1, 0, 0]")
	if p := l.start("simulate", "pointing.toml", "--participant", "P", "--data", "data", "--trials", "30", "--seed", "1", "--rig", "rig.toml"); p.wait() != 0 || strings.Contains(p.stderr.String(), "http") {
		t.Fatalf("simulate failed, or started a console:\n%s", &p.stderr)
	}
	l.refuses("--speed must be from 0.1 to 10", "replay", "data/P/pointing-01", "--window", "--speed", "20")
	p := l.start("replay", "data/P/pointing-01", "--window", "--row", "2")
	person.Await("the target", showsDot(8))
	person.Await("the feedback", func(lit image.Rectangle) bool { return lit.Dx() > 15 })
	person.Press(robot.Q)
	p.succeeds()
	l.ok("replay", "data/P/pointing-01", "--window", "--row", "30", "--speed", "10")
}
