package pupil

import (
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/go-zeromq/zmq4"

	"handeye/input"
	"handeye/input/tracking"
)

const (
	remotePort = 50020
	// subscription is ZeroMQ's request for the topics that begin with "gaze.".
	subscription = "\x01gaze."
)

// Source is a tracking.Source for a computer that runs Pupil Capture.
type Source struct {
	Settings input.Tracker

	remote      *remote
	clockFailed <-chan error
	gaze        *tracking.Connection
	decoder     Decoder
}

// Open implements tracking.Source.
func (s *Source) Open(*tracking.Batch) (device tracking.Device, err error) {
	_, address := s.Settings.Driver()
	if s.remote, err = openRemote(address); err != nil {
		return device, err
	}
	s.decoder = Decoder{MinConfidence: s.Settings.LeastConfidence()}
	version, err := s.remote.ask("v")
	if err == nil {
		s.clockFailed, err = s.remote.followClock()
	}
	if err == nil {
		err = s.subscribe()
	}
	if err != nil {
		_ = s.remote.close()
		return device, err
	}
	return tracking.Device{
		Info:      input.Info{Name: fmt.Sprintf("Pupil Capture %.40s", version), Stamps: "the device's clock, mapped by asking it the time"},
		Unhurried: true,
		Hint:      "check that Pupil Capture sees an eye and has been calibrated: it sends no gaze before that",
	}, nil
}

func (s *Source) subscribe() error {
	port, err := s.remote.ask("SUB_PORT")
	if err != nil {
		return err
	}
	host := s.remote.conn.RemoteAddr().(*net.TCPAddr).IP.String()
	conn, err := tracking.Dial(net.JoinHostPort(host, port), remotePort, "Pupil Capture's gaze port")
	if err != nil {
		return err
	}
	subscriber, err := handshake(conn, zmq4.Sub, false)
	if err == nil {
		err = subscriber.SendMsg(zmq4.NewMsgString(subscription))
	}
	if err != nil {
		_ = conn.Close()
		return fmt.Errorf("cannot subscribe to gaze at %s (%s): restart Pupil Capture", conn.RemoteAddr(), err.Error())
	}
	s.gaze, err = tracking.NewConnection(conn, nil)
	return err
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error {
	err := s.gaze.Poll(&s.decoder, out)
	for i := range out.Samples {
		out.Samples[i].Exchanged = s.remote.ourTime(out.Samples[i].Stamp)
	}
	select {
	case failure := <-s.clockFailed:
		if !errors.Is(err, io.EOF) {
			return failure
		}
	default:
	}
	return err
}

// Close implements tracking.Source.
func (s *Source) Close() error { return errors.Join(s.gaze.Close(), s.remote.close()) }
