package main

import (
	"fmt"

	"handeye/sessions"
)

type verifyCommand struct {
	Session string `arg:"" help:"A session's folder, such as data/P01/pointing-01."`
}

func (c *verifyCommand) Run() error {
	report, err := sessions.Verify(c.Session)
	fmt.Print(report)
	return err
}
