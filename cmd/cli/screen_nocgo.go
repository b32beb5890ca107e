//go:build !cgo

package cli

import (
	"errors"

	"handeye/display"
	"handeye/sessions/station"
)

var errNoScreen = errors.New("this build of handeye is for analysis and cannot show stimuli: build it with `make build`")

func withHardware(func(station.Hardware) error) error { return errNoScreen }

func listMonitors() ([]display.Monitor, error) { return nil, errNoScreen }
