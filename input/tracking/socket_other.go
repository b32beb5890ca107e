//go:build !linux

package tracking

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"time"

	"handeye/internal/clock"
)

// KernelStamps says whether the system notes when each packet came.
const KernelStamps = false

// socket is read as soon as anything arrives, since nothing else tells when that was.
type socket struct{ net.Conn }

func adopt(conn net.Conn) (*socket, error) { return &socket{conn}, nil }

func (s *socket) receive(buffer []byte, out *Batch) (count int, from netip.Addr, err error) {
	_ = s.SetReadDeadline(time.Now().Add(PollWait)) // fails only if closed, which the read reports
	if udp, ok := s.Conn.(*net.UDPConn); ok {
		var sender netip.AddrPort
		count, sender, err = udp.ReadFromUDPAddrPort(buffer)
		from = sender.Addr().Unmap()
	} else {
		count, err = s.Read(buffer)
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return 0, from, nil
	}
	if err == nil {
		out.Arrived = clock.Now()
	}
	return count, from, err
}

func (s *socket) send(data []byte, to netip.AddrPort) {
	_ = s.SetWriteDeadline(time.Now().Add(AnswerPatience))
	if udp, ok := s.Conn.(*net.UDPConn); ok {
		_, _ = udp.WriteToUDPAddrPort(data, to)
	} else {
		_, _ = s.Write(data)
	}
}
