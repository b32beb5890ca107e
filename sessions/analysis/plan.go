package analysis

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"handeye/model/belief"
	"handeye/model/observers"
	"handeye/model/sequence"
	"handeye/protocol/pointing"
	"handeye/sessions"
)

// Plan is a study to be tried on simulated people.
type Plan struct {
	Protocol *pointing.Settings
	// Phi and Lambda, by condition, are every person's true values.
	Phi    float64
	Lambda map[string]float64
	// Trials lists the numbers of trials a condition to try.
	Trials       []int
	Participants int
	Seed         uint64
}

// NewPlan reads a protocol, with any changes to it. The caller sets the numbers of trials and people.
func NewPlan(protocol string, changes []string, person observers.Observer) (Plan, error) {
	design, err := sessions.LoadDesign(protocol, "", changes)
	if err != nil {
		return Plan{}, err
	}
	settings, isPointing := design.Protocol.(*pointing.Settings)
	if !isPointing {
		return Plan{}, fmt.Errorf("%s is not a pointing protocol, and only those have the belief model", protocol)
	}
	return Plan{Protocol: settings, Phi: person.Phi,
		Lambda: map[string]float64{pointing.Sequential: person.LambdaSequential, pointing.Independent: person.LambdaIndependent}}, nil
}

// Forecast is how well one number of trials does.
type Forecast struct {
	Simulated    bool       `json:"simulated"`
	Trials       int        `json:"trials_per_condition"`
	Participants int        `json:"participants"`
	Parameters   []Recovery `json:"parameters"`
	// Evidence is absent if there is one condition.
	Evidence *Evidence `json:"bayes_factor,omitempty"`
}

// Recovery is how well one parameter is recovered. Coverage, AtBound and Unidentified are shares of the people.
type Recovery struct {
	Parameter    string  `json:"parameter"`
	Condition    string  `json:"condition,omitempty"`
	True         float64 `json:"true"`
	Median       float64 `json:"median"`
	Low          float64 `json:"percentile_5"`
	High         float64 `json:"percentile_95"`
	Bias         float64 `json:"bias"`
	RMSE         float64 `json:"rmse"`
	Width        float64 `json:"median_interval_width"`
	Coverage     float64 `json:"coverage"`
	AtBound      float64 `json:"at_bound"`
	Unidentified float64 `json:"unidentified"`
}

// Evidence is the shares of people whose Bayes factor is beyond 3 to 1, for a difference in hit rate and for none.
type Evidence struct {
	Difference   float64 `json:"share_above_3"`
	NoDifference float64 `json:"share_below_one_third"`
}

const (
	mostPlannedSizes  = 100
	mostPlannedPeople = 100_000
	mostPlannedTrials = 100_000
	mostPlannedInAll  = 500_000_000
)

func (p Plan) check() error {
	total := 0
	if len(p.Trials) == 0 || len(p.Trials) > mostPlannedSizes {
		return fmt.Errorf("--trials takes 1 to %d numbers, such as 500,1000", mostPlannedSizes)
	}
	for _, trials := range p.Trials {
		if trials < 1 || trials > mostPlannedTrials {
			return fmt.Errorf("--trials %d is not possible: give 1 to %d trials a condition", trials, mostPlannedTrials)
		}
		total += trials * len(p.Protocol.Design.Conditions)
	}
	if p.Participants < 1 || p.Participants > mostPlannedPeople {
		return fmt.Errorf("--participants %d is not possible: give 1 to %d", p.Participants, mostPlannedPeople)
	}
	if total*p.Participants > mostPlannedInAll {
		return errors.New("that is over 500 million trials in all: give fewer --participants or --trials")
	}
	for _, value := range append(p.truth().Lambda, p.Phi) {
		if !(value >= 0 && value <= belief.UpperBound) {
			return fmt.Errorf("phi and lambda run from 0 to %d, so %v is not possible", belief.UpperBound, value)
		}
	}
	return nil
}

func (p Plan) truth() belief.Parameters {
	truth := belief.Parameters{Phi: p.Phi}
	for _, condition := range p.Protocol.Design.Conditions {
		truth.Lambda = append(truth.Lambda, p.Lambda[condition])
	}
	return truth
}

// Run simulates and fits every person at each number of trials.
func (p Plan) Run(ctx context.Context) (forecasts []Forecast, err error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	for _, trials := range p.Trials {
		fits, counts := make([]belief.Fit, p.Participants), make([][]belief.Count, p.Participants)
		if err := inParallel(ctx, p.Participants, func(i int) {
			data := p.simulate(trials, rand.New(rand.NewPCG(p.Seed, uint64(trials)<<32|uint64(i))))
			fits[i], counts[i] = data.Fit(), data.Counts()
		}); err != nil {
			return nil, err
		}
		forecast := Forecast{Simulated: true, Trials: trials, Participants: p.Participants, Evidence: evidenceIn(counts),
			Parameters: []Recovery{recovery("phi", "", p.Phi, fits, func(f belief.Fit) belief.Estimate { return f.Phi })}}
		for c, name := range p.Protocol.Design.Conditions {
			forecast.Parameters = append(forecast.Parameters, recovery("lambda", name, p.Lambda[name], fits, func(f belief.Fit) belief.Estimate { return f.Lambda[c] }))
		}
		forecasts = append(forecasts, forecast)
	}
	return forecasts, nil
}

func (p Plan) simulate(trials int, random *rand.Rand) belief.Data {
	layout, design := p.Protocol.Layout, p.Protocol.Design
	data := belief.Data{Layout: belief.Arc(layout.Targets, layout.Spacing), Alpha: p.Protocol.Model.Alpha, Conditions: len(design.Conditions)}
	targets := p.Protocol.GivenTargets()
	if targets == nil {
		targets = sequence.Markov(random, trials, design.Repeat, design.Weights)
	}
	sequential := make([]belief.Trial, trials)
	for i := range sequential {
		sequential[i] = belief.Trial{Target: targets[i%len(targets)], Counted: true}
	}
	byName := map[string][]belief.Trial{pointing.Sequential: sequential, pointing.Independent: sequence.Shuffled(random, sequential)}
	for c, name := range design.Conditions {
		for block := range slices.Chunk(byName[name], design.TrialsPerBlock) {
			data.Blocks = append(data.Blocks, belief.Block{Condition: c, Trials: block})
		}
	}
	data.Simulate(p.truth(), random)
	return data
}

func recovery(parameter, condition string, truth float64, fits []belief.Fit, of func(belief.Fit) belief.Estimate) Recovery {
	var modes, widths []float64
	var covered, bounded, unidentified belief.Count
	squares := 0.0
	for _, fit := range fits {
		e := of(fit)
		modes, widths, squares = append(modes, e.Mode), append(widths, e.High-e.Low), squares+(e.Mode-truth)*(e.Mode-truth)
		covered.Add(e.Low <= truth && truth <= e.High)
		bounded.Add(e.AtBound())
		unidentified.Add(!e.Identified())
	}
	slices.Sort(modes)
	slices.Sort(widths)
	quantile := func(p float64, sorted []float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	return Recovery{parameter, condition, truth, quantile(0.5, modes), quantile(0.05, modes), quantile(0.95, modes), stat.Mean(modes, nil) - truth,
		math.Sqrt(squares / float64(len(fits))), quantile(0.5, widths), covered.Rate(), bounded.Rate(), unidentified.Rate()}
}

func evidenceIn(counts [][]belief.Count) *Evidence {
	if len(counts[0]) < 2 {
		return nil
	}
	var difference, none belief.Count
	for _, pair := range counts {
		logFactor := belief.LogBayesFactor(pair[0], pair[1])
		difference.Add(logFactor > math.Log(3))
		none.Add(logFactor < -math.Log(3))
	}
	return &Evidence{difference.Rate(), none.Rate()}
}

// PlanTables words forecasts for people.
func PlanTables(forecasts []Forecast) []Table {
	recovered := Table{Title: fmt.Sprintf("Recovery of the parameters in %d simulated participants", forecasts[0].Participants),
		Header: []string{"trials a condition", "parameter", "true", "median [5%, 95%]", "RMSE", "interval width", "coverage", "unidentified"}}
	evidence := Table{Title: "Simulated participants with a Bayes factor beyond 3 to 1",
		Header: []string{"trials a condition", "for a difference in hit rate", "for no difference"}}
	for _, f := range forecasts {
		trials := strconv.Itoa(f.Trials)
		if f.Evidence != nil {
			evidence.add(trials, percent(f.Evidence.Difference), percent(f.Evidence.NoDifference))
		}
		for _, r := range f.Parameters {
			recovered.add(trials, r.Parameter+" "+r.Condition, fmt.Sprintf("%.3f", r.True), interval(r.Median, r.Low, r.High),
				fmt.Sprintf("%.3f", r.RMSE), fmt.Sprintf("%.3f", r.Width), percent(r.Coverage), percent(r.Unidentified))
			trials = ""
		}
	}
	if evidence.Rows == nil {
		return []Table{recovered}
	}
	return []Table{recovered, evidence}
}
