package devicefile

import (
	"bytes"
	"fmt"
	"path/filepath"

	"handeye/units"
)

// Node is an open evdev or hidraw device. It is the seam at which tests stand in for the kernel.
type Node interface {
	// Read waits up to a tenth of a second, and returns what came and when. The bytes hold until the next Read.
	// No bytes and no error mean a quiet device. An error means that it is gone, and is never io.EOF.
	Read() (data []byte, arrived units.Time, err error)
	// Control makes an ioctl whose argument is a buffer.
	Control(request uint, buffer []byte) error
	// Set makes an ioctl whose argument is a number.
	Set(request uint, value int) error
	// Lock fails if another program's lock stands in the way. Only shared locks stand together.
	Lock(exclusive bool) error
	Close() error
}

// Opener opens a node. Its error names the cause and the remedy.
type Opener func(path string) (Node, error)

// Sized returns the number of an ioctl whose buffer has the given length.
func Sized(request uint, length int) uint { return request | uint(length)<<16 }

// Fetch returns what an ioctl writes into a buffer of the given length, or zeros if the device has nothing to say.
func Fetch(node Node, request uint, length int) []byte {
	buffer := make([]byte, length)
	_ = node.Control(Sized(request, length), buffer)
	return buffer
}

// Text is Fetch for a string.
func Text(node Node, request uint) string {
	text, _, _ := bytes.Cut(Fetch(node, request, 256), []byte{0})
	return string(bytes.TrimSpace(text))
}

// Finder opens the same device each time, although the kernel may give it another number when it is plugged in
// again, and its old number to another device.
type Finder struct {
	Path string
	// Others is a glob of the nodes that it may come back as.
	Others string
	Open   Opener
	// Identify tells devices apart. It includes the socket, since a rig may have two of a kind.
	Identify func(Node) string

	identity string
}

// Find opens Path the first time, and after that whichever node is the same device.
func (f *Finder) Find() (Node, error) {
	if f.identity == "" {
		node, err := f.Open(f.Path)
		if err == nil {
			f.identity = f.Identify(node)
		}
		return node, err
	}
	others, _ := filepath.Glob(f.Others) // fails only for a bad pattern
	for _, path := range append([]string{f.Path}, others...) {
		if node, err := f.Open(path); err == nil {
			if f.Identify(node) == f.identity {
				return node, nil
			}
			_ = node.Close()
		}
	}
	return nil, gone(f.Path, "not back yet")
}

func gone(path, cause string) error {
	return fmt.Errorf("%s is gone (%s): plug it back into the same socket", path, cause)
}
