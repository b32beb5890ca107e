package main

import (
	"errors"

	"handeye/display"
	"handeye/input"
	"handeye/units"
)

func (peripherals) Tracker(input.Tracker, units.Screen) (input.Driver, error) {
	return nil, errors.New("this build has no tracker drivers")
}

func (peripherals) OpenLSL(string) (display.MarkerSink, func(), error) {
	return nil, nil, errors.New("this build has no LSL")
}
