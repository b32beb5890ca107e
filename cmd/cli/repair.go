package cli

import "context"

type repairCommand struct {
	Session string `arg:"" help:"A session's folder, such as data/P01/pointing-01."`
}

func (c *repairCommand) Run(ctx context.Context, own ownTasks) error {
	return newLab(own).Repair(ctx, c.Session)
}
