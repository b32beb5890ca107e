package dk2

import (
	"fmt"
	"time"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/internal/clock"
	"handeye/internal/hidraw"
	"handeye/units"
)

const (
	keepAliveReport = 0x11
	// The headset streams for keepAliveMS after each request, which is repeated well within that.
	keepAliveMS       = 10_000
	keepAliveInterval = 3 * time.Second
)

// Is reports whether USB identifiers are those of a DK2's sensors.
func Is(vendor, product uint16) bool {
	return vendor == 0x2833 && (product == 0x0021 || product == 0x2021)
}

// Source is a tracking.Source for a DK2.
type Source struct {
	Port *hidraw.Port

	device    *hidraw.Device
	decoder   Decoder
	keptAlive units.Time
}

// Open implements tracking.Source. The orientation carries over from before, so that a reconnection keeps its yaw.
func (s *Source) Open(*tracking.Batch) (device tracking.Device, err error) {
	if s.device, err = s.Port.Open(); err != nil {
		return device, err
	}
	if !Is(s.device.Vendor, s.device.Product) {
		err = fmt.Errorf("%q (USB %04x:%04x) is not a DK2: see `handeye devices` for its path", s.device.Name, s.device.Vendor, s.device.Product)
	} else {
		err = s.keepAlive()
	}
	if err != nil {
		_ = s.device.Close()
		return device, err
	}
	return tracking.Device{Info: input.Info{Name: s.device.Name}, Metres: 1, Hint: "check that the headset is switched on"}, nil
}

func (s *Source) keepAlive() error {
	s.keptAlive = clock.Now()
	if err := s.device.SetFeature([]byte{keepAliveReport, 0, 0, sensorReport, keepAliveMS & 0xFF, keepAliveMS >> 8}); err != nil {
		return fmt.Errorf("the DK2 refused to stream (%w): plug it in again", err)
	}
	return nil
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error {
	report, arrived, err := s.device.Read()
	if err != nil {
		return err
	}
	if len(report) > 0 {
		out.Arrived = arrived
		s.decoder.Decode(report, out)
	}
	if arrived.Sub(s.keptAlive) >= keepAliveInterval {
		return s.keepAlive()
	}
	return nil
}

// Close implements tracking.Source.
func (s *Source) Close() error { return s.device.Close() }
