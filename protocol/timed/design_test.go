package timed

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"handeye/display"
	"handeye/input"
	"handeye/input/simulated/responder"
	"handeye/protocol"
	"handeye/units"
)

const anyKey = `
stimuli.dot = { shape = "disc", size_deg = 1 }
phases.answer = { show = "dot", until = "response" }
response = { to = "dot", keys = ["a", "b"] }
`

func (b *bench) simulate(threshold float64) []row {
	b.person = responder.New(b.plan.Random(protocol.ParticipantStream), threshold, func(onset units.Time) input.Briefing { return b.task.Briefing(onset) })
	return b.run()
}

func TestFactorsAreCrossedBlockedAndShuffledWithinLimits(t *testing.T) {
	b := newBench(t, anyKey+`
text = { block = "Now {arm}, {block} of {blocks}" }
design = { repeats = 5, blocks = 2, block_by = "arm", practice_trials = 3, max_run = { side = 2 } }
[variables]
arm = ["Left arm", "Right arm", "Both"]
side = ["l", "r"]
size = [1, 2.5]
x = { with = "side", values = [-1, 1] }
wait = { from = 100, to = 200, step = 50 }`, nil)
	description := b.study.Describe()
	if got := fmt.Sprint(description.Trials, len(description.Orders), " ", description.Orders[1]); got != "120 6 rightarm,both,leftarm" {
		t.Fatalf("the trials, orders and second order are %s", got)
	}
	b.plan.Order = description.Orders[1]
	rows := b.simulate(0)
	expect(t, rows[:4], "block", "0 0 0 1")
	counts, waits, sides := map[string]int{}, map[any]int{}, ""
	for _, r := range rows[3:] {
		counts[fmt.Sprint(r["block"], r["arm"], r["side"], r["x"], " ", r["size"])]++
		if waits[r["wait"]]++; r["trial_in_block"] == int64(1) {
			sides += " "
		}
		sides += r["side"].(string)
	}
	if len(counts) != 24 || counts["1Right armr1 2.5"] != 5 || counts["4Bothl-1 1"] != 5 || counts["6Left arml-1 2.5"] != 5 {
		t.Errorf("the conditions came %v times", counts)
	}
	if strings.Contains(sides, "lll") || strings.Contains(sides, "rrr") || !strings.Contains(sides, "ll") || len(waits) != 3 {
		t.Errorf("the sides were%s, and the waits %v", sides, waits)
	}
	read := func(text string) bool {
		return slices.ContainsFunc(b.scenes, func(s display.Scene) bool { return len(s.Items) > 0 && strings.HasPrefix(s.Items[0].Text, text) })
	}
	if !read("Now Both, 3 of 6") || !read("Block 5 of 6 is done") || read("Block 6 of 6") || len(b.named("rest")) != 5 {
		t.Error("the texts between blocks are not those of the design")
	}
}

func TestAPilotHasTheFirstMainTrialsOfItsSeed(t *testing.T) {
	text := anyKey + "design = { repeats = 9, practice_trials = 2 }\nvariables = { n = [1, 2, 3], wait = { from = 0, to = 1 } }"
	whole, pilot := newBench(t, text, nil), newBench(t, text, nil)
	pilot.plan.Trials = 5
	rows := whole.simulate(0)[2:]
	for i, r := range pilot.simulate(0) {
		if r["n"] != rows[i]["n"] || r["wait"] != rows[i]["wait"] || len(pilot.rows) != 5 {
			t.Errorf("trial %d of %d is %v, and in the whole session %v", i, len(pilot.rows), r, rows[i])
		}
	}
}

func TestAMarkovChainKeepsToItsTransitions(t *testing.T) {
	b := newBench(t, anyKey+repeats(3000)+"variables.s = { draw = ['a', 'b', 'c'], transitions = [[0, 1, 0], [0.2, 0, 0.8], [1, 0, 0]] }", nil)
	var chain strings.Builder
	for _, r := range b.simulate(0) {
		chain.WriteString(r["s"].(string))
	}
	count := func(pair string) float64 { return float64(strings.Count(chain.String(), pair)) }
	near(t, "forbidden steps", count("aa")+count("ac")+count("bb")+count("cb")+count("cc"), 0, 0)
	near(t, "the share of b followed by c", count("bc")/count("b"), 0.8, 0.04)
}

func TestARedoneTrialComesAtTheEndOfItsBlockUpToTheLimit(t *testing.T) {
	b := newBench(t, anyKey+"design = { order = 'listed', blocks = 2 }\nvariables.n = [1, 2]\noutcomes.none.redo = true", nil)
	answer := func(a *actor) { a.key("a", 100) }
	b.on["answer"] = inTurn(nothing, answer, nothing, nothing, answer)
	rows := b.run()
	expect(t, rows, "n", "1 2 1 1 1 2")
	expect(t, rows, "block", "1 1 1 1 2 2")
	expect(t, rows, "attempt", "1 1 2 3 1 1")
}

func TestAConditionsTableReadsAlikeHoweverItIsSaved(t *testing.T) {
	book, workbook := excelize.NewFile(), &bytes.Buffer{}
	for i, cells := range [][]any{{"Word", "Size (deg)", "Code"}, {"Grün", 0.5, "007"}, {"none", 2, "010"}} {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.Write(workbook); err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{
		"Word,Size (deg),Code\nGrün,0.5,007\nnone,2,010\n", workbook.String(),
		"\ufeffMy conditions;;\r\n\r\nWORD;size_deg;code\r\nGrün;0,50;007\r\n;;\r\nnone ;2;010\r\n;;\r\n",
	} {
		b := newBench(t, `design = { table = "c", order = "listed" }
variables.n = [1, 2]
stimuli.dot = { shape = "text", text = "{Word}", size_deg = "{size_deg}" }
phases.answer = { show = "dot", until = "response" }
response.to = "dot"`, files{"c": content})
		rows := b.simulate(0)
		expect(t, rows, "word", "Grün Grün none none")
		expect(t, rows, "size_deg", "0.5 0.5 2 2")
		expect(t, rows, "code", "007 007 010 010")
	}
}

func pictureFile(width, height int) string {
	var file bytes.Buffer
	_ = png.Encode(&file, image.NewGray(image.Rect(0, 0, width, height)))
	return file.String()
}

func TestStimuliComeOutInCentimetresOnTheGlass(t *testing.T) {
	degree := 100 * math.Tan(math.Pi/360)
	black, grey := display.Color{0, 0, 0, 1}, display.Color{0.5, 0.5, 0.5, 1}
	for written, want := range map[string]display.Item{
		`shape = "disc", size_deg = 1, at_deg = [0, 10], around_deg = 90`:  {Shape: display.Disc, Size: degree, At: units.Point{X: 50 * math.Tan(math.Pi/18)}, Color: display.White},
		`shape = "ring", size_px = 40, at_px = ["-{two}", 20], color = 0`:  {Shape: display.Ring, Size: 2, Stroke: 0.2, At: units.Point{X: -0.1, Y: 1}, Color: black},
		`shape = "line", length_cm = 3, stroke_px = 2, color = "#00ff00"`:  {Shape: display.Rectangle, Size: 0.1, Stroke: 3, Color: display.Color{0, 1, 0, 1}},
		`shape = "cross", size_cm = 1, color = [0, 0, 1], opacity = 0.5`:   {Shape: display.Cross, Size: 1, Stroke: 0.1, Color: display.Color{0, 0, 1, 0.5}},
		`shape = "image", file = "p", height_cm = 3, orientation_deg = 10`: {Shape: display.Image, Size: 6, Stroke: 3, Text: "p", Turn: 10, Color: display.White},
		`shape = "gabor", sigma_cm = 1, cycles_per_deg = "{two}", contrast = 0.1, phase_deg = 90`: {
			Shape: display.Grating, Size: 7, Color: grey, Wave: display.Wave{Period: degree / 2, Phase: 90, Contrast: 0.1, Sigma: 1},
		},
	} {
		b := newBench(t, "screen.background = 0.5\nvariables.two = 2\n"+strings.Replace(anyKey, `shape = "disc", size_deg = 1`, written, 1), files{"p": pictureFile(4, 2)})
		b.simulate(0)
		got := b.named("answer")[0].Items[0]
		got.At.Y = math.Round(got.At.Y*1e9)/1e9 + 0
		if fmt.Sprintf("%.6v", got) != fmt.Sprintf("%.6v", want) {
			t.Errorf("%s gives\n%+v, want\n%+v", written, got, want)
		}
	}
}

const contrastStudy = `
screen.background = 0.5
variables.answer = ["a", "b"]
stimuli.patch = { shape = "grating", size_deg = 2, cycles_per_deg = 1, contrast = "{contrast}" }
phases.look = { show = "patch", until = "response" }
response = { to = "patch", keys = ["a", "b"] }
outcomes.correct.key = "{answer}"
`

func TestStaircasesRecoverAKnownThreshold(t *testing.T) {
	for _, test := range []struct {
		stairs         string
		trials         int
		bias, accuracy float64 // in log10 units
	}{
		{`staircase = "quest", easy = 0.5, hard = 0.001, ratio = 1.12, chance = 0.5`, 64, 0.045, 0.08},
		{`staircase = "up-down", easy = 0.5, hard = 0.001, ratio = 1.2, down = 3, start = 0.2`, 160, 0.045, 0.08},
	} {
		const runs = 40
		var sum, squares, covered float64
		for seed := range uint64(runs) {
			b := newBench(t, contrastStudy+repeats(test.trials/2)+"variables.contrast = { "+test.stairs+" }", nil)
			threshold := 0.005 * math.Pow(10, float64(seed)/runs)
			b.plan.Seed = seed
			rows := b.simulate(threshold)
			miss := math.Log10(rows[test.trials-1]["contrast_threshold"].(float64) / threshold)
			if sum, squares = sum+miss, squares+miss*miss; !(b.task.climb.low > threshold || b.task.climb.high < threshold) {
				covered++
			}
			for i, scene := range b.named("look") {
				near(t, "the contrast shown", scene.Items[0].Wave.Contrast, rows[i]["contrast"].(float64), 0)
			}
		}
		t.Logf("%s: bias %.3f, RMS error %.3f log units", test.stairs, sum/runs, math.Sqrt(squares/runs))
		near(t, "the bias", sum/runs, 0, test.bias)
		near(t, "the RMS error", math.Sqrt(squares/runs), 0, test.accuracy)
		near(t, "the share of intervals that hold the truth", covered/runs, 1, 0.15)
	}
}

func TestInterleavedStaircasesLearnApartAndOnlyFromSoundTrials(t *testing.T) {
	b := newBench(t, `
design = { order = "listed", repeats = 5, practice_trials = 1 }
variables = { from = [10, 6], frames = { staircase = "up-down", easy = 10, hard = 1, step = 1, start = "{from}", each = "from" } }
stimuli.dot = { shape = "disc", size_deg = 1, for_frames = "{frames}" }
phases.answer = { show = "dot", until = "response" }
response = { to = "dot", keys = ["a", "b"] }
outcomes.correct.key = "a"`, nil)
	right, wrong := func(a *actor) { a.key("a", 300) }, func(a *actor) { a.key("b", 300) }
	b.on["answer"] = inTurn(wrong, right, wrong, right, right, nothing, right, wrong, right, right)
	rows := b.run()
	expect(t, rows, "frames", "10 10 6 9 7 8 7 8 6 9 6")
	expect(t, rows[:5], "dot_off_ms", "100 100 60 90 70")
}
