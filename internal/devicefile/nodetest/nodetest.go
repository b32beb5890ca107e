// Package nodetest stands in for an evdev or hidraw node. Reads take the real path, from a socket; a test answers
// the ioctls.
package nodetest

import (
	"io"
	"testing"

	"handeye/internal/devicefile"
)

// Device is the kernel's side of a node.
type Device struct {
	// Control answers an ioctl. A number is passed as one byte.
	Control func(request uint, buffer []byte) error

	t   testing.TB
	far io.WriteCloser
}

// New returns a device that is plugged in.
func New(t testing.TB, control func(request uint, buffer []byte) error) *Device {
	return &Device{Control: control, t: t}
}

// Open is a devicefile.Opener.
func (d *Device) Open(path string) (devicefile.Node, error) {
	near, far := pair(d.t, path)
	d.far = far
	d.t.Cleanup(func() { _ = far.Close() })
	return node{near, d}, nil
}

// Send queues one read's worth of bytes for the node opened last.
func (d *Device) Send(data []byte) {
	if _, err := d.far.Write(data); err != nil {
		d.t.Error(err)
	}
}

// Unplug makes reads fail, once those queued are done.
func (d *Device) Unplug() { _ = d.far.Close() }

type node struct {
	devicefile.Node
	device *Device
}

func (n node) Control(request uint, buffer []byte) error { return n.device.Control(request, buffer) }

func (n node) Set(request uint, value int) error {
	return n.device.Control(request, []byte{byte(value)})
}
