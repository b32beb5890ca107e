package cli

import (
	"cmp"
	"context"
	"os"

	"handeye/model/observers"
	"handeye/sessions/analysis"
)

type planCommand struct {
	Protocol          string   `arg:"" optional:"" default:"pointing" help:"pointing or a protocol file, for its targets, conditions and block length."`
	Trials            []int    `default:"250,500,1000,2000" placeholder:"N" help:"The numbers of trials a condition to try, with commas between. The default is 250,500,1000,2000."`
	Participants      int      `default:"200" help:"How many people to simulate for each."`
	Observer          string   `placeholder:"NAME" help:"Whose parameters they have: MO (the default), AM, MP or BS."`
	Phi               *float64 `placeholder:"X" help:"Their phi, in place of the observer's."`
	LambdaSequential  *float64 `placeholder:"X" help:"Their lambda in the sequential condition, in place of the observer's."`
	LambdaIndependent *float64 `placeholder:"X" help:"Their lambda in the independent condition, in place of the observer's."`
	Set               []string `sep:"none" placeholder:"KEY=VALUE" help:"Change one setting of the protocol, such as design.trials_per_block=50."`
	Seed              uint64   `default:"1" help:"The source of all chance."`
	JSON              bool     `help:"Print JSON in place of tables."`
}

func (c *planCommand) Run(ctx context.Context) error {
	person, err := observers.Named(c.Observer)
	if err != nil {
		return err
	}
	person.Phi = *cmp.Or(c.Phi, &person.Phi)
	person.LambdaSequential = *cmp.Or(c.LambdaSequential, &person.LambdaSequential)
	person.LambdaIndependent = *cmp.Or(c.LambdaIndependent, &person.LambdaIndependent)
	plan, err := analysis.NewPlan(c.Protocol, c.Set, person)
	if err != nil {
		return err
	}
	plan.Trials, plan.Participants, plan.Seed = c.Trials, c.Participants, c.Seed
	var forecasts []analysis.Forecast
	if err := unlessStopped(ctx, "stopped before the plan was done: fewer --participants or --trials take less time", func() (err error) {
		forecasts, err = plan.Run(ctx)
		return err
	}); err != nil {
		return err
	}
	if c.JSON {
		return analysis.WriteJSON(os.Stdout, forecasts)
	}
	return analysis.WriteText(os.Stdout, analysis.PlanTables(forecasts))
}
