package timed

import (
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"handeye/input"
	"handeye/protocol"
)

const tapping = `task = "timed"
design.repeats = 5
stimuli.dot = { shape = "disc", size_cm = 2 }
phases.answer = { show = "dot", until = "response" }
response.to = "dot"
`

func TestLostInputMarksItsTrialFromTheSecondEdition(t *testing.T) {
	loses := func(source string) func(*actor) {
		return func(a *actor) {
			a.do(input.Event{Kind: input.Overflow, Source: source, ID: 1}, 100)
			a.tap(0, 0, 300)
		}
	}
	for first, want := range map[string]string{"": "true false false false false", "edition = 1\n": "false false false false false"} {
		b := newBench(t, first+tapping, nil)
		b.on["answer"] = inTurn(loses(input.Touch), loses(input.Gaze), func(a *actor) {
			a.do(input.Event{Kind: input.Notice, Source: input.Touch}, 100) // an account of stray bytes, long past
			a.tap(0, 0, 300)
		})
		expect(t, b.run(), "input_uncertain", want)
	}
}

func TestThreeTrialsWithNoTouchHoldASessionThatHasATextForIt(t *testing.T) {
	for text, want := range map[string]int{tapping: 0, tapping + "text.no_touches = 'I felt no touch'": 1} {
		b := newBench(t, text, nil)
		expect(t, b.run(), "outcome", "none none none none none")
		if held := b.named(protocol.SceneInstructions)[1:]; len(held) != want || want > 0 && !strings.Contains(held[0].Items[0].Text, "no touch") {
			t.Errorf("the session was held by %v, in\n%s", held, text)
		}
	}
}

func TestAnErrorCountsFromTheTrialsOwnTargetFromTheSecondEdition(t *testing.T) {
	const twoTargets = `task = "timed"
design.order = "listed"
variables.side = ["left", "right", "neither"]
stimuli = { a = { shape = "disc", size_cm = 2, at_cm = [-5, 0] }, b = { shape = "disc", size_cm = 2, at_cm = [5, 0] } }
phases.answer = { show = ["a", "b"], until = "response" }
response.to = "b"
outcomes.on_left = { touch = "a", when = { side = "left" }, hit = true }
outcomes.on_right = { touch = "b", when = { side = "right" }, hit = true }
`
	for first, want := range map[string]string{"": "-5 5 -5", "edition = 1\n": "-5 -5 -5"} {
		b := newBench(t, first+twoTargets, nil)
		b.on["answer"] = func(a *actor) { a.tap(5, 0, 300) }
		expect(t, b.run(), "aim_x_cm", want)
	}
}

func TestAPhotographIsUprightUnlessTheFileTurnsImagesItself(t *testing.T) {
	const (
		study = "task = 'timed'\nphases.answer = { show = 'face', until = 'response' }\nresponse.to = 'face'\nstimuli.face = { shape = 'image', file = 'a.jpg', width_cm = 2"
		exif  = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	)
	var lying strings.Builder
	if err := jpeg.Encode(&lying, image.NewGray(image.Rect(0, 0, 24, 16)), nil); err != nil {
		t.Fatal(err)
	}
	for end, want := range map[string]string{
		" }": "16 0", ", orientation_deg = 90 }": "24 1", ", orientation_deg = 90 }\nscreen.upright_images = true": "16 0", " }\nscreen.upright_images = false": "24 0",
	} {
		s, err := load(study+end, files{"a.jpg": lying.String()[:2] + exif + lying.String()[2:]})
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(s.media.Images["a.jpg"].Bounds().Dx(), len(s.remarks)); got != want {
			t.Errorf("with %q, its width and the number of notes are %s", end, got)
		}
	}
}

func TestATrialsFirstSceneAnnouncesItsTexts(t *testing.T) {
	b := newBench(t, `task = "timed"
variables.word = ["cat"]
stimuli = { prime = { shape = "text", text = "{word}" }, mask = { shape = "text", text = "###" } }
phases = { gap = { for_ms = 500 }, flash = { show = "prime", for_frames = 1 }, answer = { show = "mask", until = "response" } }
response.to = "mask"
`, nil)
	b.run()
	for _, phase := range []string{"flash", "answer"} {
		if item := b.named(phase)[0].Items[0]; !slices.Contains(b.named("gap")[0].Coming, item) {
			t.Errorf("%q was not announced", item.Text)
		}
	}
}
