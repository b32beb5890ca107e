// Package hidrawtest is a stand-in hidraw device for tests.
package hidrawtest

import (
	"encoding/binary"
	"slices"
	"sync"
	"syscall"
	"testing"

	"handeye/internal/devicefile/nodetest"
	"handeye/internal/hidraw"
)

// Device answers as the kernel does. Its Open goes to hidraw.NewPort.
type Device struct {
	*nodetest.Device
	Name            string
	Vendor, Product uint16
	Descriptor      []byte

	mutex   sync.Mutex
	written [][]byte
}

// New returns a device that is plugged in.
func New(t testing.TB, vendor, product uint16, descriptor []byte) *Device {
	d := &Device{Name: "stand-in", Vendor: vendor, Product: product, Descriptor: descriptor}
	d.Device = nodetest.New(t, d.control)
	return d
}

// Written returns the feature reports that it has been sent.
func (d *Device) Written() [][]byte {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.written
}

func (d *Device) control(request uint, buffer []byte) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	const lengthBits = 0x3FFF << 16
	switch request &^ lengthBits {
	case hidraw.GetDescriptorSize &^ lengthBits:
		binary.NativeEndian.PutUint32(buffer, uint32(len(d.Descriptor)))
	case hidraw.GetDescriptor &^ lengthBits:
		copy(buffer[4:][:binary.NativeEndian.Uint32(buffer)], d.Descriptor)
	case hidraw.GetIdentifiers &^ lengthBits:
		binary.NativeEndian.PutUint16(buffer[4:], d.Vendor)
		binary.NativeEndian.PutUint16(buffer[6:], d.Product)
	case hidraw.GetName:
		copy(buffer, d.Name)
	case hidraw.SetFeature:
		d.written = append(d.written, slices.Clone(buffer))
	default:
		return syscall.EINVAL
	}
	return nil
}
