package owl2

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"handeye/input"
	"handeye/input/tracking"
)

const (
	basePort = 8000
	// Below firstPort, the number after a host is an offset from basePort, as in PhaseSpace's own programs.
	firstPort   = 100
	defaultRate = 960
	streamByTCP = 1
	// initializePatience is that of PhaseSpace's own client, since the server starts its cameras first.
	initializePatience = 10 * time.Second
)

// Source is a tracking.Source for a PhaseSpace server.
type Source struct {
	Settings input.Tracker

	connection *tracking.Connection
	decoder    Decoder
}

// Open implements tracking.Source.
func (s *Source) Open(out *tracking.Batch) (device tracking.Device, err error) {
	_, address := s.Settings.Driver()
	if host, port, err := net.SplitHostPort(address); err == nil {
		if offset, err := strconv.Atoi(port); err == nil && offset >= 0 && offset < firstPort {
			address = net.JoinHostPort(host, strconv.Itoa(basePort+offset))
		}
	}
	if s.connection, err = tracking.NewConnection(tracking.Dial(address, basePort, "the PhaseSpace server")); err != nil {
		return device, err
	}
	s.decoder = Decoder{}
	if err := s.start(out); err != nil {
		_ = s.connection.Close()
		return device, err
	}
	return tracking.Device{
		Info:      input.Info{Name: "PhaseSpace OWL2"},
		Metres:    0.001,
		Unhurried: tracking.KernelStamps,
		Hint:      "check that the server has its cameras and LED drivers, and that each rigid body is defined there or by leds",
	}, nil
}

func (s *Source) start(out *tracking.Batch) error {
	if err := s.connection.Await("OWL2 greeting", tracking.AnswerPatience, &s.decoder, out, func() bool { return s.decoder.Opened }); err != nil {
		return err
	}
	options := fmt.Sprintf("event.raw=1 event.markers=1 event.rigids=1 event.info=1 timebase=1,%d", ticksPerSecond)
	if s.Settings.Slave {
		options += " slave=1"
	}
	s.send("internal", typeText, []byte("protocol=2 libowl=5.2.461"))
	s.send("initialize", typeText, []byte(options))
	if err := s.connection.Await("answer to initialize", initializePatience, &s.decoder, out, func() bool { return s.decoder.Initialized }); err != nil {
		return err
	}
	if !s.Settings.Slave {
		s.defineBodies()
		s.send("frequency", typeFloats, binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(cmp.Or(s.Settings.Rate, defaultRate)))))
	}
	s.send("streaming", typeInts, binary.LittleEndian.AppendUint32(nil, streamByTCP))
	return nil
}

func (s *Source) defineBodies() {
	streams := s.Settings.Streams()
	for _, role := range slices.Sorted(maps.Keys(streams)) {
		if streams[role].LEDs == nil {
			continue
		}
		id := strings.TrimPrefix(string(streams[role].Body), "rigid")
		s.send("createtracker", typeText, fmt.Appendf(nil, "id=%s type=rigid name=rigid%s", id, id))
		for _, led := range streams[role].LEDs {
			at := led.PositionMM
			s.send("assignmarker", typeText, fmt.Appendf(nil, "tid=%s mid=%d name=m%d pos=%g,%g,%g", id, led.ID, led.ID, at[0], at[1], at[2]))
		}
	}
}

// send skips a request that this server has no name for.
func (s *Source) send(name string, kind byte, content []byte) {
	if id, known := s.decoder.ids[name]; known || name == "internal" {
		s.connection.Send(appendMessage(nil, uint16(id), kind, 0, content))
	}
}

// Poll implements tracking.Source.
func (s *Source) Poll(out *tracking.Batch) error {
	if s.decoder.Complaint != "" {
		out.Notice, s.decoder.Complaint = "the PhaseSpace server says "+s.decoder.Complaint, ""
	}
	return s.connection.Poll(&s.decoder, out)
}

// Close implements tracking.Source. It ends the server's session, so that the next client can be its master.
func (s *Source) Close() error {
	s.send("done", typeText, nil)
	// Closing on unread frames would reset the connection, and the server might then never read the request.
	var unread tracking.Batch
	for range 5 {
		if unread.Reset(); s.connection.Poll(&s.decoder, &unread) != nil {
			break
		}
	}
	return s.connection.Close()
}
