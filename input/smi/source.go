package smi

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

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

	mailbox        *tracking.Mailbox
	decoder, guess *Decoder
	// heard is set once a line has come in the layout that was asked for.
	heard bool
}

// Open implements tracking.Source.
func (s *Source) Open(*tracking.Batch) (device tracking.Device, err error) {
	_, address := s.Settings.Driver()
	if s.mailbox, err = tracking.OpenMailbox(address, trackerPort, cmp.Or(s.Settings.ListenPort, listenPort)); err != nil {
		return device, err
	}
	layout := strings.ToUpper(cmp.Or(s.Settings.Layout, usualLayout))
	s.decoder, s.guess, s.heard = NewDecoder(layout), NewDecoder(redLayout), false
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
	if s.decoder.Decode(datagram, out); len(out.Samples) > 0 {
		s.heard = true
	} else if out.Garbled > 0 && !s.heard {
		s.explain(datagram, out)
	}
	return err
}

// explain deals with a tracker that keeps to a layout of its own. Lines do not state theirs, and a wrong guess would
// pass for gaze, so only a survey guesses.
func (s *Source) explain(datagram []byte, out *tracking.Batch) {
	if len(s.Settings.Streams()) == 0 {
		out.Garbled = 0
		if s.guess.Decode(datagram, out); len(out.Samples) > 0 {
			out.Notice = fmt.Sprintf("iView X keeps to a layout of its own, read here as %q: if that is right, give it as layout in the rig file", redLayout)
			return
		}
	}
	out.Complaint = fmt.Sprintf("close any other program that sets iView X up, or give layout in the rig file for lines like %.100q", bytes.TrimSpace(datagram))
}

// Close implements tracking.Source.
func (s *Source) Close() error {
	s.mailbox.Send([]byte("ET_EST\n"))
	return s.mailbox.Close()
}
