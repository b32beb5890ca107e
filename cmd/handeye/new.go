package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"handeye/internal/tomlfile"
	"handeye/protocol/catalog"
	"handeye/sessions/rig"
)

type newCommand struct {
	Kind string `arg:"" optional:"" default:"pointing" help:"pointing, catching or rig."`
	File string `arg:"" optional:"" help:"Where to write it. The default is KIND.toml, and - is standard output."`
}

func (c *newCommand) Run() error {
	template := rig.Template
	if entry, ok := catalog.Find(c.Kind); ok {
		template = entry.Template
	} else if c.Kind != "rig" {
		return fmt.Errorf("there is no template %q: %s", c.Kind, tomlfile.Suggest(c.Kind, append(catalog.Names(), "rig")))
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
		fmt.Fprintf(os.Stderr, "Wrote %s. Its comments explain each line.\n", path)
	}
	return err
}
