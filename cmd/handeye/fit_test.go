package main

import (
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"

	"handeye/sessions/analysis"
)

func (l *lab) fit(args ...string) (results []analysis.Result) {
	l.t.Helper()
	if err := json.Unmarshal([]byte(l.ok(append([]string{"fit", "--json"}, args...)...)), &results); err != nil {
		l.t.Fatal(err)
	}
	return results
}

func TestFitAgreesWithTheSessionsLastEstimate(t *testing.T) {
	l := newTestLab(t)
	l.ok("simulate", "pointing", "--participant", "P01", "--data", "data", "--seed", "3", "--set", "layout.spacing_deg=35")
	trials := l.table("data/P01/pointing-01/trials.csv")
	last, fromTable := trials[len(trials)-1], l.fit("data/P01/pointing-01/trials.csv")[0]
	// The journal is the source of truth.
	l.write("data/P01/pointing-01/trials.csv", "spoiled")
	for _, result := range []analysis.Result{fromTable, l.fit("data")[0]} {
		if result.Participant != "P01" || !result.Simulated || result.Trials != 2000 || result.LeftOut["practice"] != 20 {
			t.Errorf("%s, simulated %v, has %d trials and leaves out %v", result.Participant, result.Simulated, result.Trials, result.LeftOut)
		}
		for _, e := range result.Estimates {
			if e.Parameter == "lambda" && e.Condition != last["condition"] {
				continue
			}
			for suffix, value := range map[string]float64{"": e.Estimate, "_low": e.Low, "_high": e.High} {
				tolerance := 0.03 * (e.High - e.Low)
				if suffix == "" {
					tolerance = 0.001
				}
				if online := last.number(t, e.Parameter+suffix); math.Abs(online-value) > tolerance {
					t.Errorf("%s%s is %v, but was %v at the session's end", e.Parameter, suffix, value, online)
				}
			}
		}
	}
}

func TestFitOfAStudy(t *testing.T) {
	l := newTestLab(t)
	for _, session := range []string{"A --seed 1", "A --seed 2", "B --seed 3", "B --seed 4 --set timeline.deadline_ms=650"} {
		l.ok(strings.Fields("simulate pointing --data data --trials 200 --participant " + session)...)
	}
	l.ok("simulate", "catching", "--data", "data", "--trials", "1", "--participant", "A", "--seed", "1")
	if err := os.CopyFS(l.path("data/backup/pointing-01"), os.DirFS(l.path("data/A/pointing-01"))); err != nil {
		t.Fatal(err)
	}
	p := l.start("fit", "data", "--out", "out", "--format", "svg")
	text := p.succeeds() + p.stderr.String()
	for _, words := range []string{"A (simulated)", "pointing-01, pointing-02 are fitted together", "B pointing-02 (simulated)",
		"catching-01 is left out", "being a copy of", "averaged plan", "Where the finger lands"} {
		if !strings.Contains(text, words) {
			t.Errorf("no %q in\n%s", words, text)
		}
	}
	if people := l.table("out/fit-participants.csv"); len(people) != 3 || people[0]["trials"] != "400" || people[0]["simulated"] != "1" {
		t.Errorf("%v", people)
	}
	if !strings.Contains(l.read("out/fit-fig6-calibration.svg"), "A (simulated), r = ") {
		t.Error("the figure does not say that it is simulated")
	}
	l.refuses("are for tables", "fit", "data", "--step", "20")
	l.refuses("nobody has such a block", "fit", "data", "--block", "9")
	l.refuses("holds no session", "fit", "out")
	if err := os.Truncate(l.path("data/B/pointing-01/journal"), 10); err != nil {
		t.Fatal(err)
	}
	l.remove("data/B/pointing-01/session.json")
	l.refuses("move that session out", "fit", "data")
}

func TestFitOfALabsOwnTable(t *testing.T) {
	l := newTestLab(t)
	l.write("own.csv", "\ufeffOur pilot\r\n\r\nRun;Target;Accuracy\r\n1;1;1\r\n1;2;0\r\n;;\r\n1;1;1\r\n")
	l.refuses("--column block=NAME", "fit", "own.csv")
	if r := l.fit("own.csv", "--column", "block=run", "--column", "hit=accuracy")[0]; r.Trials != 3 || len(r.Lambda) != 1 || r.Lambda["all"] < 0 || r.LogLikelihood >= 0 {
		t.Errorf("%+v", r)
	}
}

func TestTailoringBringsACeilingObserverToTheWantedRate(t *testing.T) {
	l := newTestLab(t)
	const people = 4
	for _, seed := range strings.Split("1234", "") {
		l.ok("simulate", "pointing", "--participant", seed, "--data", "data", "--seed", seed, "--observer", "BS",
			"--set", "tailoring.hit_rate=0.65", "--set", "design.blocks=3")
	}
	mean := 0.0
	for _, result := range l.fit("data") {
		mean += result.HitRates[1].Observed / people
	}
	if math.Abs(mean-0.65) > 0.07 {
		t.Errorf("the mean hit rate is %v", mean)
	}
}

func TestPlan(t *testing.T) {
	l := newTestLab(t)
	args := strings.Fields("plan --participants 20 --trials 100,1600 --phi 0.5 --json")
	text := l.ok(args...)
	var forecasts []analysis.Forecast
	if err := json.Unmarshal([]byte(text), &forecasts); err != nil {
		t.Fatal(err)
	}
	// Sixteen times the trials give intervals a quarter as wide.
	few, many := forecasts[0].Parameters[0], forecasts[1].Parameters[0]
	if ratio := few.Width / many.Width; ratio < 3 || ratio > 5 || math.Abs(many.Median-0.5) > 0.03 {
		t.Errorf("%+v, then %+v", few, many)
	}
	l.env = []string{"GOMAXPROCS=1"}
	if l.ok(args...) != text {
		t.Error("the same seed gave another forecast")
	}
	l.refuses("run from 0 to 10", "plan", "--phi", "11")
	l.refuses("not a pointing protocol", "plan", "catching")
}

func TestFitNeverLosesAFileThatAUserMadeOrEdited(t *testing.T) {
	l := newTestLab(t)
	fitAs := func(participant string) string {
		l.write("own.csv", strings.ReplaceAll("participant,block,target,hit\n@,1,1,1\n@,1,2,0\n@,1,1,1", "@", participant))
		p := l.start("fit", "own.csv", "--out", "out", "--format", "svg")
		p.succeeds()
		return p.stderr.String()
	}
	fitAs("A")
	if said := fitAs("B"); strings.Contains(said, "kept") || l.exists("out/fit-fig4-block-A-all.svg") {
		t.Errorf("untouched files were not simply replaced:\n%s", said)
	}
	// One is renewed, one is lacking in the next run, and one has a name that the next run takes.
	names := []string{"fit-fig7-runs.svg", "fit-fig4-block-B-all.svg", "fit-fig4-block-C-all.svg"}
	for _, name := range append(names, "fit-notes.txt") {
		l.write("out/"+name, "mine")
	}
	said := fitAs("C")
	l.write("out/"+names[0], "mine again")
	fitAs("C")
	for _, name := range names {
		if l.read("out/fit-kept-1/"+name) != "mine" || !strings.Contains(said, name+" may have been edited") {
			t.Errorf("%s was not kept, or nothing was said:\n%s", name, said)
		}
	}
	l.holds("out/"+names[0], "<svg")
	l.holds("out/fit-kept-2/"+names[0], "mine again")
	l.holds("out/fit-notes.txt", "mine")

	// As release 0.1.0 left a folder.
	l.remove("out/.fit-files")
	if fitAs("D"); l.exists("out/"+names[2]) || !l.exists("out/fit-kept-3/"+names[2]) || !l.exists("out/fit-notes.txt") {
		t.Error("an earlier run's figure was not set aside")
	}
}
