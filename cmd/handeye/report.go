package main

import (
	"context"
	"os"

	"handeye/sessions/report"
)

type reportCommand struct {
	Session string `arg:"" help:"A session's folder, or a participant's or a study's."`
	Out     string `placeholder:"FILE.html" help:"The page to write. The default is report.html in that folder."`
}

func (c *reportCommand) Run(ctx context.Context) error {
	return report.Folder(ctx, c.Session, c.Out, os.Stdout, os.Stderr)
}
