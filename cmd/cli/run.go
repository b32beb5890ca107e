package cli

import (
	"context"
	"errors"

	"handeye/sessions"
	"handeye/sessions/journal"
)

type runCommand struct {
	sessionFlags
	rigFlags
	overrideFlags
	consoleFlags
	Simulate bool `help:"Let a simulated person play, in real time in the window."`
}

func (c *runCommand) Run(ctx context.Context, own ownTasks) error {
	request, err := c.request(own)
	if err != nil {
		return err
	}
	if c.Simulate {
		request.Simulation = &journal.Simulation{Observer: c.Observer}
	} else if c.Observer != "" {
		return errors.New("--observer names a simulated person: add --simulate, or leave it out")
	}
	request.Bench = sessions.Bench{Overrides: c.Override}
	if request.Bench.Rig, err = c.load(); err != nil {
		return err
	}
	return c.lab(own).Run(ctx, request)
}
