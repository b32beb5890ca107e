package cli

import (
	"context"

	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/rig"
	"handeye/units"
)

type simulateCommand struct {
	sessionFlags
	Rig string      `placeholder:"FILE" help:"Take the screen's size and distance from this rig file."`
	Hz  refreshRate `placeholder:"RATE" help:"The virtual display's refresh rate. The default is 100 for pointing and 75 for catching."`
}

func (c *simulateCommand) Run(ctx context.Context, own ownTasks) error {
	request, err := c.request(own)
	if err != nil {
		return err
	}
	r, err := rig.Load(c.Rig, "")
	if err != nil {
		return err
	}
	request.Simulation = &journal.Simulation{Observer: c.Observer, Virtual: sessions.VirtualSetup(request.Design.Protocol.Describe(), r, units.Hertz(c.Hz))}
	return newLab(own).Run(ctx, request)
}
