package main

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"handeye/display"
	"handeye/input"
	"handeye/sessions/journal"
	"handeye/sessions/sessiontest"
	"handeye/units"
)

const chosenRow = "document.querySelector('[aria-selected=true]')?.id"

func (p *page) stepsUntil(scene string) {
	p.t.Helper()
	for !strings.HasPrefix(p.ask("$('scene').textContent"), scene) {
		before := p.ask("$('clock').textContent")
		p.keys(kb.ArrowRight)
		p.until("$('clock').textContent != %q", before)
	}
}

func TestTheViewerGoesThroughPointing(t *testing.T) {
	l := newTestLab(t)
	const session = "data/P/pointing-01"
	l.ok("simulate", "pointing", "--participant", "P", "--data", "data", "--seed", "1", "--set", "design.trials_per_block=15", "--set", "design.blocks=2")
	rows, tab := l.table(session+"/trials.csv"), newPage(t)
	viewer := l.start("replay", session, "--row", "30")
	tab.open(viewer.address())
	tab.until(chosenRow + " == 'row30'")
	tab.shows("scene", "fixation")
	tab.shows("row", "movement_time_ms"+rows[29]["movement_time_ms"])
	tab.until("!$('simulated').hidden && $('alerts').hidden && $('orbit').hidden")

	// The target is up for 11 refreshes at 100 Hz, at the place that the trial's row states.
	tab.stepsUntil("target")
	tab.keys("o")
	tab.paintsGlass(rows[29].number(t, "target_x_cm")/30.5, rows[29].number(t, "target_y_cm")/22.9, "255,255,255")
	tab.keys("l")
	tab.shows("message", "--at")
	link, moment := tab.ask("location.href"), tab.ask("$('clock').textContent")
	tab.keys(strings.Repeat(kb.ArrowRight, 11))
	tab.shows("scene", "blank")
	tab.keys(kb.ArrowLeft)
	tab.shows("scene", "target")
	tab.keys("o" + strings.Repeat(kb.ArrowRight, 45))
	tab.shows("scene", "feedback")
	tab.paintsGlass(rows[29].number(t, "touch_x_cm")/30.5, rows[29].number(t, "touch_y_cm")/22.9, "227,179,65")

	tab.open(link)
	tab.shows("clock", moment)
	tab.shows("scene", "target")

	isWanted := func(r row) bool { return r["hit"] == "0" && r["condition"] == "independent" && r["practice"] == "0" }
	wanted := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !isWanted(r) })
	tab.keys("m")
	tab.ask("($('condition').value = 'independent', $('condition').dispatchEvent(new Event('change', {bubbles: true})))")
	tab.shows("count", fmt.Sprintf("%d of 80", len(wanted)))
	tab.keys(kb.ArrowDown)
	tab.until(chosenRow+" == 'row%d'", 31+slices.IndexFunc(rows[30:], isWanted))

	tab.ask("($('scrubber').value = $('scrubber').max - 15, $('scrubber').dispatchEvent(new Event('input')))")
	tab.keys("..... ")
	tab.until("$('speed').value == 10 && $('play').innerText == 'Play' && $('scene').textContent.startsWith('finished')")

	viewer.kill()
	tab.keys(kb.Home)
	tab.shows("message", "no longer running")
}

func TestTheViewerGoesThroughCatchingAndSavesAnAnimation(t *testing.T) {
	l := newTestLab(t)
	l.ok("simulate", "catching", "--participant", "T", "--data", "training", "--seed", "2", "--trials", "40")
	l.ok("train", "training", "--window-ms", "27", "--epochs", "1", "--out", "model")
	l.ok("simulate", "catching", "--participant", "P", "--data", "data", "--seed", "1", "--trials", "4", "--model", "model")
	tab := newPage(t)
	viewer := l.start("replay", "data/P/catching-01", "--row", "2")
	tab.open(viewer.address())
	tab.shows("log", "Gaze calibration 1")
	tab.until(chosenRow + " == 'row2' && $('scene').textContent != ''")
	tab.stepsUntil("blank")

	// The path that the page works out from the row must be the one along which the ball was really shown.
	agrees := tab.ask(`(async () => {
		const { Session } = await import('./session.js'), { throwAt, placeOf } = await import('./throw.js');
		const session = new Session(await (await fetch('api/session')).json(), () => {}), trial = session.trials[1];
		const { frames } = await (await fetch('api/clip?from=' + trial.start + '&to=' + trial.end)).json();
		const { path } = throwAt({ session, trial, frames, time: trial.end, marks: [] });
		const seen = frames.filter(f => f.scene.name == 'flight' && f.time < path.arrival - 0.05);
		return seen.length > 50 && Math.max(...seen.flatMap(f => path.at(f.time).map((v, i) => Math.abs(v - placeOf(f, 'ball')[i])))) < 1e-4 })()`)
	if agrees != "true" {
		t.Error("the hidden ball's path is not the shown ball's")
	}
	for _, canvas := range []string{"$('stage')", "$('panels').querySelectorAll('canvas')[0]", "$('panels').querySelectorAll('canvas')[1]"} {
		tab.paints(canvas, 227, 179, 65)  // the hidden ball
		tab.paints(canvas, 127, 224, 255) // gaze
		tab.paints(canvas, 217, 155, 255) // the LSTM's prediction
	}
	tab.keys("v")
	tab.paints("$('stage')", 11, 14, 19)
	before := tab.ask("$('stage').toDataURL()")
	tab.keys("dd")
	tab.until("location.hash.includes('orbit=-28') && $('stage').toDataURL() != %q", before)

	_, err := chromedp.Call(tab.ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: l.dir})
	if err != nil {
		t.Fatal(err)
	}
	tab.keys(".e")
	tab.shows("message", "Saved simulated-P-catching-01-row2.")
	name := strings.TrimSuffix(strings.TrimPrefix(tab.ask("$('message').textContent"), "Saved "), ".")
	var film []byte
	viewer.until("the animation", func() bool {
		film, err = os.ReadFile(filepath.Join(l.dir, name))
		return err == nil && len(film) > 0
	})
	if len(film) < 10_000 || !bytes.Contains(film[:64], []byte("ftyp")) && !bytes.Contains(film[:64], []byte("webm")) {
		t.Errorf("%s has %d bytes and begins %q", name, len(film), film[:min(len(film), 64)])
	}
}

func TestARedoneTrialCountsOnceTowardTheConsolesProgress(t *testing.T) {
	l := newTestLab(t)
	l.ok("new", "choice")
	l.ok("simulate", "choice.toml", "--participant", "P", "--data", "data", "--seed", "1", "--set", "outcomes.miss.redo=true")
	tab := newPage(t)
	tab.open(l.start("replay", "data/P/choice-01", "--row", "9").address())
	tab.until(chosenRow + " == 'row9'")
	tab.shows("scene", "fixate")
	got := tab.ask(`(async () => {
		const { Session } = await import('./session.js'), { progress } = await import('./health.js');
		return progress(new Session(await (await fetch('api/session')).json(), () => {})).done })()`)
	if rows := l.table("data/P/choice-01/trials.csv"); got != "80 of 80" || !slices.Contains(column(rows, "attempt"), "2") {
		t.Errorf("the progress after %d rows is %s", len(rows), got)
	}
}

func TestTheViewerOpensADamagedSession(t *testing.T) {
	l := newTestLab(t)
	const session = "data/P/pointing-01"
	l.ok("simulate", "pointing", "--participant", "P", "--data", "data", "--trials", "40", "--seed", "1")
	content := []byte(l.read(session + "/journal"))
	clear(content[len(content)/2:][:50])
	l.write(session+"/journal", string(content[:len(content)*9/10]))

	viewer, tab := l.start("replay", session), newPage(t)
	tab.open(viewer.address())
	viewer.says("the journal is damaged from byte", 1)
	tab.shows("alerts", "DAMAGED")
	tab.until("parseInt($('count').textContent) > 30")
	// The page keeps its address up to date, and may do so just after a click.
	tab.ask("(document.querySelector('#log .bad a').click(), history.replaceState(null, '', '#t=0'))")
	tab.shows("scene", "DAMAGED")
	tab.keys(kb.End + kb.ArrowLeft)
	tab.until("/shown at 0:[45]/.test($('scene').textContent)") // well past the gap
	tab.keys(kb.Home + kb.ArrowRight + kb.ArrowRight)
	tab.shows("scene", "instructions")

	l.refuses("is not a session", "replay", "data")
	l.refuses("--row 99 is not in the session", "replay", session, "--row", "99")
	l.refuses("--at 1e+06 is not in the session", "replay", session, "--at", "1e6")
	l.refuses("give a free port", "replay", session, "--address", strings.Split(viewer.address(), "/")[2])
}

func TestTheViewerDrawsAnyTaskFromItsScenesAndSamples(t *testing.T) {
	l := newTestLab(t)
	var picture bytes.Buffer
	if err := png.Encode(&picture, &image.Paletted{Pix: []byte{0, 1}, Stride: 1, Rect: image.Rect(0, 0, 1, 2), Palette: color.Palette{color.White, color.Black}}); err != nil {
		t.Fatal(err)
	}
	header := sessiontest.Header("<i>P</i>", "condition", "hit")
	header.Files = map[string][]byte{"a b&c.png": picture.Bytes()}
	j, at := sessiontest.New(t, l.dir, header), sessiontest.At
	j.Sit(journal.Sitting{})
	j.Steps(journal.Step{Event: &input.Event{Kind: input.Shown, Time: at(10)}, Scene: &display.Scene{Name: "shapes", Items: []display.Item{
		{Shape: display.Rectangle, At: units.Point{X: -12, Y: 8}, Size: 8, Stroke: 1, Turn: 45, Color: display.Color{0, 0, 1, 1}},
		{Shape: display.Image, At: units.Point{Y: 8}, Size: 6, Stroke: 6, Text: "a b&c.png", Color: display.Color{0, 1, 0, 1}},
		{Shape: display.Grating, At: units.Point{X: 12, Y: 8}, Size: 10, Turn: 90, Color: display.Grey, Wave: display.Wave{Period: 12, Phase: 90, Contrast: 1}},
	}}})
	for i := range 50 {
		j.Events(input.Event{Kind: input.PoseSample, Source: input.Finger, Time: at(300 + 5*float64(i)), Pose: units.PoseAt(units.Vec3{0.002 * float64(i), -0.05, 0.1})},
			input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at(300 + 5*float64(i)), X: 0.25, Y: 0.75})
	}
	j.Trial(at(600), "<b>far</b>", true)
	j.Close()

	tab := newPage(t)
	tab.open(l.start("replay", j.Dir, "--at", "0.55").address())
	tab.paintsGlass(-10.0/40, 6.0/30, "0,0,255") // turned clockwise, its right end is the lower
	tab.paintsGlass(0, 10.5/30, "0,255,0")
	tab.paintsGlass(0, 5.5/30, "0,0,0")
	tab.paintsGlass(12.0/40, 11.0/30, "255,255,255") // a quarter of a period before the centre
	tab.paints("$('stage')", 245, 166, 91)           // the reach
	tab.paints("$('stage')", 127, 224, 255)          // gaze
	tab.shows("title", "<i>P</i>")
	tab.shows("rows", "<b>far</b>correct")
	tab.shows("alerts", "crashed")
	tab.shows("alerts", "cannot load the task")
}
