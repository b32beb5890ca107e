package analysis

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"handeye/model/belief"
)

// Rate is an observed hit rate, with Wilson's 95% interval.
type Rate struct {
	Trials   int     `json:"trials"`
	Hits     int     `json:"hits"`
	Observed float64 `json:"hit_rate"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

func rateOf(count belief.Count) Rate {
	z, n, p := distuv.UnitNormal.Quantile(0.975), float64(count.Trials), count.Rate()
	centre, half := (n*p+z*z/2)/(n+z*z), z*math.Sqrt(n*p*(1-p)+z*z/4)/(n+z*z)
	return Rate{count.Trials, count.Hits, p, min(max(centre-half, 0), p), max(min(centre+half, 1), p)}
}

// tally gathers trials and their predictions.
type tally struct {
	belief.Count
	predicted float64
}

func (t *tally) add(hit bool, predicted float64) {
	t.Add(hit)
	t.predicted += predicted
}

func (t *tally) bin() Binned { return Binned{t.predicted / float64(t.Trials), rateOf(t.Count)} }

// Binned is the mean prediction for some trials, beside what happened.
type Binned struct {
	Predicted float64 `json:"predicted"`
	Rate
}

// blocksOf yields a condition's blocks, with their indices.
func (p *Person) blocksOf(condition int) iter.Seq2[int, []belief.Trial] {
	return func(yield func(int, []belief.Trial) bool) {
		for b, block := range p.Blocks {
			if block.Condition == condition && !yield(b, block.Trials) {
				return
			}
		}
	}
}

// Agreement is how often a target equals the one Lag trials before: its mean and SD over blocks (Figure 3).
type Agreement struct {
	Condition string  `json:"condition"`
	Lag       int     `json:"lag"`
	Blocks    int     `json:"blocks"`
	Mean      float64 `json:"agreement"`
	SD        float64 `json:"sd"`
}

const longestLag = 10

func (r *Result) agreement() []Agreement {
	rows := []Agreement{}
	for c, name := range r.person.ConditionNames {
		var byLag [longestLag][]float64
		for _, trials := range r.person.blocksOf(c) {
			for lag := 1; lag <= longestLag && lag < len(trials); lag++ {
				var same belief.Count
				for i, trial := range trials[lag:] {
					same.Add(trial.Target == trials[i].Target)
				}
				byLag[lag-1] = append(byLag[lag-1], same.Rate())
			}
		}
		for i, rates := range byLag {
			if len(rates) == 1 {
				rows = append(rows, Agreement{name, i + 1, 1, rates[0], 0})
			} else if len(rates) > 1 {
				rows = append(rows, Agreement{name, i + 1, len(rates), stat.Mean(rates, nil), stat.StdDev(rates, nil)})
			}
		}
	}
	return rows
}

// Trial is one trial under the fitted model (Figures 4 and 5).
type Trial struct {
	Condition    string  `json:"condition"`
	Session      string  `json:"session,omitempty"`
	Block        string  `json:"block"`
	Trial        int     `json:"trial_in_block"`
	Target       string  `json:"target"`
	Hit          bool    `json:"hit"`
	InLikelihood bool    `json:"in_likelihood"`
	Predicted    float64 `json:"p_hit_fitted"`
}

func (r *Result) trial(b, i int) Trial {
	p := r.person
	trial := p.Blocks[b].Trials[i]
	return Trial{p.ConditionNames[p.Blocks[b].Condition], p.BlockNames[b].Session, p.BlockNames[b].Block, i + 1,
		p.TargetNames[trial.Target], trial.Hit, trial.Counted, r.predictions[b][i]}
}

func (r *Result) everyTrial(yield func(Trial) bool) {
	for b, block := range r.person.Blocks {
		for i := range block.Trials {
			if !yield(r.trial(b, i)) {
				return
			}
		}
	}
}

// examples takes from each condition the named block, or else a typical one: a long one with the usual hit rate.
// It is never picked for how well the model did.
func (r *Result) examples(named string) (trials []Trial) {
	const mostShown = 200
	for c, usual := range r.HitRates {
		best, least := 0, math.Inf(1)
		for b, block := range r.person.blocksOf(c) {
			count := belief.Data{Conditions: 1, Blocks: []belief.Block{{Trials: block}}}.Counts()[0]
			oddness := math.Abs(count.Rate()-usual.Observed) + 1/math.Sqrt(float64(count.Trials))
			if r.person.BlockNames[b].Block == named {
				oddness = -1
			}
			if oddness < least {
				best, least = b, oddness
			}
		}
		shown := min(len(r.predictions[best]), mostShown)
		trials = append(make([]Trial, 0, len(trials)+shown), trials...)
		for i := range shown {
			trials = append(trials, r.trial(best, i))
		}
	}
	return trials
}

// Bin is a tenth of a condition's trials, ranked by their predictions (Figure 6).
type Bin struct {
	Condition string `json:"condition"`
	Binned
}

func (r *Result) calibration() (bins []Bin) {
	const tenths = 10
	for c, name := range r.person.ConditionNames {
		each := func(visit func(hit bool, p float64)) {
			for b, trials := range r.person.blocksOf(c) {
				for i, trial := range trials {
					if trial.Counted {
						visit(trial.Hit, r.predictions[b][i])
					}
				}
			}
		}
		// Ranking by thousandths takes no sort, and keeps together predictions that differ only by rounding.
		var levels [1001]tally
		each(func(hit bool, p float64) { levels[int(math.Round(1000*p))].add(hit, p) })
		var tallies [tenths]tally
		below := 0
		for _, level := range &levels {
			into := &tallies[min((below+level.Trials/2)*tenths/r.HitRates[c].Trials, tenths-1)]
			into.Hits, into.Trials, into.predicted = into.Hits+level.Hits, into.Trials+level.Trials, into.predicted+level.predicted
			below += level.Trials
		}
		for _, t := range tallies {
			if t.Trials > 0 {
				bins = append(bins, Bin{name, t.bin()})
			}
		}
	}
	return bins
}

// Correlation is Pearson's r between predicted and observed hit rates over all bins, with its two-sided p.
type Correlation struct {
	R    float64 `json:"r"`
	P    float64 `json:"p"`
	Bins int     `json:"bins"`
}

// correlate returns nil where r is undefined, as for a person who never missed.
func correlate(bins []Bin) *Correlation {
	var predicted, observed []float64
	for _, bin := range bins {
		predicted, observed = append(predicted, bin.Predicted), append(observed, bin.Observed)
	}
	if len(bins) < 3 || slices.Min(predicted) == slices.Max(predicted) || slices.Min(observed) == slices.Max(observed) {
		return nil
	}
	r, freedom := min(max(stat.Correlation(predicted, observed, nil), -1), 1), float64(len(bins)-2)
	t := math.Abs(r) * math.Sqrt(freedom/max(1-r*r, 1e-30))
	return &Correlation{r, 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.CDF(-t), len(bins)}
}

// Run is the trials that followed Length showings of one target in a row, and continued that run or broke it (Figure 7).
type Run struct {
	// Length is longestRun for all longer runs too.
	Length    int  `json:"run_length"`
	Continues bool `json:"continues"`
	Binned
}

const longestRun = 5

func (r *Result) runs() []Run {
	var continued, broken [longestRun]tally
	for b, block := range r.person.Blocks {
		length := 0
		for i, trial := range block.Trials {
			into, next := &broken, 1
			if i > 0 && trial.Target == block.Trials[i-1].Target {
				into, next = &continued, min(length+1, longestRun)
			}
			if i > 0 && trial.Counted {
				into[length-1].add(trial.Hit, r.predictions[b][i])
			}
			length = next
		}
	}
	runs := []Run{}
	for kind, tallies := range [][longestRun]tally{continued, broken} {
		for i, t := range tallies {
			if t.Trials > 0 {
				runs = append(runs, Run{i + 1, kind == 0, t.bin()})
			}
		}
	}
	return runs
}
