package pupil

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"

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
	name := fmt.Sprintf("Pupil Capture %.40s", bytes.ToValidUTF8(version, nil))
	if err == nil {
		err = s.start()
	}
	if err != nil {
		_ = s.remote.close()
		return device, err
	}
	return tracking.Device{
		Info:       input.Info{Name: name, Stamps: "the device's clock, mapped by asking it the time"},
		Unhurried:  true,
		TellsJumps: true,
		Hint:       "check that Pupil Capture sees an eye and has been calibrated: it sends no gaze before that",
	}, nil
}

// start asks for the port before the clock is followed, since Pupil Remote takes one question at a time.
func (s *Source) start() error {
	answer, err := s.remote.ask("SUB_PORT")
	if err != nil {
		return err
	}
	port := string(answer)
	if s.clockFailed, err = s.remote.followClock(); err != nil {
		return err
	}
	host := s.remote.conn.RemoteAddr().(*net.TCPAddr).IP.String()
	conn, err := tracking.Dial(net.JoinHostPort(host, port), remotePort, "Pupil Capture's gaze port")
	if err != nil {
		return err
	}
	subscriber, err := greet(conn, "SUB")
	if err == nil {
		err = subscriber.send(appendFrame(nil, 0, subscription))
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
	s.remote.stamp(out)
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
