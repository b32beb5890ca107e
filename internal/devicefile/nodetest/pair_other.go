//go:build !linux

package nodetest

import (
	"io"
	"testing"

	"handeye/internal/devicefile"
)

func pair(t testing.TB, _ string) (devicefile.Node, io.WriteCloser) {
	t.Skip("only Linux has evdev and hidraw")
	return nil, nil
}
