package cli

import (
	"handeye/display"
	"handeye/display/sound"
	"handeye/display/trigger"
	"handeye/input"
	"handeye/input/drivers"
	"handeye/input/link"
)

// peripherals is the part of station.Hardware that needs no screen.
type peripherals struct{}

func (peripherals) Driver(spec, role string, options input.Options) (input.Driver, error) {
	return drivers.New(spec, role, options)
}

func (peripherals) Connect(driver input.Driver, role string, push func(input.Event)) (input.Info, func(), error) {
	l, err := link.Open(driver, role, push)
	if err != nil {
		return input.Info{}, nil, err
	}
	return l.Info, l.Close, nil
}

func (peripherals) OpenTrigger(options display.TriggerOptions, push func(input.Event)) (display.MarkerSink, input.Info, func(), error) {
	line, info, err := trigger.Open(options, push)
	return line, info, line.Close, err
}

func (peripherals) OpenSpeaker(clips map[display.Sound]display.Clip) (display.Speaker, func(), error) {
	speaker, err := sound.Open(clips)
	return speaker, speaker.Close, err
}
