package timed

import (
	"math"
	"strings"
	"testing"

	"handeye/examples"
	"handeye/protocol"
)

const sound = `task = "timed"
[variables]
side = ["left", "right"]
x = { with = "side", values = [-8, 8] }
[design]
repeats = 2
[stimuli]
dot = { shape = "disc", size_deg = 1, at_deg = ["{x}", 0] }
[phases]
fixate = { for_ms = 500 }
answer = { show = "dot", until = "response" }
[response]
to = "dot"
keys = ["left", "right"]
[outcomes]
correct = { key = "{side}" }
`

func check(text string) error {
	_, err := report(text)
	return err
}

func report(text string) (string, error) {
	s, err := load(text, files{"c.csv": "size,word\n1,a\n\nbig,b\n", "gap.csv": "n,word\n1,a\n2,\n", "case.csv": "kind\ngo\nGo\n", "bad.png": "GIF89a"})
	if err != nil {
		return "", err
	}
	return s.Suit(setupAt(60))
}

func TestEachMistakeIsToldWithItsLineAndRemedy(t *testing.T) {
	const dot, stairs = `shape = "disc", size_deg = 1`, "\nn = { staircase = 'up-down', easy = 9, hard = 1, step = 1 }\n[design]"
	for _, test := range [][]string{
		{"size_deg", "size", ":8: stimuli.dot.size needs its unit: write size_cm or size_deg or size_px"},
		{"size_deg = 1", "size_deg = 1, size_cm = 1", ":8: stimuli.dot.size_cm cannot stand beside size_deg"},
		{"size_deg = 1", `size_deg = "1 deg"`, `:8: stimuli.dot.size_deg is "1 deg": write a number`},
		{"size_deg = 1", "size_deg = 1, colour = 'red'", `:8: stimuli.dot.colour is not a key here: did you mean "color"?`},
		{"size_deg = 1", "size_deg = 1, color = [255, 0, 0]", ":8: stimuli.dot.color is 255: use a number from 0 to 1"},
		{`"disc"`, `"disk"`, `:8: stimuli.dot.shape is "disk": did you mean "disc"?`},
		{"{x}", "{side}", `:8: stimuli.dot.at_deg would be "left", from variables.side`},
		{"{x}", "{xx}", `:8: stimuli.dot.at_deg names "xx", which is not among the variables: did you mean "x"?`},
		{"[-8, 8]", "[-8]", ":4: variables.x.values has 1 entries, but side has 2"},
		{"[-8, 8]", "[-8, 22]", ":8: stimuli.dot is off this 40.0 x 30.0 cm screen, reaching 20.6 cm across and 0.4 cm up or down from the centre when x = 22"},
		{dot, dot + ", velocity_deg_s = [0, 40], gravity_deg_s2 = 40, for_ms = 2000", ":8: stimuli.dot is off this"},
		{dot, dot + ", velocity_deg_s = [1, 0]", ":8: stimuli.dot would move on without end"},
		{dot, dot + ", velocity_cm_s = [1, 0], for_ms = 100", "give the place and its motion in one unit"},
		{dot, dot + ", for_ms = 8", ":8: stimuli.dot.for_ms is 8, which leaves no frame at 60.00 Hz: allow at least one frame (16.7 ms)"},
		{dot, `shape = "gabor", sigma_deg = 1, cycles_per_deg = 1`, "which is black: add a [screen] table"},
		{dot, `shape = "gabor", sigma_deg = 1, cycles_per_deg = 1`, "[design]", "[screen]\nbackground = 0.8\n[design]", "brighter than white: lower it to 0.25"},
		{dot, `shape = "gabor", sigma_deg = 1, cycles_per_deg = 9`, "[design]", "[screen]\nbackground = 0.5\n[design]", "leaves 1.9 pixels for a cycle"},
		{dot, `shape = "image", width_cm = 1, file = "bad.png"`, `:8: stimuli.dot.file is "bad.png": it is not a PNG or JPEG`},
		{"[phases]", "spare = { " + dot + " }\n[phases]", ":9: stimuli.spare is never shown"},
		{"for_ms = 500", "", ":10: phases.fixate never ends"},
		{"for_ms = 500", "for_ms = 50, show = 'cue'", "[phases]", "cue = { " + dot + ", for_ms = 100 }\n[phases]", ":9: stimuli.cue does not fit in the frames of its phase"},
		{"for_ms = 500", "until = 'gaze', on = 'dot', within_deg = 1", ":10: phases.fixate.on names dot, which must stand still and be in this phase's show"},
		{"[response]", "after = { for_ms = 100 }\n[response]", ":12: phases.after comes after the response"},
		{`until = "response"`, "for_ms = 100", ":9: phases has no phase that takes the response"},
		{`to = "dot"`, "", ":12: response lacks to"},
		{`to = "dot"`, "to = 'dot'\ndeadline_ms = 6000", ":14: response.deadline_ms is 6000, but the trial is given up at 5000"},
		{`keys = ["left", "right"]`, `keys = ["left", "rigth"]`, `:14: response.keys has "rigth": did you mean "right"?`},
		{`side = ["left", "right"]`, `side = ["left", "up"]`, `:16: outcomes.correct.key would be "up", from variables.side: that is not among response.keys`},
		{"[outcomes]", "[outcomes]\nany = {}", ":17: outcomes.correct can never happen"},
		{"[outcomes]", "[outcomes]\nlate = { key = 'left' }", ":16: outcomes.late.key makes a rule"},
		{`key = "{side}"`, "when = { side = 'Left' }", `:16: outcomes.correct.when.side is "Left", which side never is: did you mean "left"?`},
		{`key = "{side}"`, "sound = 'bad.png'", "it is not a plain WAV file"},
		{"[design]", "outcome = [1, 2]\n[design]", ":5: variables.outcome would give trials.csv a second column called outcome"},
		{"\n[design]", stairs, ":5: variables.n is a staircase that nothing depends on"},
		{"\n[design]", stairs, "500", `"{n}"`, "write for_frames, and give n in frames"},
		{"\n[design]", stairs, "size_deg = 1", `size_deg = "{n}"`, "correct", "right", "outcomes has no success"},
		{"\n[design]", stairs, "size_deg = 1", `size_deg = "{n}"`, "correct", "quick = { key = '{side}', before_ms = 300, points = 2 }\ncorrect", ":17: outcomes.quick wins as much as a success"},
		{"repeats = 2", "repeats = 200000", ":6: design.repeats with the factors and blocks gives over 200000 trials"},
		{"repeats = 2", "repeats = 2\nblock_by = 'side'\nmax_run = { x = 1 }", ":8: design.max_run cannot be kept to"},
		{"repeats = 2", "table = 'absent.csv'", ":6: design.table cannot be read"},
		{"repeats = 2", "table = 'c.csv'", "size_deg = 1", `size_deg = "{size}"`, `:8: stimuli.dot.size_deg would be "big", from c.csv, row 4, column size`},
		{dot, dot + ", for_ms = 8000", ":8: stimuli.dot would be cut short, since the trial is given up after 5000 ms: raise response.give_up_ms"},
		{dot, `shape = "text", text = "{Target Word}"`, "to use a variable, write {target_word}"},
		{dot, `shape = "text", text = "{side"`, "to use a variable, write {side}"},
		{`to = "dot"`, "to = 'dot'\ndeadline_ms = 1.5", ":14: response.deadline_ms is 1.5"},
		{`until = "response"`, `until = "response", for_ms = 2000`, "limit the wait with response.give_up_ms"},
		{`key = "{side}"`, "show = 'tick'", "[phases]", "tick = { " + dot + ", on_ms = 300 }\n[phases]", "feedback is one still scene"},
		{`key = "{side}"`, "show = ['a', 'b']", "[phases]", "a = { " + dot + ", trigger = 1 }\nb = { " + dot + ", trigger = 2 }\n[phases]", "triggers would leave on the same frame"},
		{"[design]", "long = '" + strings.Repeat("x", 4000) + "'\n[design]", dot, `shape = "text", text = "{long}{long}{long}"`, "could have 12000 characters"},
		{"size_deg = 1", "size_deg = 1, position = [5, 0]", ":8: stimuli.dot.position is not a key here: write at_cm or at_deg or at_px"},
		{"size_deg = 1", "size_deg = 1, duration_ms = 50", ":8: stimuli.dot.duration_ms is not a key here: write for_frames or for_ms"},
		{"for_ms = 500", "for_ms = 0.5", ":10: phases.fixate.for_ms is 0.5, which leaves no frame at 60.00 Hz: if seconds were meant, write 500"},
		{`keys = ["left", "right"]`, `keys = "left, right"`, `:14: response.keys must be a name in quotes, or a list of them like ["this", "that"]`},
		{`key = "{side}"`, "say = '{reaction_time_ms}'", "which is not a variable: write {reaction_ms}"},
		{"for_ms = 500", "for_ms = {x}", `:10: a variable's braces need quotes around them: write "{x}"`},
		{"repeats = 2", `table = "C:\data\c.csv"`, ":6: a backslash in double quotes begins an escape"},
		{"[phases]", "[[phases]]", ":9: phases is one table: write [phases]"},
		{"[phases]", "[phase]", `did you mean "phases"?`},
	} {
		changes, want := test[:len(test)-1], test[len(test)-1]
		if err := check(strings.NewReplacer(changes...).Replace(sound)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives:\n%v\nwant: %s", changes, err, want)
		}
	}
}

func TestWhatIsPlainlyMeantIsNoMistake(t *testing.T) {
	for _, changes := range [][]string{
		{"correct = {", "right = { hit = true,"},
		{"correct = {", "chosen = { hit = false, points = 1,"},
		{"correct", "hasty = { before_ms = 100 }\ncorrect"},
		{`correct = { key = "{side}" }`, "thanked = { say = 'Thanks' }"},
		{`correct = { key = "{side}" }`, ""},
	} {
		if said, err := report(strings.NewReplacer(changes...).Replace(sound)); err != nil || strings.Contains(said, "Note") {
			t.Errorf("%q gives: %v\n%s", changes, err, said)
		}
	}
}

func TestWhatMayBeAnOversightIsAllowedWithANote(t *testing.T) {
	for _, test := range [][]string{
		{"correct", "right", "outcomes.right has hit = 0, as has all else on its trials"},
		{"correct", "quick = { key = '{side}', before_ms = 300, points = 2 }\ncorrect", "outcomes.quick wins points, but has hit = 0"},
		{"correct", "withheld = { no_response = true, when = { side = 'left' } }\ncorrect", "outcomes.withheld has hit = 0"},
		{`key = "{side}"`, "key = 'left', when = { side = 'left' } }\nother = { key = 'right', when = { side = 'right' }", "outcomes.other has hit = 0"},
		{`shape = "disc"`, `shape = "text", text = "$side"`, `stimuli.dot.text is shown as the word "$side": to show that variable, write "{side}"`},
		{"repeats = 2", "table = 'case.csv'", `key = "{side}"`, "when = { kind = 'go' }", `outcomes.correct.when takes "go" and "Go", in case.csv, row 3, column kind, for different values`},
		{"[design]", "[screen]\nbackground = 'white'\n[design]", "stimuli.dot is white on a white background"},
		{`key = "{side}"`, "before_ms = 1.5", "outcomes.correct.before_ms is 1.5, sooner than anyone responds"},
		{`key = "{side}"`, "after_ms = 900, before_ms = 200", "outcomes.correct can never happen, since after_ms is above before_ms"},
		{`to = "dot"`, "to = 'dot'\ndeadline_ms = 900", `key = "{side}"`, "after_ms = 900", "outcomes.correct can never happen, since a response after response.deadline_ms is late"},
		{"[design]", "soa = [100, 105]\n[design]", "for_ms = 500", "for_ms = '{soa}'", "phases.fixate.for_ms has the same number of frames for 100 and 105"},
		{"repeats = 2", "table = 'gap.csv'", `shape = "disc"`, `shape = "text", text = "{word}"`, "stimuli.dot shows an empty cell in gap.csv, row 3, column word."},
	} {
		changes, want := test[:len(test)-1], "Note: "+test[len(test)-1]
		if said, err := report(strings.NewReplacer(changes...).Replace(sound)); err != nil || !strings.Contains(said, want) {
			t.Errorf("%q gives: %v\n%s\nwant: %s", changes, err, said, want)
		}
	}
}

func TestAllMistakesAreToldAtOnce(t *testing.T) {
	if err := check(sound); err != nil {
		t.Fatal(err)
	}
	err := check(strings.NewReplacer("repeats", "repeat", "size_deg = 1", "size_deg = -1", "500", "'soon'", `to = "dot"`, `to = "spot"`).Replace(sound))
	if err == nil || strings.Count(err.Error(), "study.toml:") != 4 {
		t.Errorf("four mistakes give:\n%v", err)
	}
}

// FuzzStudy requires that a file is either refused, or can be played to its end.
func FuzzStudy(f *testing.F) {
	f.Add(sound)
	f.Add(thrown)
	for _, text := range examples.ByName() {
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if check(text) != nil {
			return
		}
		b := newBench(t, text, files{"c.csv": "size,word\n1,a\n\nbig,b\n"})
		b.setup, b.plan = setupAt(60), protocol.Plan{Trials: 2}
		if len(b.simulate(math.NaN())) == 0 {
			t.Error("no trial was run")
		}
	})
}
