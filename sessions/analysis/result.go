package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"handeye/model/belief"
)

// Result is all that is known of one person. Each slice of structs is also one tidy table.
type Result struct {
	Participant   string             `json:"participant"`
	Simulated     bool               `json:"simulated"`
	Phi           float64            `json:"phi"`
	Lambda        map[string]float64 `json:"lambda"`
	LogLikelihood float64            `json:"log_likelihood"`
	Alpha         float64            `json:"alpha"`
	// Trials is how many are in the likelihood.
	Trials    int            `json:"trials"`
	LeftOut   map[string]int `json:"left_out"`
	Overrides []string       `json:"overrides,omitempty"`
	// Damaged means that a journal has lost records, and so perhaps trials.
	Damaged bool `json:"damaged,omitempty"`

	Targets      []Target      `json:"targets"`
	Estimates    []Estimate    `json:"estimates"`
	HitRates     []HitRate     `json:"hit_rates"`
	BayesFactors []BayesFactor `json:"bayes_factors"`
	Agreement    []Agreement   `json:"agreement"`
	Examples     []Trial       `json:"example_blocks"`
	Calibration  []Bin         `json:"calibration"`
	Correlation  *Correlation  `json:"correlation"`
	Runs         []Run         `json:"runs"`

	// These are filled only on request.
	Rivals    []Rival    `json:"rivals,omitempty"`
	Locations []Location `json:"locations,omitempty"`
	Landing   *Landing   `json:"landing,omitempty"`

	person *Person
	// predictions is the fitted hit probability, by block and trial.
	predictions [][]float64
}

// Target is a target's place in the layout, in arc radii.
type Target struct {
	Target string  `json:"target"`
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
}

// Estimate is one parameter with its 95% highest-density interval. Phi comes first, and then the lambdas.
type Estimate struct {
	Parameter  string  `json:"parameter"`
	Condition  string  `json:"condition,omitempty"`
	Estimate   float64 `json:"estimate"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
	AtBound    bool    `json:"at_bound"`
	Identified bool    `json:"identified"`
}

func newEstimate(parameter, condition string, e belief.Estimate) Estimate {
	return Estimate{parameter, condition, e.Mode, e.Low, e.High, e.AtBound(), e.Identified()}
}

// HitRate is one cell of Table 1.
type HitRate struct {
	Condition string `json:"condition"`
	Rate
}

// BayesFactor weighs a difference between two conditions' hit rates against none.
type BayesFactor struct {
	Condition string `json:"condition"`
	Against   string `json:"against"`
	// Factor stops at 1e300. Log10 is always exact.
	Factor float64 `json:"bayes_factor"`
	Log10  float64 `json:"log10_bayes_factor"`
}

// Options says how far to go.
type Options struct {
	// Compare adds the rival models and the extensions.
	Compare bool
	// Block names the block to show trial by trial, in each condition that has one of that name.
	Block string
}

// Analyse fits each person.
func Analyse(ctx context.Context, people []*Person, options Options) ([]*Result, error) {
	if options.Block != "" && !slices.ContainsFunc(people, func(p *Person) bool {
		return slices.ContainsFunc(p.BlockNames, func(name BlockName) bool { return name.Block == options.Block })
	}) {
		return nil, fmt.Errorf("--block %s: nobody has such a block with a trial that counts; the first is %s", options.Block, people[0].BlockNames[0].Block)
	}
	results := make([]*Result, len(people))
	return results, inParallel(ctx, len(people), func(i int) { results[i] = analyse(people[i], options) })
}

func inParallel(ctx context.Context, jobs int, do func(job int)) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for job := 0; job < jobs && ctx.Err() == nil; job++ {
		workers.Go(func() error { do(job); return nil })
	}
	return cmp.Or(workers.Wait(), context.Cause(ctx))
}

func analyse(p *Person, options Options) *Result {
	fit := p.Fit()
	r := &Result{Participant: p.Name, Simulated: p.Simulated, Phi: fit.Phi.Mode, Lambda: map[string]float64{},
		LogLikelihood: fit.LogLikelihood, Alpha: p.Alpha, LeftOut: p.LeftOut, Overrides: p.Overrides, Damaged: p.Damaged,
		Estimates: []Estimate{newEstimate("phi", "", fit.Phi)}, BayesFactors: []BayesFactor{},
		person: p, predictions: p.Predict(fit.Parameters())}
	for k, name := range p.TargetNames {
		r.Targets = append(r.Targets, Target{name, p.Layout.Place(k).X, p.Layout.Place(k).Y})
	}
	counts := p.Counts()
	for c, name := range p.ConditionNames {
		r.Trials += counts[c].Trials
		r.Lambda[name] = fit.Lambda[c].Mode
		r.Estimates = append(r.Estimates, newEstimate("lambda", name, fit.Lambda[c]))
		r.HitRates = append(r.HitRates, HitRate{name, rateOf(counts[c])})
		for earlier := range c {
			log10 := belief.LogBayesFactor(counts[earlier], counts[c]) / math.Ln10
			r.BayesFactors = append(r.BayesFactors, BayesFactor{p.ConditionNames[earlier], name, math.Pow(10, min(log10, 300)), log10})
		}
	}
	r.Agreement, r.Examples, r.Calibration, r.Runs = r.agreement(), r.examples(options.Block), r.calibration(), r.runs()
	r.Correlation = correlate(r.Calibration)
	if options.Compare {
		r.compare(fit)
	}
	return r
}

// Title is the participant's name, marked if simulated.
func (r *Result) Title() string { return r.person.Title() }
