package cli

import (
	"context"

	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/rig"
	"handeye/sessions/station"
)

type demoCommand struct {
	Task     string `arg:"" optional:"" default:"pointing" enum:"pointing,catching" help:"pointing (the default) or catching."`
	Data     string `default:"demo-data" placeholder:"DATA" help:"Where the results go. The default is ${default}."`
	Trials   int    `default:"10" placeholder:"N" help:"How many trials. The default is ${default}."`
	Simulate bool   `help:"Watch a simulated person play."`
}

func (c *demoCommand) Run(ctx context.Context, own ownTasks) error {
	request, err := sessionFlags{Protocol: c.Task, Participant: "demo", Data: c.Data, Trials: &c.Trials, NewSession: true}.request(own)
	if err != nil {
		return err
	}
	if c.Simulate {
		request.Simulation = &journal.Simulation{}
	}
	// A demo runs on any screen. The overrides are stamped on its data like any others.
	request.Bench = sessions.Bench{Overrides: []string{station.OverrideSync, station.OverrideGeometry}, Cursor: true}
	if request.Bench.Rig, err = rig.Load("", ""); err != nil {
		return err
	}
	return newLab(own).Run(ctx, request)
}
