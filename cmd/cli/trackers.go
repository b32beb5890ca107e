package cli

import (
	"fmt"
	"os"

	"handeye/display"
	"handeye/input"
	"handeye/input/drivers"
	"handeye/input/lsl"
	"handeye/units"
)

func (peripherals) Tracker(settings input.Tracker, screen units.Screen) (input.Driver, error) {
	return drivers.Tracker(settings, screen)
}

func (peripherals) OpenLSL(stream string) (display.MarkerSink, func(), error) {
	markers, err := lsl.OpenMarkers(stream)
	return markers, func() {
		if err := markers.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
	}, err
}
