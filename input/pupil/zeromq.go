package pupil

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"handeye/input/tracking"
)

// This file speaks the little of ZeroMQ's wire protocol (ZMTP 3.0, with no security) that a client needs. The Go
// library allocates for each frame, as much as the frame claims to need: noise on the line would end the program.

// The flags of a frame.
const (
	frameMore    = 1
	frameLong    = 2
	frameCommand = 4
)

const (
	greetingSize = 64
	// longestAnswer is many times the size of a handshake or of any answer that is asked for.
	longestAnswer = 1024
)

var errNotZeroMQ = errors.New("it sent a frame that is not ZeroMQ's: restart Pupil Capture")

// cutFrame returns the frame that data begins with, and its whole length, or 0 if it is not all there.
func cutFrame(data []byte) (flags byte, body []byte, length int, err error) {
	header := 2
	if len(data) > 0 && data[0]&frameLong != 0 {
		header = 9
	}
	if len(data) < header {
		return 0, nil, 0, nil
	}
	flags, size := data[0], uint64(data[1])
	if flags&frameLong != 0 {
		size = binary.BigEndian.Uint64(data[1:])
	}
	if flags > frameMore|frameLong|frameCommand || size > tracking.MaxMessage {
		return 0, nil, 0, errNotZeroMQ
	}
	if length = header + int(size); len(data) < length {
		return 0, nil, 0, nil
	}
	return flags, data[header:length], length, nil
}

// appendFrame appends a frame of under 256 bytes.
func appendFrame(data []byte, flags byte, body string) []byte {
	return append(append(data, flags, byte(len(body))), body...)
}

// peer is a connection on which each message is answered.
type peer struct {
	net.Conn
	buffer [longestAnswer]byte
}

// greet makes a connection one of ZeroMQ's, of the kind "REQ" or "SUB".
func greet(conn net.Conn, kind string) (*peer, error) {
	p := &peer{Conn: conn}
	greeting := p.buffer[:greetingSize]
	copy(greeting, "\xFF\x00\x00\x00\x00\x00\x00\x00\x00\x7F\x03\x00NULL")
	if err := p.send(greeting); err != nil {
		return nil, err
	}
	if _, err := io.ReadFull(p, greeting); err != nil {
		return nil, err
	}
	if greeting[0] != 0xFF || greeting[9] != 0x7F || greeting[10] < 3 {
		return nil, errors.New("its greeting is not that of ZeroMQ 4")
	}
	_, err := p.exchange(appendFrame(nil, frameCommand, "\x05READY\x0BSocket-Type\x00\x00\x00\x03"+kind))
	return p, err
}

func (p *peer) send(message []byte) error {
	_ = p.SetDeadline(time.Now().Add(tracking.AnswerPatience)) // fails only if closed, which the write reports
	_, err := p.Write(message)
	return err
}

// exchange sends a message, and returns the last frame of the answer, which holds until the next call.
func (p *peer) exchange(message []byte) ([]byte, error) {
	err := p.send(message)
	for start, end := 0, 0; err == nil; {
		flags, body, length, broken := cutFrame(p.buffer[start:end])
		switch start += length; {
		case broken != nil || length == 0 && end == len(p.buffer):
			err = errNotZeroMQ
		case length == 0:
			length, err = p.Read(p.buffer[end:])
			end += length
		case flags&frameMore == 0:
			return body, nil
		}
	}
	return nil, err
}
