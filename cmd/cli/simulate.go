package cli

import (
	"context"
	"errors"

	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/rig"
	"handeye/units"
)

type simulateCommand struct {
	sessionFlags
	Rig string      `placeholder:"FILE" help:"Take the screen's size and distance from this rig file."`
	Hz  units.Hertz `placeholder:"RATE" help:"The virtual display's refresh rate. The default is 100 for pointing and 75 for catching."`
}

func (c *simulateCommand) Run(ctx context.Context, own ownTasks) error {
	if c.Hz != 0 && !(c.Hz >= 20 && c.Hz <= 1000) {
		return errors.New("--hz must be from 20 to 1000")
	}
	request, err := c.request(own)
	if err != nil {
		return err
	}
	r, err := rig.Load(c.Rig, "")
	if err != nil {
		return err
	}
	request.Simulation = &journal.Simulation{Observer: c.Observer, Virtual: sessions.VirtualSetup(request.Design.Protocol.Describe(), r, c.Hz)}
	return newLab(own).Run(ctx, request)
}
