package polhemus

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"handeye/input"
	"handeye/input/serialline"
	"handeye/input/tracking"
	"handeye/internal/serialport"
)

const (
	defaultBaud = 115200
	// commandTime is what VRPN's drivers leave a device to act on a command, since it acknowledges none.
	commandTime = 50 * time.Millisecond
)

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
	for i, command := range s.setUp() {
		if i > 0 {
			time.Sleep(commandTime)
		}
		if err := s.port.Write([]byte(command)); err != nil {
			_ = s.port.Close()
			return device, err
		}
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
func (s *Source) setUp() []string {
	commands, stations, list, start := []string{"c", "U"}, []string{"1", "2", "3", "4"}, ",2,11,0\r", []string{"f", "C"}
	if s.Model == Liberty {
		commands, stations, list, start = []string{"\rP", "U0\r"}, []string{"*"}, ",2,7,8,0\r", []string{"F1\r", "C\r"}
	}
	for _, station := range stations {
		commands = append(commands, "O"+station+list)
		if h := s.Settings.Hemisphere; h != nil {
			commands = append(commands, fmt.Sprintf("H%s,%g,%g,%g\r", station, h[0], h[1], h[2]))
		}
	}
	return append(commands, start...)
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
