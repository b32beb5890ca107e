// Package elo reads Elo's SmartSet touch controllers.
package elo

import (
	"bytes"
	"encoding/binary"

	"handeye/input"
	"handeye/input/serialline"
	"handeye/units"
)

const (
	leadIn       = 'U'
	packetLength = 10
)

// Bits of a touch packet's status.
const (
	FirstContact  = 0x01
	StillTouching = 0x02
	Lifted        = 0x04
)

// Packet returns the ten bytes that carry a type letter and up to seven bytes of data.
func Packet(letter byte, data ...byte) []byte {
	packet := make([]byte, packetLength)
	packet[0], packet[1] = leadIn, letter
	copy(packet[2:packetLength-1], data)
	packet[packetLength-1] = checksum(packet)
	return packet
}

func checksum(packet []byte) byte {
	sum := byte(0xAA)
	for _, b := range packet[:packetLength-1] {
		sum += b
	}
	return sum
}

// finger follows the one contact that a SmartSet controller reports, over serial or USB.
type finger struct {
	down bool
	x, y float64
}

// report takes a packet less its lead-in and checksum. The event supplies the stamps.
func (f *finger) report(body []byte, e input.Event, emit func(input.Event)) {
	if len(body) < 6 || body[0] != 'T' {
		return
	}
	status := body[1]
	if f.down && status&FirstContact != 0 {
		missed := e
		missed.Kind, missed.X, missed.Y, missed.Uncertain = input.TouchUp, f.x, f.y, true
		emit(missed)
		f.down = false
	}
	f.x, f.y = float64(int16(binary.LittleEndian.Uint16(body[2:]))), float64(int16(binary.LittleEndian.Uint16(body[4:])))
	e.X, e.Y = f.x, f.y
	touching := status&(FirstContact|StillTouching) != 0
	switch {
	case touching && f.down:
		e.Kind = input.TouchMove
	case touching:
		e.Kind, e.Uncertain = input.TouchDown, e.Uncertain || status&FirstContact == 0
	case f.down:
		e.Kind = input.TouchUp
	default:
		return
	}
	emit(e)
	if f.down = touching && status&Lifted == 0; touching && !f.down { // over USB, one report may hold a whole tap
		e.Kind = input.TouchUp
		emit(e)
	}
}

// Decoder is the serialline.Decoder of SmartSet packets.
type Decoder struct {
	finger finger
	// replies holds the latest packet of each type other than touches, less its lead-in and checksum.
	replies      [26][packetLength - 2]byte
	acknowledged int
}

// Frame implements serialline.Decoder.
func (*Decoder) Frame(data []byte) int {
	switch {
	case data[0] != leadIn || len(data) > 1 && (data[1] < 'A' || data[1] > 'Z'):
		return serialline.Noise
	case len(data) < packetLength:
		return serialline.Incomplete
	case data[packetLength-1] != checksum(data) || data[1] == 'T' && !plausibleTouch(data):
		return serialline.Noise
	}
	return packetLength
}

// plausibleTouch backs up the checksum, which one in 256 torn packets passes by chance.
func plausibleTouch(packet []byte) bool {
	const undefinedBits = 0x28
	state := packet[2] & (FirstContact | StillTouching | Lifted | undefinedBits)
	known := state == FirstContact || state == StillTouching || state == FirstContact|StillTouching || state == Lifted
	// Raw coordinates have 12 bits, so these two bytes among them are the start of the next packet.
	return known && !bytes.Contains(packet[3:packetLength], []byte{leadIn, 'T'})
}

// Decode implements serialline.Decoder.
func (d *Decoder) Decode(packet *serialline.Packet, emit func(input.Event)) {
	body := packet.Bytes[1 : packetLength-1]
	if body[0] == 'T' {
		d.finger.report(body, packet.Event(""), emit)
		return
	}
	copy(d.replies[body[0]-'A'][:], body)
	if body[0] == 'A' {
		d.acknowledged++
	}
}

// Quiet implements serialline.Decoder. Silence is no lift: a controller may be set to report only changes.
func (*Decoder) Quiet(units.Time, func(input.Event)) {}

// reply returns the data of the latest packet of a type, or nil.
func (d *Decoder) reply(letter byte) []byte {
	if body := &d.replies[letter-'A']; body[0] == letter {
		return body[1:]
	}
	return nil
}
