//go:build cgo && linux

package main

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"handeye/internal/robot"
	"handeye/units"
)

func TestResponseTimesDoNotFallIntoFrames(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	// The dot drifts, so that the loop draws on every refresh while it waits.
	l.write("keys.toml", `task = "timed"
design.repeats = 30
stimuli.dot = { shape = "disc", size_cm = 1, velocity_cm_s = [0.1, 0], for_ms = 60000 }
phases.answer = { show = "dot", until = "response" }
response = { to = "dot", keys = ["q"], give_up_ms = 60000, feedback_frames = 1 }
text.instructions = ""
`)
	p := l.start("run", "keys.toml", "--participant", "P", "--data", "data", "--override", "sync", "--console", "off")
	p.says("Session ", 1)
	random := rand.New(rand.NewPCG(1, 1))
	p.until("the last trial", func() bool {
		time.Sleep(time.Duration(50+50*random.Float64()) * time.Millisecond) // the person's own time, not a wait
		person.Press(robot.Q)
		return strings.Contains(p.stderr.String(), "30/30")
	})
	person.Press(robot.Space)
	p.succeeds()
	var sum complex128
	var count float64
	for _, r := range l.table("data/P/keys-01/trials.csv") {
		if r["outcome"] == "answered" {
			// The moment itself is taken, since a loaded machine scatters the onsets of a screen with no refresh.
			moment := r.number(t, "onset_clock_s") + r.number(t, "reaction_time_raw_ms")/1000
			sum, count = sum+cmplx.Rect(1, 2*math.Pi*moment/units.Hertz(60).Period().Seconds()), count+1
		}
	}
	// Rayleigh's test: times that are flat over the refresh period fail this once in 100,000 runs.
	if z := math.Pow(cmplx.Abs(sum), 2) / count; count < 15 || z > 11.5 {
		t.Errorf("%v times bunch within the frame, with z = %.1f", count, z)
	}
}
