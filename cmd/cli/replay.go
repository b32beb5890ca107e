package cli

import (
	"context"
	"fmt"
	"os"

	"handeye/sessions/station"
	"handeye/sessions/web"
	"handeye/sessions/web/archive"
	"handeye/sessions/web/encore"
)

type replayCommand struct {
	Session string  `arg:"" help:"A session's folder, such as data/P01/pointing-01."`
	At      float64 `xor:"start" placeholder:"SECONDS" help:"Open at this time in the session."`
	Row     int     `xor:"start" placeholder:"N" help:"Open at this row of trials.csv, from 1."`
	Address string  `xor:"place" placeholder:"ADDRESS" help:"Where the viewer listens: a port, or HOST:PORT. The default is a free port on this computer alone."`
	Window  bool    `xor:"place" help:"Show the scenes on the rig's screen or headset, with the real renderer."`
	Speed   float64 `default:"1" help:"With --window, the speed: from 0.1 to 10."`
	Rig     string  `placeholder:"FILE" help:"With --window, the rig file. The default is rig.toml, if there is one here."`
}

func (c *replayCommand) Run(ctx context.Context, own ownTasks) error {
	session, err := archive.Open(c.Session, own...)
	if err != nil {
		return err
	}
	defer session.Close()
	at, err := session.Moment(c.At, c.Row)
	if err != nil {
		return err
	}
	for _, caveat := range session.Overview().Caveats() {
		fmt.Fprintln(os.Stderr, caveat)
	}
	if !c.Window {
		fmt.Fprintln(os.Stderr, "Open this address in a browser. Ctrl-C ends the viewer.")
		return web.View(ctx, session, c.Address, at, os.Stdout)
	}
	r, err := rigFlags{Rig: c.Rig}.load()
	if err != nil {
		return err
	}
	return withHardware(func(hardware station.Hardware) error {
		return encore.Show(ctx, session, encore.Options{At: at, Speed: c.Speed, Rig: r, Hardware: hardware, Messages: os.Stderr})
	})
}
