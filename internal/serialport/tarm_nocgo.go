//go:build !linux && !windows && !cgo

package serialport

import (
	"fmt"
	"io"
)

func openLine(path string, _ int) (io.ReadWriteCloser, error) {
	return nil, fmt.Errorf("cannot open %s: on this system serial ports need a build with CGO_ENABLED=1", path)
}
