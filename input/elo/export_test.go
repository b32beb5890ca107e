package elo

import (
	"time"

	"handeye/input"
	"handeye/input/serialline"
)

// NewImpatient is New with a short wait before a ping.
func NewImpatient(path string) input.Driver {
	return serialline.NewDriver(path, factoryBaud, &controller{pingAfter: 150 * time.Millisecond})
}
