package trackingtest

import (
	"net"
	"strconv"
	"testing"
)

// SparePort returns a port that is this test's alone until it ends, even while nothing listens on it. Systems hand out
// only higher ones by themselves, and other tests pass over one whose neighbour is held.
func SparePort(t testing.TB) int {
	t.Helper()
	for port := 21000; port < 22000; port += 2 {
		neighbour, err := net.Listen("tcp", loopback(port+1))
		if err != nil {
			continue
		}
		t.Cleanup(func() { _ = neighbour.Close() })
		if isFree(port) {
			return port
		}
	}
	t.Fatal("there is no spare port")
	return 0
}

// SpareAddress is SparePort for a stand-in that stops, and starts again at the same address.
func SpareAddress(t testing.TB) string { return loopback(SparePort(t)) }

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }

func isFree(port int) bool {
	stream, err := net.Listen("tcp", loopback(port))
	if err != nil || stream.Close() != nil {
		return false
	}
	datagrams, err := net.ListenPacket("udp4", loopback(port))
	return err == nil && datagrams.Close() == nil
}
