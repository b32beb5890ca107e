// Package serialport is tarm/serial with its gaps filled: a quiet port is told from a dead one, reads are stamped,
// a port has one user at a time, USB adapters are asked for low latency, and overruns are counted.
package serialport

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"handeye/internal/clock"
	"handeye/internal/tomlfile"
	"handeye/units"
)

// Timeout is how long Read waits on a quiet line. It is the shortest that a POSIX terminal can time.
const Timeout = 100 * time.Millisecond

// Bauds lists the rates that a port can be opened at.
func Bauds() []int {
	return []int{300, 600, 1200, 2400, 4800, 9600, 19200, 38400, 57600, 115200, 230400, 460800, 500000, 921600, 1000000, 2000000}
}

// CheckBaud requires a settings file's key to be one of Bauds, or 0 for the device's default.
func CheckBaud(f *tomlfile.File, key string, baud int) {
	f.Require(baud == 0 || slices.Contains(Bauds(), baud), key, "is %d: use one of %v", baud, Bauds())
}

// ByteTime returns how long one byte takes on the wire, with its start and stop bits.
func ByteTime(baud int) time.Duration { return 10 * time.Second / time.Duration(baud) }

// Port is an open port with 8 data bits, no parity, 1 stop bit, no flow control, and DTR and RTS high.
// One goroutine may read while another writes.
type Port struct {
	Path string
	Baud int
	// Latency is how long a USB adapter may hold input back, as read back from it. It is 0 if there is no such timer.
	Latency time.Duration

	line    io.ReadWriteCloser
	control control
	buffer  [4096]byte
}

// Open claims a port. Its error names the cause and the remedy.
func Open(path string, baud int) (*Port, error) {
	if !slices.Contains(Bauds(), baud) {
		return nil, fmt.Errorf("%s cannot run at %d baud: use one of %v", path, baud, Bauds())
	}
	p := &Port{Path: path, Baud: baud}
	if err := p.open(); err != nil {
		return nil, err
	}
	return p, nil
}

// Read waits up to Timeout, and returns what came and when. The bytes hold until the next Read. No bytes and no
// error mean a quiet line. An error means that the port is gone, and is never io.EOF.
func (p *Port) Read() (data []byte, arrived units.Time, err error) {
	asked := clock.Now()
	count, err := p.line.Read(p.buffer[:])
	arrived = clock.Now()
	switch {
	case count > 0:
		return p.buffer[:count], arrived, nil
	case err != nil && !errors.Is(err, io.EOF):
		return nil, arrived, p.lost(err)
	case arrived.Sub(asked) < Timeout/2:
		// A timeout and a dead port both read as the end of a file, but a dead port says so at once.
		return nil, arrived, p.lost(errors.New("hung up"))
	}
	return nil, arrived, nil
}

// Write hands a few bytes to the system. It fails, and does not wait on, a port that has stopped taking them.
func (p *Port) Write(data []byte) error {
	count, err := p.write(data)
	if err != nil {
		return p.lost(err)
	} else if count < len(data) {
		return fmt.Errorf("%s has stopped taking bytes: unplug the device, and plug it in again", p.Path)
	}
	return nil
}

// Close releases the port. With a Read under way, it may take up to Timeout.
func (p *Port) Close() error { return errors.Join(p.line.Close(), p.control.close()) }

// LatencyFault says what is wrong with the port's latency and how to mend it, or returns empty strings.
func (p *Port) LatencyFault() (problem, remedy string) {
	if p.Latency <= time.Millisecond {
		return "", ""
	}
	return fmt.Sprintf("the USB adapter of %s holds input back for up to %v", p.Path, p.Latency),
		"install the rule that `handeye devices --udev-rule` prints, then plug the adapter in again"
}

func (p *Port) lost(cause error) error {
	return fmt.Errorf("%s is gone (%s): check its cable", p.Path, cause.Error())
}
