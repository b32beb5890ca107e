package smi

import (
	"cmp"
	"fmt"

	"handeye/input"
	"handeye/input/tracking"
)

// iView X's default ports.
const (
	trackerPort = 4444
	listenPort  = 5555
)

// Source is a tracking.Source for an iView X computer.
type Source struct {
	Settings input.Tracker

	mailbox *tracking.Mailbox
	decoder *Decoder
}

// Open implements tracking.Source.
func (s *Source) Open(*tracking.Batch) (device tracking.Device, err error) {
	_, address := s.Settings.Driver()
	if s.mailbox, err = tracking.OpenMailbox(address, trackerPort, cmp.Or(s.Settings.ListenPort, listenPort)); err != nil {
		return device, err
	}
	s.decoder = NewDecoder(layout)
	s.mailbox.Send([]byte(`ET_FRM "` + layout + "\"\n"))
	if s.Settings.Rate > 0 {
		s.mailbox.Send(fmt.Appendf(nil, "ET_STR %.0f\n", s.Settings.Rate))
	} else {
		s.mailbox.Send([]byte("ET_STR\n"))
	}
	return tracking.Device{
		Info:      input.Info{Name: "SMI iView X"},
		Unhurried: tracking.KernelStamps,
		Hint:      fmt.Sprintf("set iView X to listen on port %d and send to %s, and check any firewall", s.mailbox.Peer.Port(), s.mailbox.Local),
	}, nil
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error {
	datagram, err := s.mailbox.Receive(out)
	s.decoder.Decode(datagram, out)
	return err
}

// Close implements tracking.Source.
func (s *Source) Close() error {
	s.mailbox.Send([]byte("ET_EST\n"))
	return s.mailbox.Close()
}
