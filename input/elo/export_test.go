package elo

import (
	"time"

	"handeye/input"
	"handeye/input/serialline"
)

// NewImpatient is New with a short wait before a ping.
func NewImpatient(path string) input.Driver {
	c := newController()
	c.pulse.After = 150 * time.Millisecond
	return serialline.NewDriver(path, FactoryBaud, c)
}
