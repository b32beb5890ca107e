package serialport

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"handeye/internal/devicefile"
)

// control is a second descriptor of the port, since tarm/serial hides its own.
type control struct {
	descriptor int
	overruns   int32
}

func (c *control) close() error { return unix.Close(c.descriptor) }

func (p *Port) open() error {
	descriptor, err := unix.Open(p.Path, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return devicefile.Explain(p.Path, err)
	}
	p.control = control{descriptor: descriptor}
	if err := p.claim(); err != nil {
		_ = p.control.close()
		return err
	}
	p.control.askLowLatency()
	p.Latency = latencyTimer("/sys/bus/usb-serial/devices", p.Path)
	p.Overruns() // the kernel's counts run on from earlier users
	return nil
}

func (p *Port) claim() (err error) {
	descriptor := p.control.descriptor
	if _, err := unix.IoctlGetTermios(descriptor, unix.TCGETS); err != nil {
		return fmt.Errorf("%s is not a working serial port: see `handeye devices` for those that are", p.Path)
	}
	// The lock comes first, so that a refused second user changes none of the first one's settings.
	if err := unix.Flock(descriptor, unix.LOCK_EX|unix.LOCK_NB); err != nil {
		return devicefile.Explain(p.Path, err)
	}
	if p.line, err = openLine(p.Path, p.Baud); err != nil {
		return err
	}
	// TIOCEXCL also keeps out programs that ignore locks. A pseudo-terminal, known by having no modem lines, is
	// spared: there it would outlast a crash.
	if unix.IoctlSetPointerInt(descriptor, unix.TIOCMBIS, unix.TIOCM_DTR|unix.TIOCM_RTS) == nil {
		_ = unix.IoctlSetInt(descriptor, unix.TIOCEXCL, 0)
	}
	return nil
}

// write uses the descriptor that never waits. What a full port still holds would leave late, and is discarded.
func (p *Port) write(data []byte) (int, error) {
	count, err := unix.Write(p.control.descriptor, data)
	if errors.Is(err, unix.EAGAIN) || err == nil && count < len(data) {
		return 0, unix.IoctlSetInt(p.control.descriptor, unix.TCFLSH, unix.TCOFLUSH)
	}
	return count, err
}

// askLowLatency sets ASYNC_LOW_LATENCY, which takes an FTDI adapter's timer from 16 ms to 1 ms. Whether it worked
// is judged by reading the timer back.
func (c *control) askLowLatency() {
	const flags, lowLatency = 4, 0x2000
	var settings [18]int32 // struct serial_struct
	if devicefile.Control(c.descriptor, unix.TIOCGSERIAL, unsafe.Pointer(&settings)) == nil {
		settings[flags] |= lowLatency
		_ = devicefile.Control(c.descriptor, unix.TIOCSSERIAL, unsafe.Pointer(&settings))
	}
}

func latencyTimer(adapters, path string) time.Duration {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	text, _ := os.ReadFile(filepath.Join(adapters, filepath.Base(path), "latency_timer")) // only FTDI has one
	timer, _ := time.ParseDuration(strings.TrimSpace(string(text)) + "ms")
	return timer
}

// Overruns returns how often the UART or the kernel lost input since the last call. That includes bytes that noise
// deformed, which the port is set to drop.
func (p *Port) Overruns() int {
	const deformed, inUART, inKernel = 6, 7, 10
	var counts [20]int32 // struct serial_icounter_struct
	if devicefile.Control(p.control.descriptor, unix.TIOCGICOUNT, unsafe.Pointer(&counts)) != nil {
		return 0
	}
	before := p.control.overruns
	p.control.overruns = counts[deformed] + counts[inUART] + counts[inKernel]
	return int(p.control.overruns - before)
}

// Powered reports whether the device holds DSR high. On a three-wire cable it never does.
func (p *Port) Powered() bool {
	lines, err := unix.IoctlGetUint32(p.control.descriptor, unix.TIOCMGET)
	return err == nil && lines&unix.TIOCM_DSR != 0
}
