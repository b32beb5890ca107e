//go:build cgo && linux

package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"handeye/input/elo/elotest"
	"handeye/internal/ptytest"
	"handeye/internal/robot"
	"handeye/internal/xvfb"
)

const (
	boothSession = "data/P/pointing-01"
	// boxSpace and boxLight are bytes of the booth's response box and photodiode.
	boxSpace, boxLight = 200, 76
	firstDotCode       = "\x01"
)

// booth is a rig with a device of each kind on a cable of its own, and a participant who always touches one place.
type booth struct {
	faults
	person                   *robot.Robot
	server                   *os.Process
	panel                    *elotest.Panel
	box, photodiode, trigger *ptytest.Cable
	codes                    syncBuffer
	// touch is the participant's response.
	touch func()
	// pointer has the session take that from the window.
	pointer bool
	*process
}

func newBooth(t *testing.T) *booth {
	b := &booth{faults: newFaults(t), panel: elotest.New(t), box: ptytest.New(t, nil), photodiode: ptytest.New(t, nil)}
	b.trigger = ptytest.New(t, func(far *os.File) { _, _ = io.Copy(&b.codes, far) })
	b.touch = func() { b.panel.Tap(3000, 1000) }
	b.newScreen()
	b.write("rig.toml", plainRig+fmt.Sprintf(`[touch]
device = "elo:%s"
range = { left = 0, right = 4000, top = 0, bottom = 4000 }
[buttons]
device = "bytes:%s"
bytes.space = [%d]
[photodiode]
device = "bytes:%s"
bytes.light = [%d]
[trigger]
device = "ttl:%s"
`, b.panel.Path, b.box.Path, boxSpace, b.photodiode.Path, boxLight, b.trigger.Path))
	return b
}

func (b *booth) newScreen() {
	var screen string
	screen, b.server = xvfb.StartProcess(b.lab.t, 320, 240)
	b.env, b.person = append(b.env, "DISPLAY="+screen), robot.New(b.lab.t, screen)
}

// sit begins the session, or resumes it. With no response, a trial runs out after giveUp.
func (b *booth) sit(giveUp time.Duration) {
	args := []string{"resume", boothSession}
	if b.process == nil {
		args = []string{"run", "pointing", "--participant", "P", "--data", "data", "--trials", "90",
			"--set", fmt.Sprint("timeline.give_up_ms=", giveUp.Milliseconds()), "--set", "timeline.feedback_ms=100"}
	}
	if b.pointer {
		args = append(args, "--touch", "pointer")
	}
	b.process = b.start(append(args, "--override", "sync")...)
	b.says("pointing-01", 1)
	b.person.Await("the instructions", showsText)
}

func (b *booth) rows() []row { return b.rowsSoFar(boothSession) }

// rowsSoFar reads the trials of a running session, whose last row may be half written.
func (l *lab) rowsSoFar(session string) []row {
	text := l.read(session + "/trials.csv")
	if text = text[:strings.LastIndexByte(text, '\n')+1]; text == "" {
		return nil
	}
	l.write("so-far.csv", text)
	return l.table("so-far.csv")
}

// repeat acts now and then until a count has risen.
func (b *booth) repeat(what string, count func() int, act func()) {
	b.lab.t.Helper()
	before, acted := count(), time.Time{}
	b.until(what, func() bool {
		if count() == before && time.Since(acted) > 200*time.Millisecond {
			act()
			acted = time.Now()
		}
		return count() > before
	})
}

func (b *booth) trialsBegun() int { return strings.Count(b.codes.String(), firstDotCode) }

func (b *booth) beginTrial() {
	b.repeat("a first dot", b.trialsBegun, func() { b.person.Press(robot.Space) })
}

func (b *booth) usePointer() { b.pointer, b.touch = true, func() { b.person.Click(240, 60) } }

// finishTrial gets one more trial stored, from any screen.
func (b *booth) finishTrial() {
	b.repeat("a trial's row", func() int { return len(b.rows()) }, func() {
		b.person.Press(robot.Space)
		b.touch()
	})
}

// goToAMoment stops, by chance, within a trial that has not been answered or between two trials.
func (b *booth) goToAMoment() {
	b.beginTrial()
	if b.IntN(3) == 0 {
		b.repeat("a trial's row", func() int { return len(b.rows()) }, b.touch)
	}
	time.Sleep(time.Duration(b.IntN(600)) * time.Millisecond)
}

// comesToSay waits for words that an act brings about.
func (b *booth) comesToSay(words string, act func()) {
	b.lab.t.Helper()
	before := strings.Count(b.stderr.String(), words)
	act()
	b.says(words, before+1)
}

// end stops the sitting at a row's end, and requires every trial to be the participant's own or marked as uncertain.
func (b *booth) end() {
	b.finishTrial()
	_ = b.Process.Signal(os.Interrupt)
	b.until("the end", func() bool {
		b.touch() // a key that was on its way may have begun another trial
		return strings.Contains(b.stderr.String(), "To go on")
	})
	b.succeeds()
	b.ok("verify", boothSession)
	t := b.lab.t
	for _, r := range b.rows() {
		if r["outcome"] == "none" || r["input_uncertain"] != "1" && math.Hypot(r.number(t, "touch_x_cm")-7.5, r.number(t, "touch_y_cm")-5.6) > 0.2 {
			t.Errorf("this passes for the participant's doing: %v", r)
		}
	}
}
