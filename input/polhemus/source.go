package polhemus

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"handeye/input"
	"handeye/input/serialline"
	"handeye/input/tracking"
	"handeye/internal/serialport"
)

const defaultBaud = 115200

// Source is a tracking.Source for a device on a serial port.
type Source struct {
	Model    Model
	Settings input.Tracker

	port    *serialport.Port
	decoder Decoder
	stream  *serialline.Stream
}

// Open implements tracking.Source.
func (s *Source) Open(*tracking.Batch) (device tracking.Device, err error) {
	_, path := s.Settings.Driver()
	baud := cmp.Or(s.Settings.Baud, defaultBaud)
	if s.port, err = serialport.Open(path, baud); err != nil {
		return device, err
	}
	if err := s.port.Write([]byte(s.setUp())); err != nil {
		_ = s.port.Close()
		return device, err
	}
	s.decoder = Decoder{Model: s.Model}
	s.stream = serialline.NewStream(&s.decoder, serialport.ByteTime(baud))
	device = tracking.Device{
		Info:   serialline.Describe(s.port),
		Metres: metresPerInch,
		Axes:   input.Axes{"forward", "right", "down"},
		Hint:   fmt.Sprintf("check that it is on and has finished starting, that a sensor is plugged in, and that it is set to %d baud", baud),
	}
	if device.Name = "Polhemus Fastrak"; s.Model == Liberty {
		device.Name, device.Stamps = "Polhemus Liberty or Patriot", "the device's clock, mapped by the least delay less time on the wire"
	}
	return device, nil
}

// setUp returns the commands that stop any stream, choose inches and this decoder's records, and start again.
func (s *Source) setUp() string {
	var commands strings.Builder
	hemisphere := func(station string) {
		if h := s.Settings.Hemisphere; h != nil {
			fmt.Fprintf(&commands, "H%s,%g,%g,%g\r", station, h[0], h[1], h[2])
		}
	}
	if s.Model == Liberty {
		commands.WriteString("\rPU0\rO*,2,7,8,0\r")
		hemisphere("*")
		return commands.String() + "F1\rC\r"
	}
	commands.WriteString("cU")
	for _, station := range []string{"1", "2", "3", "4"} {
		commands.WriteString("O" + station + ",2,11,0\r")
		hemisphere(station)
	}
	return commands.String() + "fC"
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error {
	data, arrived, err := s.port.Read()
	if err != nil {
		return err
	}
	if s.decoder.Out = out; len(data) > 0 {
		out.Arrived = arrived
	}
	s.stream.Feed(data, arrived, nil)
	// Noise is counted in records, once the next good one shows where it ended.
	if size := s.Model.recordSize(); len(out.Samples) > 0 {
		out.Garbled, s.stream.Noise = (s.stream.Noise+size-1)/size, 0
	}
	return nil
}

// Close implements tracking.Source.
func (s *Source) Close() error {
	return errors.Join(s.port.Write([]byte([...]string{"c", "P"}[s.Model])), s.port.Close())
}
