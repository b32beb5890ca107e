package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"handeye/examples"
	"handeye/internal/tomlfile"
	"handeye/protocol/catalog"
	"handeye/sessions/rig"
)

type newCommand struct {
	Kind string `arg:"" optional:"" default:"pointing" help:"pointing, catching or rig; or, to begin a study of your own, choice, fitts, rewards, intercept, gabor or two-step."`
	File string `arg:"" optional:"" help:"Where to write it. The default is KIND.toml, and - is standard output."`
}

func (c *newCommand) Run(own ownTasks) error {
	templates := examples.ByName()
	templates["rig"] = rig.Template
	for _, name := range catalog.Names(own...) {
		entry, _ := catalog.Find(name, own...)
		templates[name] = entry.Template
	}
	template := templates[c.Kind]
	if template == nil {
		return fmt.Errorf("there is no template %q: %s", c.Kind, tomlfile.Suggest(c.Kind, slices.Sorted(maps.Keys(templates))))
	}
	if c.File == "-" {
		_, err := os.Stdout.Write(template)
		return err
	}
	path := cmp.Or(c.File, c.Kind+".toml")
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and is left as it is: name another file, as in `handeye new %s other.toml`", path, c.Kind)
	} else if err != nil {
		return err
	}
	_, err = file.Write(template)
	if err = errors.Join(err, file.Close()); err == nil {
		fmt.Fprintf(os.Stderr, "Wrote %s. Its comments explain it.\n", path)
	}
	return err
}
