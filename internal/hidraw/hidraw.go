// Package hidraw reads the raw reports of a USB HID device on Linux.
package hidraw

import (
	"encoding/binary"
	"fmt"

	"handeye/internal/devicefile"
)

// The ioctls of linux/hidraw.h.
const (
	GetDescriptorSize = 0x80044801
	GetDescriptor     = 0x90044802
	GetIdentifiers    = 0x80084803
	GetName           = 0x80004804
	GetSocket         = 0x80004805
	SetFeature        = 0xC0004806
)

// MaxDescriptor is the longest report descriptor that Linux takes.
const MaxDescriptor = 4096

const nodes = "/dev/hidraw*"

// Device is an open device. Each Read gives one report, which begins with an ID only if the descriptor has IDs.
type Device struct {
	devicefile.Node
	Name            string
	Vendor, Product uint16
	Descriptor      []byte
}

// Port opens one device again and again, under whatever number it comes back.
type Port struct{ finder devicefile.Finder }

// NewPort returns the port of the device now at a path. Real devices are opened with devicefile.Open.
func NewPort(path string, open devicefile.Opener) *Port {
	return &Port{devicefile.Finder{Path: path, Others: nodes, Open: open, Identify: func(node devicefile.Node) string {
		return fmt.Sprintf("%x %s", devicefile.Fetch(node, GetIdentifiers, 8), devicefile.Text(node, GetSocket))
	}}}
}

// Open connects. Its error names the cause and the remedy.
func (p *Port) Open() (*Device, error) {
	node, err := p.finder.Find()
	if err != nil {
		return nil, err
	}
	descriptor := make([]byte, 4+MaxDescriptor)
	if node.Control(GetDescriptorSize, descriptor[:4]) != nil || node.Control(GetDescriptor, descriptor) != nil {
		_ = node.Close()
		return nil, fmt.Errorf("%s is not a hidraw device: see `handeye devices` for those that are", p.finder.Path)
	}
	identifiers := devicefile.Fetch(node, GetIdentifiers, 8)
	return &Device{
		Node:       node,
		Name:       devicefile.Text(node, GetName),
		Vendor:     binary.NativeEndian.Uint16(identifiers[4:]),
		Product:    binary.NativeEndian.Uint16(identifiers[6:]),
		Descriptor: descriptor[4:][:min(binary.NativeEndian.Uint32(descriptor), MaxDescriptor)],
	}, nil
}

// SetFeature sends a report whose first byte is its ID, or 0 on a device without IDs.
func (d *Device) SetFeature(report []byte) error {
	return d.Control(devicefile.Sized(SetFeature, len(report)), report)
}
