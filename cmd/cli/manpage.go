package cli

import (
	_ "embed" // for the page
	"os"
	"strings"
	"text/template"

	"github.com/alecthomas/kong"
)

//go:embed manpage.roff
var manPage string

// manPageCommand prints the man page that `make dist` ships.
type manPageCommand struct {
	Date string `arg:""`
}

func (c *manPageCommand) Run(parsed *kong.Context) error {
	escape := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`).Replace
	page := template.Must(template.New("").Funcs(template.FuncMap{"roff": escape}).Parse(manPage))
	return page.Execute(os.Stdout, map[string]any{"Date": c.Date, "Program": parsed.Model, "Commands": parsed.Model.Leaves(true)})
}
