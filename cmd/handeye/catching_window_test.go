//go:build cgo && linux

package main

import (
	"strings"
	"testing"

	"handeye/internal/robot"
	"handeye/internal/xvfb"
)

func TestTheMouseCatchesInAWindow(t *testing.T) {
	l := newTestLab(t)
	screen := xvfb.Start(t, 320, 240)
	l.env = []string{"DISPLAY=" + screen}
	l.write("one.toml", `task = "catching"
arrival.size_m = [0, 0, 0]
timing = {pre_blank_ms = [300], blank_ms = 200, post_blank_ms = [200], trial_ms = 800, min_hold_ms = 0}`)
	person := robot.New(t, screen)
	// The ball arrives 23 pixels below the middle of the screen.
	for _, c := range []struct {
		participant string
		x, y        int
		caught      string
	}{{"on", 160, 143, "1"}, {"beside", 200, 143, "0"}} {
		p := l.start("run", "one.toml", "--participant", c.participant, "--data", "data", "--trials", "1", "--override", "sync,geometry")
		p.says("Session ", 1)
		p.until("the end", func() bool {
			// A resting mouse sends nothing, so it is moved until the task has surely seen it.
			person.Move(c.x+1, c.y)
			person.Move(c.x, c.y)
			person.Press(robot.Space)
			return strings.Contains(p.stdout.String(), "Caught")
		})
		p.succeeds()
		session := "data/" + c.participant + "/one-01"
		if rows := l.table(session + "/trials.csv"); rows[len(rows)-1]["caught"] != c.caught || rows[0]["pursuit_gain"] != "" {
			t.Errorf("with the mouse %s the ball's way: %v", c.participant, rows)
		}
		l.ok("verify", session)
	}
}
