package cli

import (
	"context"
	"os"

	"handeye/input"
	"handeye/input/drivers"
)

type listenCommand struct {
	Device string `arg:"" help:"driver:address, such as elo:/dev/ttyS0, evdev:/dev/input/event5 or evemu:FILE. See 'handeye devices'."`
	Baud   int    `placeholder:"RATE" help:"The rate of a serial device, if it is not the driver's default."`
}

func (c *listenCommand) Run(ctx context.Context) error {
	return drivers.Listen(ctx, c.Device, input.Options{Baud: c.Baud}, os.Stdout, os.Stderr)
}
