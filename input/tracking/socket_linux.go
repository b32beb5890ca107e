package tracking

import (
	"io"
	"net"
	"net/netip"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"handeye/internal/clock"
	"handeye/units"
)

// KernelStamps says whether the system notes when each packet came.
const KernelStamps = true

// socket has the kernel stamp what arrives, so that it can be read later at no cost in timing. It is kept out of
// Go's poller, which would wake a thread for every packet.
type socket struct {
	fd       int
	stream   bool
	gatherer Gatherer
	wall     wallClock

	header  unix.Msghdr
	vector  unix.Iovec
	from    unix.RawSockaddrInet4
	control struct {
		header unix.Cmsghdr
		stamp  unix.Timespec
	}
}

// adopt takes a connection over, and closes it.
func adopt(conn net.Conn) (*socket, error) {
	defer func() { _ = conn.Close() }()
	raw, err := conn.(syscall.Conn).SyscallConn()
	if err != nil {
		return nil, err
	}
	s := &socket{}
	_, s.stream = conn.(*net.TCPConn)
	if closed := raw.Control(func(fd uintptr) { s.fd, err = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) }); closed != nil {
		return nil, closed
	}
	if err == nil {
		_ = unix.SetsockoptInt(s.fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) // without stamps, reads are timed
	}
	return s, err
}

// receive waits up to PollWait, and sets the batch's times if anything came.
func (s *socket) receive(buffer []byte, out *Batch) (int, netip.Addr, error) {
	count, errno := s.read(buffer)
	if errno == unix.EAGAIN {
		s.wall.drained(readWall())
		if !s.gatherer.Sleep() {
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(s.fd), Events: unix.POLLIN}}, int(PollWait.Milliseconds())) // the read tells
		}
		count, errno = s.read(buffer)
	}
	switch {
	case errno == unix.EAGAIN || errno == unix.EINTR:
		return 0, netip.Addr{}, nil
	case errno != 0:
		return 0, netip.Addr{}, errno
	case count == 0 && s.stream:
		return 0, netip.Addr{}, io.EOF
	}
	s.gatherer.Read()
	wall, now := readWall()
	if out.Arrived = now; s.header.Controllen > 0 && s.control.header.Type == unix.SCM_TIMESTAMPNS {
		out.Waited = s.wall.waited(s.control.stamp.Nano(), wall, now)
	}
	return count, netip.AddrFrom4(s.from.Addr), nil
}

// readWall reads the wall clock before ours. A delay between the two can then only make a wait seem shorter.
func readWall() (int64, units.Time) { return time.Now().UnixNano(), clock.Now() }

// wallClock takes the kernel's stamps, which are on the wall clock, to ours. That clock may be set while a packet waits.
type wallClock struct {
	// lead is how far it was ahead of ours when the socket was last empty, and so before any waiting packet came.
	lead  int64
	known bool
}

func (w *wallClock) drained(wall int64, now units.Time) { w.lead, w.known = wall-int64(now), true }

// waited takes the packet to have come by the wall clock as it was or as it is, whichever is later: that is the safe side.
func (w *wallClock) waited(stamp, wall int64, now units.Time) time.Duration {
	if !w.known {
		w.drained(wall, now)
	}
	if waited := time.Duration(min(wall, int64(now)+w.lead) - stamp); waited > 0 && waited < time.Second {
		return waited
	}
	return 0
}

// read never waits, so it need not tell Go's scheduler, which would wake its monitor. unix.Recvmsg does, and allocates.
func (s *socket) read(buffer []byte) (int, unix.Errno) {
	s.vector.Base = &buffer[0]
	s.vector.SetLen(len(buffer))
	s.header = unix.Msghdr{
		Name: (*byte)(unsafe.Pointer(&s.from)), Namelen: unix.SizeofSockaddrInet4, Iov: &s.vector, Control: (*byte)(unsafe.Pointer(&s.control)),
	}
	s.header.SetIovlen(1)
	s.header.SetControllen(int(unsafe.Sizeof(s.control)))
	count, _, errno := unix.RawSyscall(unix.SYS_RECVMSG, uintptr(s.fd), uintptr(unsafe.Pointer(&s.header)), unix.MSG_DONTWAIT)
	return int(count), errno
}

// send never waits either: all that is ever sent to a tracker fits in the system's buffer many times over.
func (s *socket) send(data []byte, to netip.AddrPort) {
	var address unix.Sockaddr
	if !s.stream {
		address = &unix.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())}
	}
	_, _ = unix.SendmsgN(s.fd, data, nil, address, unix.MSG_NOSIGNAL)
}

// Close releases the socket.
func (s *socket) Close() error {
	fd := s.fd
	s.fd = -1 // the number may soon be another file's
	return unix.Close(fd)
}
