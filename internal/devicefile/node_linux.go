package devicefile

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/unix"

	"handeye/internal/clock"
	"handeye/units"
)

const quietMilliseconds = 100

// node waits in the kernel, not in Go's poller, so that input wakes the reader's own high-priority thread.
type node struct {
	path   string
	poll   [1]unix.PollFd
	buffer [24 * 1024]byte // a whole number of evdev events, and more than any HID report
}

// Open is the Opener of real devices. One that may only be read is opened so.
func Open(path string) (Node, error) {
	const flags = unix.O_NONBLOCK | unix.O_NOCTTY | unix.O_CLOEXEC
	descriptor, err := unix.Open(path, unix.O_RDWR|flags, 0)
	if err != nil {
		descriptor, err = unix.Open(path, unix.O_RDONLY|flags, 0)
	}
	if err != nil {
		return nil, Explain(path, err)
	}
	return Adopt(descriptor, path), nil
}

// Adopt makes a Node of a non-blocking descriptor.
func Adopt(descriptor int, path string) Node {
	return &node{path: path, poll: [1]unix.PollFd{{Fd: int32(descriptor), Events: unix.POLLIN}}}
}

func (n *node) descriptor() int { return int(n.poll[0].Fd) }

func (n *node) Read() ([]byte, units.Time, error) {
	ready, err := unix.Poll(n.poll[:], quietMilliseconds)
	for errors.Is(err, unix.EINTR) {
		ready, err = unix.Poll(n.poll[:], quietMilliseconds)
	}
	if err == nil && ready == 0 {
		return nil, clock.Now(), nil
	}
	count, err := unix.Read(n.descriptor(), n.buffer[:])
	arrived := clock.Now()
	switch {
	case count > 0:
		return n.buffer[:count], arrived, nil
	case err == nil || n.poll[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0:
		return nil, arrived, gone(n.path, "unplugged")
	case errors.Is(err, unix.EAGAIN):
		return nil, arrived, nil
	}
	return nil, arrived, gone(n.path, err.Error())
}

func (n *node) Control(request uint, buffer []byte) error {
	return Control(n.descriptor(), request, unsafe.Pointer(unsafe.SliceData(buffer)))
}

func (n *node) Set(request uint, value int) error {
	return unix.IoctlSetInt(n.descriptor(), request, value)
}

func (n *node) Lock(exclusive bool) error {
	if exclusive {
		return unix.Flock(n.descriptor(), unix.LOCK_EX|unix.LOCK_NB)
	}
	return unix.Flock(n.descriptor(), unix.LOCK_SH|unix.LOCK_NB)
}

func (n *node) Close() error { return unix.Close(n.descriptor()) }

// Control makes an ioctl whose argument is a pointer.
func Control(descriptor int, request uint, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(descriptor), uintptr(request), uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}
