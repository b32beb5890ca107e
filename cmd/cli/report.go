package cli

import (
	"context"
	"os"

	"handeye/sessions/report"
)

type reportCommand struct {
	Session string `arg:"" help:"A session's folder, or a participant's or a study's."`
	Out     string `placeholder:"FILE.html" help:"The page to write. The default is report.html in that folder."`
	Model   string `placeholder:"DIR" help:"Add the LSTM's results and figures, from a folder that train wrote."`
}

func (c *reportCommand) Run(ctx context.Context, own ownTasks) error {
	collectSooner()
	return report.Write(ctx, report.Request{Folder: c.Session, Out: c.Out, Model: c.Model}, os.Stdout, os.Stderr, own...)
}
