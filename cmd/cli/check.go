package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"handeye/sessions/station"
)

type checkCommand struct {
	protocolCheck
	rigFlags
	Data string `default:"data" placeholder:"DATA" help:"The study's folder, whose disk is checked."`
}

func (c *checkCommand) Run(ctx context.Context, own ownTasks) error {
	r, err := c.load()
	if err != nil {
		return err
	}
	if c.Protocol != "" {
		return c.check(ctx, r, own)
	}
	return withHardware(func(hardware station.Hardware) error {
		st, err := station.Open(r, station.Needs{Spatial: r.Headset != nil, Data: c.Data, Thorough: true}, hardware)
		if err != nil {
			return err
		}
		err = st.Survey(ctx, r, os.Stderr)
		st.Close()
		fmt.Print(st.Page())
		if err == nil && st.Refusal() != nil {
			return errors.New("the rig failed its check")
		}
		return err
	})
}
