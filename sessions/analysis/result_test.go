package analysis

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"handeye/internal/shareddata"
	"handeye/model/belief"
	"handeye/model/observers"
)

func analysed(t *testing.T, study *Study, options Options) []*Result {
	t.Helper()
	results, err := Analyse(t.Context(), study.People, options)
	if err != nil {
		t.Fatal(err)
	}
	return results
}

// render returns every output, by name.
func render(t *testing.T, study *Study, formats ...string) map[string]string {
	t.Helper()
	results, outputs := analysed(t, study, Options{Compare: true}), map[string]string{}
	for _, file := range Files(results, study.Notes, formats) {
		var out bytes.Buffer
		if err := file.Write(&out); err != nil {
			t.Fatal(file.Name, err)
		}
		if _, twice := outputs[strings.ToLower(file.Name)]; twice {
			t.Errorf("two files are called %s", file.Name)
		}
		outputs[strings.ToLower(file.Name)] = out.String()
	}
	return outputs
}

// The figures are those of SciPy's L-BFGS-B on the same equations.
func TestTheFitIsAtLeastAsGoodAsSciPys(t *testing.T) {
	for name, want := range map[string]Result{
		"belief-check": {Phi: 0.855962, LogLikelihood: -1217.0430737038746, Lambda: map[string]float64{"sequential": 0.305904, "independent": 0.439689}},
		"key-sequence": {Phi: 0.191140, LogLikelihood: -5808.320094658708, Lambda: map[string]float64{"all": 1.750805}},
	} {
		study, err := Load(t.Context(), shareddata.Path(t, "data/"+name+"/trials.csv"), Source{})
		if err != nil {
			t.Fatal(err)
		}
		got := analysed(t, study, Options{})[0]
		if gain := got.LogLikelihood - want.LogLikelihood; gain < -1e-10 || gain > 1e-6 || math.Abs(got.Phi-want.Phi) > 1e-5 {
			t.Errorf("%s: phi %v with a log-likelihood of %v", name, got.Phi, got.LogLikelihood)
		}
		for condition, lambda := range want.Lambda {
			if math.Abs(got.Lambda[condition]-lambda) > 1e-4 {
				t.Errorf("%s: lambda %v", name, got.Lambda)
			}
		}
	}
}

func TestRunsAndAgreementOfAWorkedExample(t *testing.T) {
	r := analysed(t, mustLoad(t, t.TempDir(), "block,target,hit\n1,2,1\n1,1,0\n1,4,1\n1,4,1\n1,4,0\n1,2,0\n2,2,1\n2,2,1", Source{}), Options{Block: "2"})[0]
	var runs []string
	for _, run := range r.Runs {
		runs = append(runs, fmt.Sprintf("%d %s %d/%d", run.Length, run.fate(), run.Hits, run.Trials))
	}
	if want := []string{"1 continues 2/2", "2 continues 0/1", "1 breaks 1/2", "3 breaks 0/1"}; !reflect.DeepEqual(runs, want) {
		t.Errorf("runs %q, want %q", runs, want)
	}
	// At lag 1 the blocks agree on 2 of 5 and on 1 of 1.
	if a := r.Agreement; len(a) != 5 || a[0].Mean != 0.7 || math.Abs(a[0].SD-0.3*math.Sqrt2) > 1e-12 || a[4].Mean != 1 {
		t.Errorf("agreement %+v", a)
	}
	if len(r.Examples) != 2 || r.Examples[0].Block != "2" {
		t.Errorf("examples %+v", r.Examples)
	}
}

func TestWilsonsIntervalAndPearsonsR(t *testing.T) {
	if rate := rateOf(belief.Count{Hits: 81, Trials: 263}); math.Abs(rate.Low-0.2553) > 1e-4 || math.Abs(rate.High-0.3662) > 1e-4 {
		t.Errorf("%+v", rate)
	}
	var bins []Bin
	for i, observed := range []float64{2, 1, 4, 3, 5} {
		bins = append(bins, Bin{Binned: Binned{float64(i), Rate{Observed: observed}}})
	}
	if c := correlate(bins); math.Abs(c.R-0.8) > 1e-12 || math.Abs(c.P-0.104088) > 1e-6 {
		t.Errorf("%+v", c)
	}
}

func TestBinsHoldEveryTrialInOrder(t *testing.T) {
	r := analysed(t, mustLoad(t, t.TempDir(), file(plainHeader, series(plain)), Source{}), Options{})[0]
	trials, hits, last := 0, 0, 0.0
	for _, bin := range r.Calibration {
		if bin.Predicted <= last || bin.Trials < 6 {
			t.Errorf("%+v follows %v", bin, last)
		}
		trials, hits, last = trials+bin.Trials, hits+bin.Hits, bin.Predicted
	}
	if trials != 120 || hits != r.HitRates[0].Hits {
		t.Errorf("%d hits in %d trials", hits, trials)
	}
}

func TestBoundsAndIgnoranceAreSaid(t *testing.T) {
	text := render(t, mustLoad(t, t.TempDir(), file(plainHeader, series(func(b, i, k, _ int) string { return plain(b, i, k, 1) })), Source{}))["results.txt"]
	for _, words := range []string{"] * ?", "On a bound", "Not identified", "undefined"} {
		if !strings.Contains(text, words) {
			t.Errorf("no %q in\n%s", words, text)
		}
	}
}

func BenchmarkLoadAndAnalyse(b *testing.B) {
	var text strings.Builder
	for repeat := range 200_000 / 120 {
		text.WriteString(file("", series(func(block, i, k, h int) string { return plain(4*repeat+block, i, k, h) })))
	}
	for dir := b.TempDir(); b.Loop(); {
		if _, err := Analyse(b.Context(), mustLoad(b, dir, plainHeader+text.String(), Source{}).People, Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	outputs := render(t, mustLoad(t, t.TempDir(), file("participant,"+plainHeader, series(func(b, i, k, h int) string {
		return []string{"=1+<b>Zoë", "../1/b/Zoë"}[b/2] + "," + plain(b, i, k, h)
	})), Source{}), "svg", "pdf", "png")
	if !strings.Contains(outputs["estimates.csv"], "\n'=1+<b>Zoë,0,phi,") {
		t.Errorf("a formula in\n%s", outputs["estimates.csv"])
	}
	if !strings.Contains(outputs["fig7-runs.svg"], "=1+&lt;b&gt;Zoë") || !strings.HasPrefix(outputs["fig4-block-1_b_zoë-all-2.pdf"], "%PDF") {
		t.Error("a figure lacks its name")
	}
	for name, content := range outputs {
		var err error
		if strings.HasSuffix(name, ".png") {
			_, err = png.DecodeConfig(strings.NewReader(content))
		}
		for decoder := xml.NewDecoder(strings.NewReader(content)); strings.HasSuffix(name, ".svg") && err == nil; {
			_, err = decoder.Token()
		}
		if err != nil && !errors.Is(err, io.EOF) || strings.Contains(name, "/") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestIntervalsCoverTheTruthIn95PercentOfPeople(t *testing.T) {
	plan, err := NewPlan("pointing", nil, observers.All()[0])
	if err != nil {
		t.Fatal(err)
	}
	plan.Trials, plan.Participants, plan.Seed = []int{1000}, 200, 1
	forecasts, err := plan.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range forecasts[0].Parameters {
		// Of 200, 184 to 196 is two standard errors either side of 95%.
		if p.Coverage < 0.92 || p.Coverage > 0.98 || math.Abs(p.Bias) > p.RMSE/4 {
			t.Errorf("%+v", p)
		}
	}
}

func TestAPlanShowsTheTargetsOfASequenceFile(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("targets.csv", []byte("target\n1\n5\n2\n5"), 0o600); err != nil {
		t.Fatal(err)
	}
	plan, err := NewPlan("pointing", []string{`design.sequence_file="targets.csv"`, "design.blocks=1", "design.trials_per_block=4"}, observers.All()[0])
	if err != nil {
		t.Fatal(err)
	}
	var shown []int
	for _, block := range plan.simulate(6, rand.New(rand.NewPCG(1, 1))).Blocks[:2] {
		for _, trial := range block.Trials {
			shown = append(shown, trial.Target+1)
		}
	}
	if !slices.Equal(shown, []int{1, 5, 2, 5, 1, 5}) {
		t.Errorf("the targets are %v", shown)
	}
}
