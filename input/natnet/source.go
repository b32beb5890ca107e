package natnet

import (
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/ipv4"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	commandPort       = 1510
	keepAliveInterval = time.Second
	modelsInterval    = 5 * time.Second
	// A request is sent so many times, with this wait after each.
	attempts    = 4
	attemptWait = 500 * time.Millisecond
)

// Source is a tracking.Source for a Motive computer.
type Source struct {
	Settings input.Tracker

	decoder Decoder
	// frames is commands, unless the server multicasts.
	commands, frames *tracking.Mailbox
	// settled is set once a frame has shown which socket they come to.
	settled                bool
	keepAlive              []byte
	keptAlive, askedModels units.Time
}

// Open implements tracking.Source.
func (s *Source) Open(out *tracking.Batch) (device tracking.Device, err error) {
	_, address := s.Settings.Driver()
	if s.commands, err = tracking.OpenMailbox(address, commandPort, 0); err != nil {
		return device, err
	}
	s.decoder, s.frames, s.settled, s.keepAlive = Decoder{}, s.commands, false, message(messageKeepAlive, nil)
	for _, stream := range s.Settings.Streams() {
		s.decoder.Markers = s.decoder.Markers || strings.HasPrefix(strings.ToLower(string(stream.Body)), "marker")
	}
	if err := s.start(out); err != nil {
		_ = s.Close()
		return device, err
	}
	server := s.decoder.Server
	details := map[string]string{"natnet": fmt.Sprintf("%d.%d", server.Version[0], server.Version[1]), "frames": "unicast"}
	if server.Multicast {
		details["frames"] = "multicast to " + server.Group.String()
	}
	return tracking.Device{
		Info:      input.Info{Name: server.Name, Stamps: "mid-exposure on the server's clock, mapped by the least delay", Details: details},
		Metres:    1,
		Unhurried: tracking.KernelStamps,
		Hint:      "in Motive, turn on streaming of rigid bodies and choose the local interface that faces this computer; check any firewall",
	}, nil
}

func (s *Source) start(out *tracking.Batch) error {
	// No version is asked for, so frames are read in the one that the answer states.
	hello := make([]byte, nameSize+8)
	copy(hello, "handeye")
	if err := s.ask(message(messageConnect, hello), attempts, out, func() bool { return s.decoder.Server != nil }); err != nil {
		return err
	}
	if s.decoder.Server == nil {
		return fmt.Errorf("no answer from Motive at %s: check the address, that its streaming is on, and any firewall", s.commands.Peer)
	}
	if s.decoder.Server.Multicast {
		if err := s.join(); err != nil {
			return err
		}
	}
	// Bodies have their numbers even if no names come.
	return s.ask(message(messageAskModels, nil), attempts, out, func() bool { return s.decoder.Models != nil })
}

func (s *Source) ask(request []byte, times int, out *tracking.Batch, answered func() bool) error {
	for range times {
		s.commands.Send(request)
		for deadline := time.Now().Add(attemptWait); time.Now().Before(deadline); {
			if err := s.receive(s.commands, out); err != nil || answered() {
				return err
			}
		}
	}
	return nil
}

// join subscribes to the server's group on the interface that faces the server.
func (s *Source) join() error {
	local, group := s.commands.Local.IP, s.decoder.Server.Group
	interfaces, _ := net.Interfaces() // with none, the system chooses
	var facing *net.Interface
	for _, candidate := range interfaces {
		addresses, _ := candidate.Addrs()
		if slices.ContainsFunc(addresses, func(a net.Addr) bool { network, ok := a.(*net.IPNet); return ok && network.IP.Equal(local) }) {
			facing = &candidate
		}
	}
	conn, err := net.ListenMulticastUDP("udp4", facing, net.UDPAddrFromAddrPort(group))
	if err != nil {
		return fmt.Errorf("cannot join Motive's group %s (%w): set its transmission type to unicast", group, err)
	}
	// Go turns loopback off. On Windows that is the receiver's setting, and would shut out a Motive on this computer.
	_ = ipv4.NewPacketConn(conn).SetMulticastLoopback(true) // a Motive elsewhere is heard without it
	s.frames, err = tracking.NewMailbox(conn, s.commands.Peer)
	return err
}

func (s *Source) receive(from *tracking.Mailbox, out *tracking.Batch) error {
	datagram, err := from.Receive(out)
	if datagram == nil {
		return err
	}
	return s.decoder.Decode(datagram, out)
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error {
	if now := clock.Now(); s.frames == s.commands && now.Sub(s.keptAlive) >= keepAliveInterval {
		s.keptAlive = now
		s.commands.Send(s.keepAlive)
	}
	if now := clock.Now(); s.decoder.ModelsChanged && now.Sub(s.askedModels) >= modelsInterval {
		s.askedModels = now
		return s.ask(message(messageAskModels, nil), 1, out, func() bool { return !s.decoder.ModelsChanged })
	}
	err := s.receive(s.frames, out)
	if err == nil && !s.settled && len(out.Samples) == 0 && s.frames != s.commands {
		// A relay may pass on the server's word that it multicasts, and yet send the frames to us alone.
		if err = s.receive(s.commands, out); len(out.Samples) > 0 {
			_ = s.frames.Close() // nothing ever came to it
			s.frames = s.commands
		}
	}
	s.settled = s.settled || len(out.Samples) > 0
	return err
}

// Close implements tracking.Source.
func (s *Source) Close() error {
	if s.frames == s.commands {
		return s.commands.Close()
	}
	return errors.Join(s.commands.Close(), s.frames.Close())
}
