package vrpn

import (
	"handeye/input"
	"handeye/input/tracking"
)

const defaultPort = 3883

// Source is a tracking.Source for the server at HOST or HOST:PORT.
type Source struct {
	Address string

	connection *tracking.Connection
	decoder    Decoder
}

// Open implements tracking.Source. A server streams all its devices to whoever sends the cookie.
func (s *Source) Open(out *tracking.Batch) (device tracking.Device, err error) {
	if s.connection, err = tracking.NewConnection(tracking.Dial(s.Address, defaultPort, "the VRPN server")); err != nil {
		return device, err
	}
	s.decoder = Decoder{}
	s.connection.Send([]byte(cookie))
	if err := s.connection.Await("VRPN greeting", tracking.AnswerPatience, &s.decoder, out, func() bool { return s.decoder.Version != "" }); err != nil {
		_ = s.Close()
		return device, err
	}
	return tracking.Device{
		Info:      input.Info{Name: "VRPN " + s.decoder.Version},
		Metres:    1,
		Unhurried: tracking.KernelStamps,
		Hint:      "check that the server's configuration has a tracker, and that a body is in view",
	}, nil
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error { return s.connection.Poll(&s.decoder, out) }

// Close implements tracking.Source.
func (s *Source) Close() error { return s.connection.Close() }
