package cli

import (
	"context"
	"os"

	"handeye/sessions/export"
)

type exportCommand struct {
	Data      string `arg:"" help:"A study's folder, or one participant's or session's."`
	Format    string `enum:"csv,parquet,bids,jsonl" default:"csv" help:"csv or parquet for tidy tables, bids, or jsonl for the whole journal."`
	Out       string `required:"" placeholder:"DIR" help:"A new or empty folder."`
	Simulated bool   `help:"Export the simulated sessions of a study that has real ones too."`
}

func (c *exportCommand) Run(ctx context.Context, own ownTasks) error {
	return export.Export(ctx, export.Request(*c), os.Stdout, os.Stderr, own...)
}
