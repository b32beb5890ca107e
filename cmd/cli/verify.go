package cli

import (
	"fmt"

	"handeye/sessions"
)

type verifyCommand struct {
	Session string `arg:"" help:"A session's folder, such as data/P01/pointing-01."`
}

func (c *verifyCommand) Run(own ownTasks) error {
	report, err := sessions.Verify(c.Session, own...)
	fmt.Print(report)
	return err
}
