//go:build cgo && linux

package main

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// preloadKernel has testdata/kernel.c answer for the kernel's device drivers, and reports whether this system lets a
// process answer its own system calls.
func (l *lab) preloadKernel() bool {
	l.preload("kernel.c")
	p := l.start("devices", "--udev-rule")
	p.succeeds()
	return !strings.Contains(p.stderr.String(), "seccomp was refused")
}

func (l *lab) needKernel() {
	if !l.preloadKernel() {
		l.t.Skip("this system does not let a process answer its own system calls")
	}
}

// node is the far end of an evdev or hidraw node of testdata/kernel.c. Its path is its name.
type node struct {
	t      *testing.T
	socket string

	mutex    sync.Mutex
	listener net.Listener
	reader   net.Conn
}

// newNode returns one that is plugged in.
func (l *lab) newNode(name string, vendor, product uint16, descriptor string) *node {
	identity, _ := binary.Append(nil, binary.NativeEndian, []uint16{0, 0, vendor, product})
	l.write(name, string(identity)+descriptor)
	folder, err := os.Open(l.dir)
	if err != nil {
		l.t.Fatal(err)
	}
	// The folder's own path may be too long for a socket's address.
	n := &node{t: l.t, socket: fmt.Sprintf("/proc/self/fd/%d/%s.socket", folder.Fd(), name)}
	n.Plug()
	l.t.Cleanup(func() { n.Unplug(); _ = folder.Close() })
	return n
}

func (n *node) Plug() {
	listener, err := net.Listen("unixpacket", n.socket)
	if err != nil {
		n.t.Fatal(err)
	}
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.listener = listener
	go func() {
		for reader, err := listener.Accept(); err == nil; reader, err = listener.Accept() {
			n.mutex.Lock()
			if n.reader = reader; n.listener != listener {
				_ = reader.Close()
			}
			n.mutex.Unlock()
		}
	}()
}

func (n *node) Unplug() {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	if n.listener != nil {
		_ = n.listener.Close()
	}
	if n.listener = nil; n.reader != nil {
		_ = n.reader.Close()
	}
}

// Send gives one read to whoever opened the node last. With nobody there, it is lost.
func (n *node) Send(data []byte) {
	n.mutex.Lock()
	reader := n.reader
	n.mutex.Unlock()
	if reader != nil {
		_, _ = reader.Write(data)
	}
}

// evdevTap returns the kernel's events for a tap at this moment.
func evdevTap(x, y int32) (data []byte) {
	const touch = 0x14A
	type event struct {
		At         unix.Timeval
		Kind, Code uint16
		Value      int32
	}
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // Linux has this clock
	at := unix.NsecToTimeval(now.Nano())
	data, _ = binary.Append(nil, binary.NativeEndian, []event{
		{at, unix.EV_ABS, 0, x}, {at, unix.EV_ABS, 1, y}, {at, unix.EV_KEY, touch, 1}, {At: at}, {at, unix.EV_KEY, touch, 0}, {At: at},
	})
	return data
}
