// Package serialline turns the bytes of a serial device into timed packets, and drives such a device.
package serialline

import (
	"time"

	"handeye/input"
	"handeye/units"
)

// What Decoder.Frame returns when the bytes do not begin with a whole packet.
const (
	Incomplete = 0
	Noise      = -1
)

// Packet is one message from a device.
type Packet struct {
	// Bytes hold only while the packet is being decoded.
	Bytes []byte
	// Began is the latest moment at which its first byte can have begun.
	Began units.Time
	// Arrived is when its last byte was read.
	Arrived units.Time
	// Stale means that nobody was reading when it came, so Began may be far too late.
	Stale bool
}

// Event returns an event that happened as the packet began.
func (p *Packet) Event(kind input.Kind) input.Event {
	return input.Event{Kind: kind, Time: p.Began, Arrived: p.Arrived}
}

// Decoder is the pure part of a serial driver.
type Decoder interface {
	// Frame returns the length of the packet that data begins with, or Incomplete, or Noise to skip one byte.
	// Data is never empty.
	Frame(data []byte) int
	// Decode acts on one packet.
	Decode(packet *Packet, emit func(input.Event))
	// Quiet says that the line has been silent for a tenth of a second.
	Quiet(now units.Time, emit func(input.Event))
}

// Stream cuts reads into packets, however they were split or merged. It allocates only to grow to the largest read.
type Stream struct {
	// Noise counts the bytes that belonged to no packet.
	Noise int

	decoder  Decoder
	byteTime time.Duration
	pending  []byte
	began    []units.Time // for each pending byte
	packet   Packet
	lastRead units.Time
}

// NewStream returns a stream for a line on which each byte takes byteTime.
func NewStream(decoder Decoder, byteTime time.Duration) *Stream {
	return &Stream{decoder: decoder, byteTime: byteTime}
}

// Feed takes the result of one read. No bytes mean that the read timed out.
//
// Each read bounds every byte so far: it began no later than the read's arrival less the wire time of itself and all
// that followed it. Delays only ever loosen a bound, so the least of them is the best, and a single prompt read among
// a packet's ten is enough to time it.
func (s *Stream) Feed(data []byte, arrived units.Time, emit func(input.Event)) {
	s.packet.Stale, s.lastRead = s.lastRead != 0 && arrived.Sub(s.lastRead) > input.HeldUp, arrived
	if len(data) == 0 {
		// No packet pauses this long, and a stale half would spoil the next one.
		s.Noise += len(s.pending)
		s.pending, s.began = s.pending[:0], s.began[:0]
		s.decoder.Quiet(arrived, emit)
		return
	}
	s.pending = append(s.pending, data...)
	for i := range s.pending {
		bound := arrived.Add(-time.Duration(len(s.pending)-i) * s.byteTime)
		if i < len(s.began) {
			s.began[i] = min(s.began[i], bound)
		} else {
			s.began = append(s.began, bound)
		}
	}
	used := s.cut(arrived, emit)
	s.pending = append(s.pending[:0], s.pending[used:]...)
	s.began = append(s.began[:0], s.began[used:]...)
}

func (s *Stream) cut(arrived units.Time, emit func(input.Event)) (used int) {
	for used < len(s.pending) {
		switch length := s.decoder.Frame(s.pending[used:]); length {
		case Incomplete:
			return used
		case Noise:
			s.Noise++
			used++
		default:
			s.packet.Bytes, s.packet.Arrived = s.pending[used:used+length], arrived
			s.packet.Began = max(s.packet.Began, s.began[used])
			s.decoder.Decode(&s.packet, emit)
			used += length
		}
	}
	return used
}
