package tracking

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strconv"
	"strings"
	"time"

	"handeye/internal/clock"
)

// AnswerPatience is how long a device may take to accept a connection or answer a request.
const AnswerPatience = 3 * time.Second

// MaxMessage is the longest message that a device may send.
const MaxMessage = 1 << 20

// HostPort completes HOST or HOST:PORT.
func HostPort(address string, defaultPort int) (string, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host, port = strings.Trim(address, "[]"), strconv.Itoa(defaultPort)
	}
	if number, err := strconv.ParseUint(port, 10, 16); host == "" || err != nil || number == 0 {
		return "", fmt.Errorf("%q is not an address: write HOST or HOST:PORT, like 192.168.1.20:%d", address, defaultPort)
	}
	return net.JoinHostPort(host, port), nil
}

// Decoder is the pure part of a driver whose device sends a stream of bytes.
type Decoder interface {
	// Decode acts on the message that data begins with, and returns its length, or 0 if it is not all there.
	// An error means that the stream cannot be followed any further.
	Decode(data []byte, out *Batch) (int, error)
}

// Splitter feeds a Decoder whole messages, however the bytes were cut. It allocates only to grow.
type Splitter struct{ pending []byte }

// Feed takes the next bytes.
func (s *Splitter) Feed(data []byte, decoder Decoder, out *Batch) error {
	s.pending = append(s.pending, data...)
	rest := s.pending
	for len(rest) > 0 {
		used, err := decoder.Decode(rest, out)
		if err != nil {
			return err
		}
		if used == 0 {
			break
		}
		rest = rest[used:]
	}
	if len(rest) < len(s.pending) {
		s.pending = append(s.pending[:0], rest...)
	}
	return nil
}

// Connection is a TCP connection to a device.
type Connection struct {
	net.Conn
	splitter Splitter
	buffer   [16 << 10]byte
}

// Dial connects to HOST or HOST:PORT. The server is named in the error.
func Dial(address string, defaultPort int, server string) (*Connection, error) {
	address, err := HostPort(address, defaultPort)
	if err != nil {
		return nil, err
	}
	conn, err := net.DialTimeout("tcp", address, AnswerPatience)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s (%w): check the address, that it is running, and any firewall", server, err)
	}
	return &Connection{Conn: conn}, nil
}

// Send writes a message. A failure shows in the next Poll, after whatever the device had already sent.
func (c *Connection) Send(message []byte) {
	_ = c.SetWriteDeadline(time.Now().Add(AnswerPatience))
	_, _ = c.Write(message)
}

// Poll waits up to PollWait for bytes, and decodes them.
func (c *Connection) Poll(decoder Decoder, out *Batch) error {
	_ = c.SetReadDeadline(time.Now().Add(PollWait)) // fails only if closed, which Read reports
	count, err := c.Read(c.buffer[:])
	switch {
	case err == nil:
		out.Arrived = clock.Now()
		err = c.splitter.Feed(c.buffer[:count], decoder, out)
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil
	case !errors.Is(err, io.EOF):
		return fmt.Errorf("%w: check the cable, and that the server is running", err)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", c.RemoteAddr(), err)
	}
	return err
}

// Await polls until done returns true. What is waited for is named in the error.
func (c *Connection) Await(what string, decoder Decoder, out *Batch, done func() bool) error {
	for deadline := time.Now().Add(AnswerPatience); !done(); {
		err := c.Poll(decoder, out)
		switch {
		case done():
		case errors.Is(err, io.EOF) || err == nil && time.Now().After(deadline):
			return fmt.Errorf("%s sent no %s: check the driver's name and the port", c.RemoteAddr(), what)
		case err != nil:
			return err
		}
	}
	return nil
}

// Mailbox is a UDP socket that takes datagrams from one host alone.
type Mailbox struct {
	*net.UDPConn
	// Peer is where Send sends.
	Peer   netip.AddrPort
	buffer [64 << 10]byte
}

// OpenMailbox listens on a port, or on any if it is 0, of only that interface which faces HOST or HOST:PORT.
func OpenMailbox(address string, defaultPort, localPort int) (*Mailbox, error) {
	address, err := HostPort(address, defaultPort)
	if err != nil {
		return nil, err
	}
	route, err := net.Dial("udp4", address) // sends nothing
	if err != nil {
		return nil, fmt.Errorf("%w: check the address and the network cable", err)
	}
	defer func() { _ = route.Close() }()
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: route.LocalAddr().(*net.UDPAddr).IP, Port: localPort})
	if err != nil {
		return nil, fmt.Errorf("%w: close any other program that reads this tracker", err)
	}
	return NewMailbox(conn, route.RemoteAddr().(*net.UDPAddr).AddrPort()), nil
}

// NewMailbox wraps a socket that is already open.
func NewMailbox(conn *net.UDPConn, peer netip.AddrPort) *Mailbox {
	_ = conn.SetReadBuffer(4 << 20) // room for a stall; the system grants what it allows
	return &Mailbox{UDPConn: conn, Peer: netip.AddrPortFrom(peer.Addr().Unmap(), peer.Port())}
}

// Send sends a datagram. Like any datagram it may be lost, which shows as silence.
func (m *Mailbox) Send(datagram []byte) { _, _ = m.WriteToUDPAddrPort(datagram, m.Peer) }

// Receive waits up to PollWait for a datagram, which holds until the next call. It returns nil if none came.
func (m *Mailbox) Receive(out *Batch) ([]byte, error) {
	_ = m.SetReadDeadline(time.Now().Add(PollWait)) // fails only if closed, which the read reports
	count, from, err := m.ReadFromUDPAddrPort(m.buffer[:])
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("%w: check the network cable", err)
	}
	if out.Arrived = clock.Now(); from.Addr().Unmap() != m.Peer.Addr() {
		return nil, nil
	}
	return m.buffer[:count], nil
}
