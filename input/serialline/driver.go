package serialline

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/internal/serialport"
	"handeye/units"
)

// noticeInterval keeps a noisy line from flooding the experimenter.
const noticeInterval = 5 * time.Second

// ErrNoAnswer is how a Device's Start has the next rate tried.
var ErrNoAnswer = errors.New("no device of that kind answers")

// Device is what a Driver needs to know of one kind of serial device.
type Device interface {
	// Start readies a device on a port that has just been opened, and names it. It calls Line.Use first.
	Start(line *Line, info *input.Info) error
}

// Watcher is a Device that has a sign of its own for having gone.
type Watcher interface {
	// Watch is called after each quiet read. An error means that the device is lost.
	Watch(line *Line) error
}

// Driver is an input.Driver for any Device. It is also input.Callable and input.Noisy.
type Driver struct {
	caller

	path   string
	bauds  []int
	device Device

	line                   *Line
	emit, vetted           func(input.Event)
	read, checked, noticed units.Time
	noise, unreported      int
}

// NewDriver returns a driver for the device on a port, at the first of the rates at which it answers.
func NewDriver(path string, device Device, bauds ...int) *Driver {
	d := &Driver{path: path, bauds: bauds, device: device, caller: caller{pings: make(chan struct{}, 1)}}
	d.vetted = func(e input.Event) {
		e.Uncertain = e.Uncertain || (e.Kind == input.TouchDown || e.Kind == input.KeyDown) && d.heldBack(&e)
		d.emit(e)
	}
	return d
}

// Open implements input.Driver.
func (d *Driver) Open() (input.Info, error) {
	for _, baud := range d.bauds {
		if info, err := d.open(baud); !errors.Is(err, ErrNoAnswer) {
			return info, err
		}
	}
	return input.Info{}, fmt.Errorf("%w on %s at %v baud: check its power and the port's name", ErrNoAnswer, d.path, d.bauds)
}

func (d *Driver) open(baud int) (input.Info, error) {
	port, err := serialport.Open(d.path, baud)
	if err != nil {
		return input.Info{}, err
	}
	info := Describe(port)
	d.line = &Line{Port: port}
	if err := d.device.Start(d.line, &info); err != nil {
		_ = port.Close()
		return input.Info{}, err
	}
	if d.read = clock.Now(); d.line.Pulse != nil {
		d.start(d.line)
	}
	return info, nil
}

// Describe returns the part of a device's Info that its port decides.
func Describe(port *serialport.Port) input.Info {
	info := input.Info{
		Stamps:  "arrival less time on the wire",
		Details: map[string]string{"port": port.Path, "baud": strconv.Itoa(port.Baud)},
	}
	if port.Latency > 0 {
		info.Details["adapter_latency"] = port.Latency.String()
	}
	if problem, remedy := port.LatencyFault(); problem != "" {
		info.Faults = append(info.Faults, input.Fault{Problem: problem, Remedy: remedy})
	}
	return info
}

// Read implements input.Driver.
func (d *Driver) Read(emit func(input.Event)) error {
	for _, e := range d.line.early {
		emit(e)
	}
	d.line.early, d.emit = nil, emit
	data, now, err := d.line.Read()
	if err != nil {
		return err
	}
	stream, quiet, took := d.line.stream, len(data) == 0, now.Sub(d.read)
	stream.Feed(data, now, d.vetted)
	d.read, d.noise, d.unreported, stream.Noise = now, stream.Noise, d.unreported+stream.Noise, 0
	d.reportLosses(now)
	if pulse := d.line.Pulse; pulse != nil && !d.follow(stream.packet.Arrived, took, quiet) {
		return pulse.Silent(d.line)
	}
	if watcher, ok := d.device.(Watcher); ok && quiet {
		return watcher.Watch(d.line)
	}
	return nil
}

// Noise implements input.Noisy.
func (d *Driver) Noise() int { return d.noise }

// reportLosses does not wait during a call, which means that a trial may be about to run out for want of those bytes.
func (d *Driver) reportLosses(now units.Time) {
	called := d.calling.Load()
	if called || now.Sub(d.checked) >= serialport.Timeout {
		d.checked = now
		if count := d.line.Overruns(); count > 0 {
			d.noise += count
			d.emit(input.Event{Kind: input.Overflow, Time: now, Arrived: now, ID: count})
		}
	}
	if d.unreported > 0 && (now.Sub(d.noticed) >= noticeInterval || called && d.noise == 0) {
		d.emit(input.Event{Kind: input.Notice, Time: now, Arrived: now, ID: d.unreported, Name: fmt.Sprintf(
			"skipped %d bytes from %s that made no packet: if this goes on, check the driver's name, the baud rate and the cable", d.unreported, d.path)})
		d.noticed, d.unreported = now, 0
	}
}

// Close implements input.Driver.
func (d *Driver) Close() error {
	if d.line.Pulse != nil {
		d.end()
		d.line.Pulse = nil
	}
	return d.line.Close()
}
