//go:build !linux

package devicefile

import "fmt"

// Open is the Opener of real devices, which only Linux has.
func Open(path string) (Node, error) {
	return nil, fmt.Errorf("cannot open %s: only Linux has evdev and hidraw; here, use a serial device or the pointer", path)
}
