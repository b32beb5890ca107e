package belief

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"handeye/internal/shareddata"
)

var (
	paperArc = Arc(5, 30)
	observer = Parameters{Phi: 0.878, Lambda: []float64{0.286, 0.333}}
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.10g, want %.10g within %g", what, got, want, tolerance)
	}
}

func TestKnownAnswers(t *testing.T) {
	file, err := os.Open(shareddata.Path(t, "data/belief-check/trials.csv"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	fixed, learning := NewFixed(paperArc, Alpha, observer), NewOnline(paperArc, Alpha, 2)
	for _, row := range rows[1:] {
		if row[2] == "1" {
			condition := map[string]int{"sequential": 0, "independent": 1}[row[0]]
			fixed.StartBlock(condition)
			learning.StartBlock(condition)
		}
		target, _ := strconv.Atoi(row[3])
		want, _ := strconv.ParseFloat(row[5], 64)
		near(t, "p_hit", fixed.Predict(target-1), want, 1e-9)
		fixed.Update(target-1, row[4] == "1", true)
		learning.Update(target-1, row[4] == "1", true)
	}
	for condition, want := range []float64{0.3059, 0.4397} {
		learning.StartBlock(condition)
		phi, lambda := learning.Estimate()
		near(t, "phi", phi.Mode, 0.8560, 2e-4)
		near(t, "lambda", lambda.Mode, want, 5e-4)
	}
}

// play runs trials of a simulated person through a model, making every call that a session makes.
func play(model *Online, person Parameters, trials int, random *rand.Rand, each func(p float64, phi, lambda Estimate)) {
	truth := NewFixed(paperArc, Alpha, person)
	var belief [5]float64
	target := 0
	for trial := range trials {
		if trial%100 == 0 {
			truth.StartBlock(trial / 100 % 2)
			model.StartBlock(trial / 100 % 2)
		}
		if random.Float64() > 0.363 {
			target = random.IntN(5)
		}
		model.Belief(belief[:])
		p, hit := model.Predict(target), random.Float64() < truth.Predict(target)
		truth.Update(target, hit, true)
		model.Update(target, hit, true)
		phi, lambda := model.Estimate()
		each(p, phi, lambda)
	}
}

func TestLastBitsDoNotGrow(t *testing.T) {
	for seed, phi := range []float64{0, 0.136, 0.878, 10} {
		var runs [2][]float64
		for i, alpha := range []float64{Alpha, Alpha * (1 + 1e-15)} {
			model := NewOnline(Arc(5, 30), alpha, 2)
			for _, terms := range model.posterior.hit {
				for k := range terms {
					terms[k] *= 1 + float64(i*(k%3-1))*3e-16
				}
			}
			play(model, Parameters{phi, observer.Lambda}, 400, rand.New(rand.NewPCG(1, uint64(seed))), func(p float64, phi, lambda Estimate) {
				runs[i] = append(runs[i], p, phi.Mode, phi.Low, phi.High, lambda.Mode, lambda.Low, lambda.High)
			})
		}
		for i := range runs[0] {
			near(t, "value "+strconv.Itoa(i), runs[1][i], runs[0][i], 1e-7)
		}
	}
}

func TestOnlineEndsAtTheFit(t *testing.T) {
	for _, blocks := range []int{2, 20, 240} {
		data, _ := simulated(observer, blocks, 100, 7)
		model := NewOnline(paperArc, Alpha, 2)
		for _, block := range data.Blocks {
			model.StartBlock(block.Condition)
			for i := range block.Trials {
				block.Trials[i].Counted = i%10 != 3
				model.Update(block.Trials[i].Target, block.Trials[i].Hit, block.Trials[i].Counted)
			}
		}
		fit := data.Fit()
		phi, lambda := model.Estimate()
		agree(t, "phi", phi, fit.Phi, 0.01)
		agree(t, "lambda", lambda, fit.Lambda[1], 0.01)
	}
}

func TestOnlineAveragesOverThePosterior(t *testing.T) {
	for _, trials := range []int{1, 5, 60} {
		data, _ := simulated(observer, 1, trials, 3)
		data.Conditions = 1
		model := NewOnline(paperArc, Alpha, 1)
		for _, trial := range data.Blocks[0].Trials {
			model.Update(trial.Target, trial.Hit, true)
		}
		data.Blocks[0].Trials = append(data.Blocks[0].Trials, Trial{Target: 4})
		var total, hit, expected float64
		belief := make([]float64, 5)
		overPrior(200, func(_, _ int, at Parameters, area float64) {
			mass := area * math.Exp(byDefinition(data, at, nil))
			past := NewHistory(5, Alpha, at.Lambda[0])
			for _, trial := range data.Blocks[0].Trials[:trials] {
				past.Observe(trial.Target)
			}
			past.Belief(belief)
			total, hit, expected = total+mass, hit+mass*paperArc.HitProbability(belief, 4, at.Phi), expected+mass*belief[2]
		})
		model.Belief(belief)
		near(t, "p_hit", model.Predict(4), hit/total, 5e-4)
		near(t, "belief", belief[2], expected/total, 5e-4)
		near(t, "the beliefs' sum", floats.Sum(belief), 1, 1e-12)
	}
}

func TestEstimatesLieInTheirIntervals(t *testing.T) {
	model, whole := NewOnline(paperArc, Alpha, 2), Estimate{High: UpperBound}
	if phi, lambda := model.Estimate(); phi != whole || lambda != whole {
		t.Errorf("with no trial, phi is %v and lambda %v", phi, lambda)
	}
	play(model, Parameters{0.05, observer.Lambda}, 300, rand.New(rand.NewPCG(1, 1)), func(_ float64, phi, lambda Estimate) {
		for _, e := range []Estimate{phi, lambda} {
			if !(0 <= e.Low && e.Low <= e.Mode && e.Mode <= e.High && e.High <= UpperBound) {
				t.Fatalf("%+v", e)
			}
		}
	})
}

func TestOnlineDoesNotAllocate(t *testing.T) {
	model, belief := NewOnline(paperArc, Alpha, 2), make([]float64, 5)
	if allocations := testing.AllocsPerRun(20, func() {
		model.StartBlock(1)
		model.Belief(belief)
		model.Update(2, model.Predict(2) > 0.5, true)
		model.Estimate()
	}); allocations != 0 {
		t.Errorf("%v allocations a trial", allocations)
	}
}

func BenchmarkOnlineTrial(b *testing.B) {
	play(NewOnline(paperArc, Alpha, 2), observer, b.N, rand.New(rand.NewPCG(1, 2)), func(float64, Estimate, Estimate) {})
}
