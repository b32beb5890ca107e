package cli

import (
	"context"
	"fmt"
	"os"

	"handeye/internal/results"
	"handeye/sessions/analysis"
	"handeye/units"
)

type fitCommand struct {
	Path    string   `arg:"" name:"file-or-data" help:"A study's folder, one session, or a CSV or xlsx file with the columns block, target and hit."`
	JSON    bool     `help:"Print JSON in place of tables."`
	Compare bool     `help:"Add the rival models, a bias for each location, and where the finger lands."`
	Out     string   `placeholder:"DIR" help:"Write the figures, tidy CSV tables and JSON into this folder. Implies --compare."`
	Format  []string `enum:"svg,pdf,png" default:"svg,pdf,png" placeholder:"svg|pdf|png" help:"The figures' formats, with commas between. The default is all three."`
	Block   string   `placeholder:"N" help:"The block to show trial by trial. The default is a typical one of each condition."`
	Alpha   *float64 `placeholder:"A" help:"The prior weight on each target. The default is the protocol's, or 0.01."`

	Column      map[string]string `group:"For a table of your own" mapsep:"none" placeholder:"ROLE=NAME" help:"Name a column, such as hit=accuracy. With no NAME, the role has no column."`
	Sheet       string            `group:"For a table of your own" placeholder:"NAME" help:"The workbook's sheet."`
	Targets     []string          `group:"For a table of your own" placeholder:"A,B" help:"All the targets, in order along the arc. The default is the numbers that occur."`
	Step        units.Degrees     `group:"For a table of your own" placeholder:"DEGREES" help:"The angle between neighbouring targets, if there are no coordinates. The default is 30."`
	Radius      float64           `group:"For a table of your own" placeholder:"R" help:"The unit of distance, in the units of the coordinates. The default is the radius of the targets' arc."`
	HitRadius   float64           `group:"For a table of your own" placeholder:"R" help:"Score a touch as a hit if it is this near its target, in the units of the coordinates."`
	ShortBlocks bool              `group:"For a table of your own" help:"Accept a few trials as a block among long ones. They are otherwise taken for a mistyped cell."`
}

func (c *fitCommand) Run(ctx context.Context) error {
	collectSooner()
	var study *analysis.Study
	var people []*analysis.Result
	err := unlessStopped(ctx, "stopped before the fit was done: nothing was written", func() (err error) {
		if study, err = analysis.Load(ctx, c.Path, analysis.Source{Columns: c.Column, Sheet: c.Sheet, Targets: c.Targets,
			Step: c.Step, Radius: c.Radius, HitRadius: c.HitRadius, Alpha: c.Alpha, ShortBlocks: c.ShortBlocks}); err != nil {
			return err
		}
		for _, note := range study.Notes {
			fmt.Fprintln(os.Stderr, note)
		}
		people, err = analysis.Analyse(ctx, study.People, analysis.Options{Compare: c.Compare || c.Out != "", Block: c.Block})
		return err
	})
	if err != nil {
		return err
	}
	if c.JSON {
		err = analysis.WriteJSON(os.Stdout, people)
	} else if err = analysis.WriteText(os.Stdout, analysis.Tables(people)); c.Out == "" {
		fmt.Fprintln(os.Stderr, "\nAdd --out DIR for the figures, the tidy tables and the rival models.")
	}
	if err != nil || c.Out == "" {
		return err
	}
	folder, err := results.Open(c.Out, "fit-", os.Stderr)
	if err != nil {
		return err
	}
	defer folder.Close()
	files := analysis.Files(people, study.Notes, c.Format)
	if err = folder.Replace(ctx, files); err == nil {
		fmt.Fprintf(os.Stderr, "\nWrote %d files to %s\n", len(files), c.Out)
	}
	return err
}
