//go:build cgo && linux

package main

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"handeye/internal/robot"
)

func TestEachStimulusOfAFileHasItsSizeAndPlaceInARealWindow(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	l.writePicture("white.png", color.White)
	// The screen has 20 pixels a centimetre, and its centre at (300, 225). 5° is 70 pixels, as a size or from the centre.
	stimuli := []struct {
		written string
		box     image.Rectangle
	}{
		{`shape = "disc", size_deg = 5, at_deg = [-5, 0]`, image.Rect(195, 190, 265, 260)},
		{`shape = "ring", size_px = 50, at_px = [100, 50]`, image.Rect(375, 150, 425, 200)},
		{`shape = "cross", size_cm = 3, at_cm = [0, 4], around_deg = 180`, image.Rect(270, 275, 330, 335)},
		{`shape = "rectangle", width_cm = 4, height_cm = 1, at_cm = [1, 2]`, image.Rect(280, 175, 360, 195)},
		{`shape = "line", length_cm = 5, stroke_px = 4, orientation_deg = 90`, image.Rect(250, 223, 350, 227)},
		{`shape = "image", file = "white.png", width_cm = 6, at_cm = [-5, -5]`, image.Rect(140, 295, 260, 355)},
		{`shape = "text", text = "H", size_cm = 5, at_cm = [5, 0]`, image.Rect(372, 188, 428, 260)},
	}
	text := "task = 'timed'\ntext.instructions = ''\nresponse = { to = 's1', give_up_ms = 120000 }\noutcomes.hit.touch = 's0'\n"
	for i, s := range stimuli {
		text += fmt.Sprintf("stimuli.s%d = { %s }\nphases.s%[1]d = { show = 's%[1]d', until = 'key', key = %[3]d }\n", i, s.written, i+1)
	}
	l.write("shapes.toml", text+"phases.cue = { show = 's1', for_frames = 1 }\nphases.answer = { show = 's0', until = 'response' }\n")
	p := l.start("run", "shapes.toml", "--participant", "P", "--data", "data", "--override", "sync")
	for i, s := range append(stimuli, stimuli[0]) {
		slack := 1
		if strings.Contains(s.written, "text") {
			slack = 6
		}
		person.PressUntil(robot.Digit(i), s.written, func(lit image.Rectangle) bool { return lit.In(s.box.Inset(-slack)) && s.box.Inset(slack).In(lit) })
	}
	person.Click(200, 225)
	p.succeeds()
	if r := l.table("data/P/shapes-01/trials.csv")[0]; r["outcome"] != "hit" || math.Abs(r.number(t, "error_cm")-1.5) > 0.05 {
		t.Errorf("a click 1.5 cm from the disc's centre gave %v", r)
	}
}

func TestAGaborFromAFileHasItsContrastOnTheRigsGamma(t *testing.T) {
	l := newTestLab(t)
	person := l.seat()
	l.write("rig.toml", plainRig+"gamma.exponent = 2\n")
	l.write("gabor.toml", `task = "timed"
screen.background = 0.4
text.instructions = ""
stimuli.patch = { shape = "gabor", sigma_cm = 2, cycles_per_deg = 0.5, contrast = 0.05, orientation_deg = 90, at_cm = [3, 0] }
phases.look = { show = "patch", until = "response" }
response = { to = "patch", give_up_ms = 120000 }`)
	p := l.start("run", "gabor.toml", "--participant", "P", "--data", "data", "--override", "sync")
	var seen *image.Gray
	p.until("the patch", func() bool {
		seen = person.Look()
		return seen.GrayAt(360, 225).Y > seen.GrayAt(0, 0).Y+2
	})
	seen = person.Look()
	var products, squares float64
	for i, level := range seen.Pix {
		x, y := (float64(i%600)+0.5-360)/20, (float64(i/600)+0.5-225)/20
		pattern := math.Cos(2*math.Pi*y/(160*math.Tan(math.Pi/360))) * math.Exp(-(x*x+y*y)/8)
		products, squares = products+pattern*(math.Pow(float64(level)/float64(seen.Pix[0]), 2)-1), squares+pattern*pattern
	}
	if contrast := products / squares; math.Abs(contrast-0.05) > 0.0005 || seen.Pix[0] != 161 {
		t.Errorf("the contrast is %.5f, on level %d", contrast, seen.Pix[0])
	}
}
