package cli

import (
	"context"
	"os"

	"handeye/sessions"
)

type verifyCommand struct {
	Session string `arg:"" help:"A session's folder, such as data/P01/pointing-01, or a study's."`
}

func (c *verifyCommand) Run(ctx context.Context, own ownTasks) error {
	return sessions.VerifyAll(ctx, c.Session, os.Stdout, os.Stderr, own...)
}
