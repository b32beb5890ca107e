package analysis

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"handeye/model/belief"
)

type fataler interface {
	Helper()
	Fatal(...any)
}

func load(dir, text string, source Source) (*Study, error) {
	path := filepath.Join(dir, "trials.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return nil, err
	}
	return Load(context.Background(), path, source)
}

func mustLoad(t fataler, dir, text string, source Source) *Study {
	t.Helper()
	study, err := load(dir, text, source)
	if err != nil {
		t.Fatal(err)
	}
	return study
}

// series returns lines for 4 blocks of 30 trials, the same at every call. Blocks and trials count from 0.
func series(line func(block, trial, target, hit int) string) (lines []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 120 {
		lines = append(lines, line(i/30, i%30, 1+random.IntN(5), min(random.IntN(3), 1)))
	}
	return lines
}

func file(header string, lines []string) string { return header + "\n" + strings.Join(lines, "\n") }

func plain(block, trial, target, hit int) string {
	return fmt.Sprintf("%d,%d,%d,%d", block, trial, target, hit)
}

const plainHeader = "block,trial,target,hit"

func onArc(radius, centreX float64) func(block, trial, target, hit int) string {
	return func(block, trial, target, hit int) string {
		place := belief.Arc(5, 30).Place(target - 1)
		return fmt.Sprintf("%s,%.6f,%.6f", plain(block, trial, target, hit), centreX+radius*place.X, radius*place.Y)
	}
}

func TestTablesThatMeanTheSame(t *testing.T) {
	want := mustLoad(t, t.TempDir(), file(plainHeader, series(plain)), Source{}).People[0].Fit()
	byTarget := series(plain)
	slices.SortStableFunc(byTarget, func(a, b string) int { return int(a[len(a)-3]) - int(b[len(b)-3]) })
	names := []string{"far left", "left", "middle", "right", "far right"}
	for name, c := range map[string]struct {
		text, note string
		source     Source
	}{
		"sorted by target": {text: file(plainHeader, byTarget), note: "put in that order"},
		"a second attempt": {note: "Row 7 has the trial number of the row before",
			text: file(plainHeader, series(func(b, i, k, h int) string { return plain(b, i-min(i/5, 1), k, h) }))},
		"rows deleted": {note: "skip before row 7",
			text: file(plainHeader, series(func(b, i, k, h int) string { return plain(b, i+i/5, k, h) }))},
		"targets from 0, with gaps": {note: "targets 0, 10, 20, 30, 40 are placed 30° apart",
			text: file(plainHeader, series(func(b, i, k, h int) string { return plain(b, i, 10*(k-1), h) }))},
		"block numbers used again": {note: "bear the same number",
			text: file(plainHeader, series(func(b, i, k, h int) string { return plain(b%2, i, k, h) }))},
		"used again as trials count on": {note: "bear the same number",
			text: file(plainHeader, series(func(b, i, k, h int) string { return plain(b%2, 30*b+i, k, h) }))},
		"one block a visit": {note: `"Visit" is read as session`,
			text: file("Visit,Block,Target,Correct", series(func(b, _, k, h int) string { return fmt.Sprintf("%d,1,%d.0,%v", b, k, h == 1) }))},
		"other names": {source: Source{Columns: map[string]string{"block": "Run", "target": "where", "hit": "target"}, Targets: names},
			text: file("run,where,target", series(func(b, _, k, h int) string { return fmt.Sprintf("%d,%s,%d", b, names[k-1], h) }))},
		"coordinates":       {text: file(plainHeader+",target_x_cm,target_y_cm", series(onArc(5.6, 0))), note: "circle of radius 5.6 cm"},
		"pixels off centre": {text: file(plainHeader+",target_x,target_y", series(onArc(-300, 512))), note: "circle of radius 300"},
		"touches for hits": {source: Source{HitRadius: 1}, text: file("block,trial,target,other,target_x,target_y,end_x,end_y", series(func(b, i, k, h int) string {
			place := belief.Arc(5, 30).Place(k - 1)
			return fmt.Sprintf("%s,%f,%f", onArc(1, 0)(b, i, k, h), place.X, place.Y+1.1-0.2*float64(h))
		}))},
	} {
		study := mustLoad(t, t.TempDir(), c.text, c.source)
		if got := study.People[0].Fit(); math.Abs(got.LogLikelihood-want.LogLikelihood) > 1e-4 || math.Abs(got.Phi.Mode-want.Phi.Mode) > 1e-4 {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
		if !strings.Contains(strings.Join(study.Notes, "\n"), c.note) {
			t.Errorf("%s: the notes %q lack %q", name, study.Notes, c.note)
		}
	}
}

func TestNumberedRowsMayComeInAnyOrder(t *testing.T) {
	dir := t.TempDir()
	blocks := func(t fataler, lines []string) map[BlockName]belief.Block {
		person, byName := mustLoad(t, dir, file(plainHeader, lines), Source{}).People[0], map[BlockName]belief.Block{}
		for b, name := range person.BlockNames {
			byName[name] = person.Blocks[b]
		}
		return byName
	}
	want := blocks(t, series(plain))
	rapid.Check(t, func(t *rapid.T) {
		if got := blocks(t, rapid.Permutation(series(plain)).Draw(t, "rows")); !reflect.DeepEqual(got, want) {
			t.Fatal("the blocks differ")
		}
	})
}

func TestSpoiledTrialsStayInTheHistory(t *testing.T) {
	person := mustLoad(t, t.TempDir(), `practice,block,target,hit,outcome,timing_ok,in_likelihood
1,,2,1,hit,1,0
0,1,1,1,hit,0,0
0,1,1,0,early,1,0
0,1,1,0,none,1,0
0,1,1,NA,,1,
0,1,1,1,hit,1,0
0,1,1,1,hit,,1
0,1,2,0,late,1,1`, Source{}).People[0]
	want := map[string]int{"practice": 1, "spoiled_timing": 1, "early": 1, "no_response": 1, "unknown_outcome": 1, "not_in_likelihood": 1}
	if !reflect.DeepEqual(person.LeftOut, want) || person.Counts()[0] != (belief.Count{Hits: 1, Trials: 2}) {
		t.Errorf("left out %v, and counted %v", person.LeftOut, person.Counts())
	}
	// After five showings of target 1, the first counted trial is all but sure.
	if p := person.Predict(belief.Parameters{Phi: 10, Lambda: []float64{0}})[0][5]; p < 0.99 {
		t.Errorf("predicted %v", p)
	}
}

func TestSimulatedAndRealAreNeverPooled(t *testing.T) {
	study := mustLoad(t, t.TempDir(), file("participant,simulated,"+plainHeader, series(func(b, i, k, h int) string {
		return fmt.Sprintf("%s,%d,%s", []string{"Ana", "Ａna."}[i%2], b/3, plain(b, i, k, h))
	})), Source{})
	var got []string
	for _, person := range study.People {
		got = append(got, fmt.Sprint(person.Title(), " ", len(person.Blocks)))
	}
	notes := strings.Join(study.Notes, "\n")
	if !slices.Equal(got, []string{"Ana 3", "Ana (simulated) 1"}) || !strings.Contains(notes, "Both real and simulated") || !strings.Contains(notes, `"Ａna." is read as "Ana"`) {
		t.Errorf("%q, with the notes %q", got, notes)
	}
}

// Only a first or last row that names the neighbouring block, in a table where no trial number tells, can pass.
func TestAMistypedCellIsNeverABlockOfItsOwn(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		numbering := rapid.SampledFrom([]string{"within blocks", "throughout", "none"}).Draw(t, "numbering")
		at, column := rapid.IntRange(0, 119).Draw(t, "row"), rapid.IntRange(0, 3).Draw(t, "column")
		typo := rapid.SampledFrom([][]string{{"PO1"}, {"11"}, {"seqential"}, {"0", "1", "2", "3", "4", "22", "l"}}[column]).Draw(t, "typo")
		passes := []int{at / 30}
		if numbering != "within blocks" {
			passes = append(passes, max(at-1, 0)/30, (at+1)/30)
		}
		if column == 3 && slices.ContainsFunc(passes, func(block int) bool { return fmt.Sprint(block) == typo }) {
			t.Skip()
		}
		lines := series(func(b, i, k, h int) string {
			cells := []any{"P01", 1, "sequential", b, map[string]int{"within blocks": i, "throughout": 30*b + i}[numbering], k, h}
			if 30*b+i == at {
				cells[column] = typo
			}
			return fmt.Sprintf("%v,%v,%v,%v,%v,%v,%v", cells...)
		})
		header := "participant,session,condition," + plainHeader
		if numbering == "none" {
			header = strings.Replace(header, "trial", "other", 1)
		}
		if _, err := load(dir, file(header, lines), Source{}); err == nil ||
			!strings.Contains(err.Error(), fmt.Sprint("row ", at+2)) && !strings.Contains(err.Error(), fmt.Sprint("row ", at+1)) {
			t.Fatal(err)
		}
	})
}

func TestBlocksThatWereReallyShort(t *testing.T) {
	clean := file(plainHeader, series(plain))
	if study := mustLoad(t, t.TempDir(), clean+"\n4,0,1,1", Source{}); !strings.Contains(strings.Join(study.Notes, "\n"), "Row 122 begins a block of one trial") {
		t.Errorf("the notes are %q", study.Notes)
	}
	if study := mustLoad(t, t.TempDir(), clean+"\n9,0,1,1", Source{ShortBlocks: true}); len(study.People[0].Blocks) != 5 {
		t.Errorf("%d blocks", len(study.People[0].Blocks))
	}
}

func TestTargetsInARowAreSpacedAsOnTheArc(t *testing.T) {
	person := mustLoad(t, t.TempDir(), file(plainHeader+",target_x,target_y", series(func(b, i, k, h int) string {
		return fmt.Sprintf("%s,%d,%d", plain(b, i, k, h), 40*k, 9000)
	})), Source{}).People[0]
	if got, want := person.Layout.Distance(0, 4), 4*2*math.Sin(math.Pi/12); math.Abs(got-want) > 1e-12 {
		t.Errorf("the ends are %v apart, want %v", got, want)
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	clean := file(plainHeader, series(plain))
	unnumbered := series(func(b, _, k, h int) string { return fmt.Sprintf("%d,%d,%d", b, k, h) })
	for complaint, c := range map[string]struct {
		text   string
		source Source
	}{
		`no column "hit": name it with --column hit=NAME`:           {text: "block,target,accuracy\n1,1,1"},
		"--column block= if there were no blocks":                   {text: "target,hit\n1,1"},
		`did you mean "target"`:                                     {clean, Source{Columns: map[string]string{"traget": "x"}}},
		`no column "hits": did you mean "hit"`:                      {clean, Source{Columns: map[string]string{"hit": "hits"}}},
		"no trials below it":                                        {text: plainHeader},
		`row 122, column "target": the value is missing`:            {text: clean + "\nTotal,,,80"},
		`row 122, column "target": "2?" is not a number`:            {text: clean + "\n3,30,2?,1"},
		`"1.001" is not a whole number`:                             {text: clean + "\n3,1.001,2,1"},
		`"5" is not among --targets`:                                {clean, Source{Targets: []string{"1", "2", "3", "4"}}},
		"needs 2 to 32 targets, and there are 1":                    {text: "block,target,hit\n1,1,1"},
		"more than 32 different values":                             {text: file(plainHeader, series(func(b, i, _, h int) string { return plain(b, i, 30*b+i, h) }))},
		"give --step 12 or less":                                    {text: file(plainHeader, series(func(b, i, _, h int) string { return plain(b, i, i, h) }))},
		"2 unknown outcome":                                         {text: "block,target,hit\n1,1,\n1,2,"},
		"sorted by target":                                          {text: file("block,target,hit", slices.Sorted(slices.Values(unnumbered)))},
		"sorted by hit":                                             {text: file("block,target,hit", series(func(b, i, k, _ int) string { return fmt.Sprintf("%d,%d,%d", b, k, min(i/12, 1)) }))},
		`row 3, column "trial": block 0 has the same trial numbers`: {text: file(plainHeader, series(func(b, i, k, h int) string { return plain(b, i/2, k, h) }))},
		"scattered pieces":                                          {text: file(plainHeader, series(func(_, i, k, h int) string { return plain(i%4, 1, k, h) }))},
		"far from its usual place":                                  {text: file(plainHeader+",target_x,target_y", series(onArc(5, 0))) + "\n3,30,1,1,40,0"},
		"but not the other coordinate":                              {text: "block,target,hit,target_x\n1,1,1,0"},
		"control character":                                         {text: "participant,block,target,hit\n\"a\x1b[2J\",1,1,1"},
		"lists a target twice":                                      {clean, Source{Targets: []string{"1", "2", " 1"}}},
		"--alpha is 0":                                              {clean, Source{Alpha: new(0.0)}},
		"the condition changes within a block": {text: file("condition,"+plainHeader, series(func(b, i, k, h int) string {
			return fmt.Sprint(i%2, ",", plain(b, i, k, h))
		}))},
	} {
		if _, err := load(t.TempDir(), c.text, c.source); err == nil || !strings.Contains(err.Error(), complaint) {
			t.Errorf("got %v, want %q", err, complaint)
		}
	}
}

// Whatever is accepted must give numbers that JSON can hold, and figures that can be drawn.
func FuzzTrials(f *testing.F) {
	f.Add("block,target,hit\n1,1,1\n1,2,0\n2,2,0\n2,2,1")
	f.Add("block,target,hit\n1,1,1\n1,2,1")
	f.Add("block,target,hit\n1,1,0\n2,2,0")
	f.Add(file(plainHeader+",target_x,target_y,touch_x,touch_y", series(func(b, i, k, h int) string {
		return fmt.Sprintf("%s,%d,0,%d,0", plain(b, i, k, h), k, k)
	})[:32]))
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		if study, err := load(dir, text, Source{}); err == nil {
			render(t, study, "svg")
		}
	})
}

func TestTooManyBlocksOrLambdasAreRefused(t *testing.T) {
	for rows, line := range map[int]func(i int) string{
		mostBlocksInAll + 1:  func(i int) string { return fmt.Sprint(i/1000, ",a,", i%1000, ",1,1") },
		mostLambdasInAll + 1: func(i int) string { return fmt.Sprint(i/20, ",", i%20, ",1,1,1") },
	} {
		lines := make([]string, rows)
		for i := range lines {
			lines[i] = line(i)
		}
		_, err := load(t.TempDir(), file("participant,condition,block,target,hit", lines), Source{})
		if want := fmt.Sprintf("row %d: the participants have more than", rows+1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
