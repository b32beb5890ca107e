package cli

type repairCommand struct {
	Session string `arg:"" help:"A session's folder, such as data/P01/pointing-01."`
}

func (c *repairCommand) Run(own ownTasks) error { return newLab(own).Repair(c.Session) }
