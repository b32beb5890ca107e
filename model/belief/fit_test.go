package belief

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"handeye/units"
)

func simulated(person Parameters, blocks, length int, seed uint64) (Data, *rand.Rand) {
	random := rand.New(rand.NewPCG(seed, 0))
	data := Data{Layout: paperArc, Alpha: Alpha, Conditions: len(person.Lambda)}
	for b := range blocks {
		block, target := Block{Condition: b % data.Conditions}, 0
		for i := range length {
			if i == 0 || block.Condition == 1 || random.Float64() > 0.363 {
				target = random.IntN(5)
			}
			block.Trials = append(block.Trials, Trial{Target: target, Counted: true})
		}
		data.Blocks = append(data.Blocks, block)
	}
	data.Simulate(person, random)
	return data, random
}

// byDefinition is the log-likelihood through the public equations, sharing none of the fit's machinery.
func byDefinition(d Data, at Parameters, each func(trial *Trial, belief []float64)) (sum float64) {
	belief := make([]float64, d.Layout.Targets())
	for _, block := range d.Blocks {
		past := NewHistory(len(belief), d.Alpha, at.Lambda[block.Condition])
		for i, trial := range block.Trials {
			past.Belief(belief)
			if p := d.Layout.HitProbability(belief, trial.Target, at.Phi); trial.Counted && trial.Hit {
				sum += math.Log(p)
			} else if trial.Counted {
				sum += math.Log1p(-p)
			}
			if each != nil {
				each(&block.Trials[i], belief)
			}
			past.Observe(trial.Target)
		}
	}
	return sum
}

func edge(i float64, cells int) float64 { return UpperBound * math.Pow(i/float64(cells), 2) }

func overPrior(cells int, visit func(i, j int, at Parameters, area float64)) {
	for i := range cells {
		for j := range cells {
			at := Parameters{edge(float64(i)+0.5, cells), []float64{edge(float64(j)+0.5, cells)}}
			visit(i, j, at, (float64(i)+0.5)*(float64(j)+0.5))
		}
	}
}

// agree compares to within a share of the interval's width.
func agree(t *testing.T, what string, got, want Estimate, share float64) {
	t.Helper()
	tolerance := share * (want.High - want.Low)
	near(t, what, got.Mode, want.Mode, tolerance)
	near(t, what+" low", got.Low, want.Low, tolerance)
	near(t, what+" high", got.High, want.High, tolerance)
}

func TestIntervalsHold95PercentOfABruteForcePosterior(t *testing.T) {
	const cells = 120
	for _, person := range []Parameters{{0.878, []float64{0.286}}, {0.136, []float64{0.001}}, {3, []float64{5}}} {
		data, _ := simulated(person, 2, 100, 11)
		fit := data.Fit()
		var byPhi, byLambda [cells]float64
		overPrior(cells, func(i, j int, at Parameters, area float64) {
			mass := area * math.Exp(byDefinition(data, at, nil)-fit.LogLikelihood)
			byPhi[i], byLambda[j] = byPhi[i]+mass, byLambda[j]+mass
		})
		for estimate, masses := range map[Estimate][]float64{fit.Phi: byPhi[:], fit.Lambda[0]: byLambda[:]} {
			held := 0.0
			for i, mass := range masses {
				low, high := edge(float64(i), cells), edge(float64(i+1), cells)
				held += mass * max(min(high, estimate.High)-max(low, estimate.Low), 0) / (high - low)
			}
			near(t, fmt.Sprint("the mass in ", estimate), held/floats.Sum(masses), 0.95, 0.008)
		}
	}
}

// The block is long enough for its likelihood to underflow many times over.
func TestSurfaceOfALongBlockIsTheLikelihood(t *testing.T) {
	data, _ := simulated(Parameters{observer.Phi, observer.Lambda[:1]}, 1, 5000, 3)
	for _, data.Layout = range []Layout{paperArc, Arc(11, 20)} {
		g := newGrid(data.Layout, data.Alpha, data.longestBlock())
		s := data.surfaces(g)[0]
		for i := 1; i < g.phi.nodes; i += 3 {
			for j := 0; j < g.lambda.nodes; j += 7 {
				at := Parameters{g.phi.value(float64(i)), []float64{g.lambda.value(float64(j))}}
				near(t, fmt.Sprint(at), s.row(i)[j]+float64(s.misses)*math.Log(at.Phi), byDefinition(data, at, nil), 1e-7)
			}
		}
	}
}

func TestShortestIntervalOfAnExponential(t *testing.T) {
	// With no misses, and every trial a block's first, phi's posterior is nearly exponential.
	data := Data{Layout: Arc(2, 60), Alpha: Alpha, Conditions: 1}
	for range 1000 {
		data.Blocks = append(data.Blocks, Block{Trials: []Trial{{Hit: true, Counted: true}}})
	}
	fit := data.Fit()
	agree(t, "phi", fit.Phi, Estimate{0, 0, -math.Log(0.05) / 500}, 0.01)
	if !fit.Phi.AtBound() || !fit.Phi.Identified() || fit.Lambda[0].Identified() {
		t.Errorf("phi should be known to be on its bound, and lambda unknown: %+v", fit)
	}
}

func TestNoPointBeatsTheFit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		person := Parameters{rapid.Float64Range(0, 10).Draw(t, "phi"), []float64{rapid.Float64Range(0, 10).Draw(t, "lambda")}}
		data, _ := simulated(person, rapid.IntRange(1, 3).Draw(t, "blocks"), rapid.IntRange(1, 60).Draw(t, "length"), rapid.Uint64().Draw(t, "seed"))
		fit := data.Fit()
		if want := byDefinition(data, fit.Parameters(), nil); !(math.Abs(fit.LogLikelihood-want) < 1e-8) {
			t.Fatalf("log-likelihood %v, but %v by definition", fit.LogLikelihood, want)
		}
		overPrior(20, func(_, _ int, at Parameters, _ float64) {
			if height := byDefinition(data, at, nil); height > fit.LogLikelihood+1e-7 {
				t.Fatalf("%v gives %v, above the fit %+v", at, height, fit)
			}
		})
	})
}

func TestSlopesMatchDifferences(t *testing.T) {
	data, _ := simulated(observer, 2, 50, 1)
	for _, model := range []Model{Paper, Uniform, NoForgetting, AveragedPlan, LocationBias} {
		angles := []float64{0.7, 0.5, 0.9}
		if model == LocationBias {
			angles = append(angles, 0.1, -0.2, 0.3, 0, 0.5)
		}
		l, scores := data.newLikelihood(model), make([]score, len(angles))
		for i := range angles {
			const step = 1e-6
			before := l.atAngles(angles, scores).height
			angles[i] += step
			near(t, fmt.Sprint(model, " slope ", i), (l.atAngles(angles, scores).height-before)/step, scores[i].slope, 1e-3)
		}
	}
}

func TestBayesFactors(t *testing.T) {
	for _, c := range []struct {
		a, b Count
		want float64
	}{
		{Count{687, 1000}, Count{601, 1000}, 171.5}, {Count{642, 1000}, Count{598, 1000}, 1 / 2.36},
		{Count{450, 500}, Count{434, 500}, 1 / 5.69}, {Count{903, 1000}, Count{919, 1000}, 1 / 14.27},
	} {
		near(t, "Bayes factor", math.Exp(LogBayesFactor(c.a, c.b)), c.want, 0.002*c.want)
	}
}

func TestHeldOutBlocksPickTheModelThatMadeThem(t *testing.T) {
	person := Parameters{1.5, []float64{0.5}}
	for truth, chance := range map[Model]func(target int, belief []float64) float64{
		Paper:        func(k int, b []float64) float64 { return paperArc.HitProbability(b, k, person.Phi) },
		Uniform:      func(k int, _ []float64) float64 { return paperArc.HitProbability([]float64{.2, .2, .2, .2, .2}, k, 1) },
		NoForgetting: func(k int, b []float64) float64 { return paperArc.HitProbability(b, k, person.Phi) },
		AveragedPlan: func(k int, b []float64) float64 {
			return math.Exp(-2 * paperArc.mean(b).Sub(paperArc.Place(k)).Length())
		},
		LocationBias: func(k int, b []float64) float64 { return paperArc.HitProbability(b, k, math.Exp(0.4*float64(k-2))) },
	} {
		data, random := simulated(person, 200, 30, 5)
		at := person
		if truth == NoForgetting {
			at.Lambda = []float64{0}
		}
		byDefinition(data, at, func(trial *Trial, belief []float64) { trial.Hit = random.Float64() < chance(trial.Target, belief) })
		rivals := data.Compare(data.Fit())
		var winner Rival
		for _, rival := range rivals {
			if rival.Model == truth {
				winner = rival
			}
		}
		for _, rival := range rivals {
			// A model that contains the true one may tie with it.
			contains := truth == Paper && rival.Model == LocationBias || truth == NoForgetting && (rival.Model == Paper || rival.Model == LocationBias)
			if margin := winner.HeldOut - rival.HeldOut; rival.Model != truth && margin < 3 && (!contains || margin < -3) {
				t.Errorf("on data from %s, it leads %s by only %.1f", truth, rival.Model, margin)
			}
			if rival.HeldOut >= rival.LogLikelihood {
				t.Errorf("%s does no worse on blocks that it has not seen", rival.Model)
			}
		}
		if truth == LocationBias {
			for k, location := range data.Locations() {
				near(t, "bias", location.Bias.Mode, 0.4*float64(k-2), location.Bias.High-location.Bias.Low)
				near(t, "the width of its interval", location.Bias.High-location.Bias.Low, 0.25, 0.1)
			}
		}
	}
}

func TestSingleBlocksAreNotHeldOut(t *testing.T) {
	data, _ := simulated(observer, 2, 50, 1)
	if rivals := data.Compare(data.Fit()); rivals != nil {
		t.Errorf("compared %v", rivals)
	}
}

func TestLandingRecoversPullAndOffsets(t *testing.T) {
	for _, pull := range []float64{0, 0.3} {
		data, random := simulated(observer, 20, 100, 2)
		if _, ok := data.Landing(); ok {
			t.Error("fitted landings with no touches")
		}
		byDefinition(data, Parameters{1, []float64{0.4, 0.4}}, func(trial *Trial, belief []float64) {
			place := paperArc.Place(trial.Target)
			x := paperArc.mean(belief).Sub(place)
			// Every touch also falls short, which must not pass for a pull.
			trial.Landed, trial.Error = true, units.Point{
				X: pull*x.X - 0.1*place.X + 0.08*random.NormFloat64(), Y: pull*x.Y - 0.1*place.Y + 0.08*random.NormFloat64()}
		})
		landing, _ := data.Landing()
		near(t, "pull", landing.Pull.Mode, pull, 0.025)
		near(t, "scatter", landing.Scatter, 0.08, 0.003)
		near(t, "offset", landing.Offsets[2].Y, -0.1, 0.015)
		near(t, "held-out error", landing.HeldOutError, 0.08*math.Sqrt2, 0.004)
		if pull > 0 {
			near(t, "lambda", landing.Lambda.Mode, 0.4, 0.05)
		}
		if seen := pull > 0; landing.Lambda.Identified() != seen || landing.Pull.Low > 0 != seen || landing.BaselineError > 1.1*landing.HeldOutError != seen {
			t.Errorf("with a pull of %v: %+v", pull, landing)
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, size := range [][2]int{{20, 100}, {2000, 100}, {1, 200_000}} {
		data, _ := simulated(observer, size[0], size[1], 1)
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				data.Fit()
			}
		})
	}
}
