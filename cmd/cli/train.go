package cli

import (
	"context"
	"fmt"
	"os"

	"golang.org/x/term"

	"handeye/model/lstm"
	"handeye/model/lstm/kernel"
	"handeye/sessions/training"
	"handeye/units"
)

type trainCommand struct {
	Data     []string             `arg:"" help:"A study's folder, sessions, or per-frame CSV or xlsx tables."`
	Out      string               `required:"" placeholder:"DIR" help:"Where the models, tables and figures go. An interrupted run goes on from what is there."`
	WindowMS []units.Milliseconds `name:"window-ms" default:"27,53,200,600" placeholder:"N" help:"How much of the flight before the blank a model sees. The default is the paper's four: 27,53,200,600."`
	Epochs   int                  `default:"2000" help:"The most epochs for any subnetwork."`
	Patience int                  `default:"100" help:"How many epochs a subnetwork goes on after its least validation loss."`
	Rate     float64              `default:"0.0001" help:"Adam's learning rate."`
	Split    string               `enum:"trial,participant" default:"trial" placeholder:"trial|participant" help:"What the 68/12/20 split deals out. The default is trials."`
	Seed     uint64               `default:"1" help:"Decides the split, the first weights and the order of the batches."`

	Simulated bool     `help:"Where there are real and simulated throws, train on the simulated ones."`
	Restart   bool     `help:"Discard the models in --out, and begin again."`
	Sheet     string   `placeholder:"NAME" help:"A workbook's sheet."`
	Format    []string `enum:"svg,pdf,png" default:"svg,pdf,png" placeholder:"svg|pdf|png" help:"The figures' formats, with commas between. The default is all three."`
	Threads   int      `placeholder:"N" help:"How many threads train. The default is one for each core. The weights do not depend on it."`
	Kernels   string   `placeholder:"avx512|avx2|neon|portable" help:"The processor's instructions to use. The default is the fastest that the processor has."`
}

func (c *trainCommand) Run(ctx context.Context) error {
	kernels, err := kernel.Choose(c.Kernels)
	if err != nil {
		return err
	}
	options := training.Options{
		Folder: c.Out, Windows: c.WindowMS, Epochs: c.Epochs, Schedule: lstm.Schedule{Seed: c.Seed, Rate: c.Rate, Patience: c.Patience},
		Engine: lstm.Engine{Kernels: kernels, Threads: c.Threads}, ByParticipant: c.Split == "participant", Restart: c.Restart, Formats: c.Format,
		Messages: os.Stderr, Terminal: term.IsTerminal(int(os.Stderr.Fd())),
	}
	if err := options.Check(); err != nil {
		return err
	}
	collectSooner()
	var study *training.Study
	if err := unlessStopped(ctx, "stopped while reading the throws: nothing was trained, and "+c.Out+" is as it was", func() (err error) {
		study, err = training.Load(ctx, c.Data, c.Sheet, c.Simulated)
		return err
	}); err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "%sKernels: %s.\n", study.Describe(), kernels.Name)
	summary, err := training.Train(ctx, study, options)
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "The models, tables and figures are in %s\n\n", c.Out)
	_, err = fmt.Print(summary)
	return err
}
