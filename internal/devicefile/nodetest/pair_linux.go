package nodetest

import (
	"io"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"handeye/internal/devicefile"
)

// pair keeps the bounds between messages, as hidraw does.
func pair(t testing.TB, path string) (devicefile.Node, io.WriteCloser) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	return devicefile.Adopt(ends[0], path), os.NewFile(uintptr(ends[1]), path)
}
