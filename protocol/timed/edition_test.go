package timed

import (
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

func TestThreeTrialsWithNoTouchHoldTheSessionFromTheSecondEdition(t *testing.T) {
	for text, want := range map[string]int{tapping: 1, "edition = 1\n" + tapping: 0, tapping + "response.keys = ['a']": 0, tapping + "text.no_touches = ''": 0} {
		b := newBench(t, text, nil)
		expect(t, b.run(), "outcome", "none none none none none")
		if held := b.named(protocol.SceneInstructions)[1:]; len(held) != want || want > 0 && !strings.Contains(held[0].Items[0].Text, "no touch") {
			t.Errorf("the session was held by %v, in\n%s", held, text)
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
