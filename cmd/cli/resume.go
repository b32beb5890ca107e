package cli

import "context"

type resumeCommand struct {
	Session string `arg:"" help:"A session's folder, such as data/P01/pointing-01."`
	Rig     string `placeholder:"FILE" help:"The rig file. The default is that of the last sitting."`
	Touch   string `placeholder:"DEVICE" help:"The touch device, in place of the rig's."`
	overrideFlags
	consoleFlags
}

func (c *resumeCommand) Run(ctx context.Context, own ownTasks) error {
	return c.lab(own).Resume(ctx, c.Session, c.Rig, c.Touch, c.Override)
}
