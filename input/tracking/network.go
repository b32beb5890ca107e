package tracking

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"
)

// AnswerPatience is how long a device may take to accept a connection or answer a request.
const AnswerPatience = 3 * time.Second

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

// Dial connects to HOST or HOST:PORT. The server is named in the error.
func Dial(address string, defaultPort int, server string) (net.Conn, error) {
	address, err := HostPort(address, defaultPort)
	if err != nil {
		return nil, err
	}
	conn, err := net.DialTimeout("tcp", address, AnswerPatience)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s (%w): check the address, that it is running, and any firewall", server, err)
	}
	return conn, nil
}

// Connection is a TCP connection on which a device streams.
type Connection struct {
	*socket
	peer     net.Addr
	splitter Splitter
	buffer   [16 << 10]byte
}

// NewConnection takes over what Dial returned.
func NewConnection(conn net.Conn, err error) (*Connection, error) {
	if err != nil {
		return nil, err
	}
	c := &Connection{peer: conn.RemoteAddr()}
	c.socket, err = adopt(conn)
	return c, err
}

// Send writes a message. A failure shows in the next Poll, after whatever the device had already sent.
func (c *Connection) Send(message []byte) { c.send(message, netip.AddrPort{}) }

// Poll waits up to PollWait for bytes, and decodes them.
func (c *Connection) Poll(decoder Decoder, out *Batch) error {
	count, _, err := c.receive(c.buffer[:], out)
	if err == nil {
		before := len(out.Samples)
		// Whatever broke the stream may lie within the messages before the one that showed it.
		if err = c.splitter.Feed(c.buffer[:count], decoder, out); err != nil && !errors.Is(err, io.EOF) {
			out.Samples, out.Garbled = out.Samples[:before], out.Garbled+1
		}
	} else if !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: check the cable, and that the server is running", err)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.peer, err)
	}
	return nil
}

// Await polls until done returns true. What is waited for is named in the error.
func (c *Connection) Await(what string, patience time.Duration, decoder Decoder, out *Batch, done func() bool) error {
	for deadline := time.Now().Add(patience); !done(); {
		err := c.Poll(decoder, out)
		switch {
		case done():
		case errors.Is(err, io.EOF) || err == nil && time.Now().After(deadline):
			return fmt.Errorf("%s sent no %s: check the driver's name and the port", c.peer, what)
		case err != nil:
			return err
		}
	}
	return nil
}

// Mailbox is a UDP socket that takes datagrams from one host alone.
type Mailbox struct {
	*socket
	// Local is where it listens, and Peer where Send sends.
	Local  *net.UDPAddr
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
	return NewMailbox(conn, route.RemoteAddr().(*net.UDPAddr).AddrPort())
}

// NewMailbox takes over a socket that is already open.
func NewMailbox(conn *net.UDPConn, peer netip.AddrPort) (m *Mailbox, err error) {
	_ = conn.SetReadBuffer(4 << 20) // room for a stall; the system grants what it allows
	m = &Mailbox{Local: conn.LocalAddr().(*net.UDPAddr), Peer: netip.AddrPortFrom(peer.Addr().Unmap(), peer.Port())}
	m.socket, err = adopt(conn)
	return m, err
}

// Send sends a datagram. Like any datagram it may be lost, which shows as silence.
func (m *Mailbox) Send(datagram []byte) { m.send(datagram, m.Peer) }

// Receive waits up to PollWait for a datagram, which holds until the next call. It returns nil if none came.
func (m *Mailbox) Receive(out *Batch) ([]byte, error) {
	count, from, err := m.receive(m.buffer[:], out)
	if err != nil {
		return nil, fmt.Errorf("%w: check the network cable", err)
	}
	if from != m.Peer.Addr() {
		return nil, nil
	}
	return m.buffer[:count], nil
}
