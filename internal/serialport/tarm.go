//go:build linux || windows || cgo

package serialport

import (
	"io"

	"github.com/tarm/serial"

	"handeye/internal/devicefile"
)

func openLine(path string, baud int) (io.ReadWriteCloser, error) {
	line, err := serial.OpenPort(&serial.Config{Name: path, Baud: baud, ReadTimeout: Timeout})
	if err != nil {
		return nil, devicefile.Explain(path, err)
	}
	return line, nil
}
