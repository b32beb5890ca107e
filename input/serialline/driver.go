package serialline

import (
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

// Device is what a Driver needs to know of one kind of serial device.
type Device interface {
	// Start readies a device on a port that has just been opened, and names it. It calls Line.Use first.
	Start(line *Line, info *input.Info) error
}

// Watcher is a Device that can tell when it has gone. A plain serial port cannot: it only falls silent.
type Watcher interface {
	// Watch is called after each quiet read. An error means that the device is lost.
	Watch(line *Line, silence time.Duration) error
}

// Line is an open port with its decoder.
type Line struct {
	*serialport.Port

	stream *Stream
	heard  units.Time
	// early holds what happened during Start, for the first Read.
	early []input.Event
}

// Use sets the decoder, and forgets all that was read before.
func (l *Line) Use(decoder Decoder) {
	l.stream, l.early = NewStream(decoder, serialport.ByteTime(l.Baud)), nil
}

// Await decodes input until done returns true or the time is up, and reports which.
func (l *Line) Await(limit time.Duration, done func() bool) (bool, error) {
	for deadline := clock.Now().Add(limit); !done(); {
		if clock.Now() > deadline {
			return false, nil
		}
		if _, _, err := l.read(func(e input.Event) { l.early = append(l.early, e) }); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (l *Line) read(emit func(input.Event)) (quiet bool, now units.Time, err error) {
	data, now, err := l.Read()
	if err != nil {
		return false, now, err
	}
	if len(data) > 0 {
		l.heard = now
	}
	l.stream.Feed(data, now, emit)
	return len(data) == 0, now, nil
}

// Driver is an input.Driver for any Device.
type Driver struct {
	path   string
	baud   int
	device Device

	line             *Line
	checked, noticed units.Time
}

// NewDriver returns a driver for the device on a port.
func NewDriver(path string, baud int, device Device) *Driver {
	return &Driver{path: path, baud: baud, device: device}
}

// Open implements input.Driver.
func (d *Driver) Open() (input.Info, error) {
	port, err := serialport.Open(d.path, d.baud)
	if err != nil {
		return input.Info{}, err
	}
	info := Describe(port)
	d.line = &Line{Port: port, heard: clock.Now()}
	if err := d.device.Start(d.line, &info); err != nil {
		_ = port.Close()
		return input.Info{}, err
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
	d.line.early = nil
	quiet, now, err := d.line.read(emit)
	if err != nil {
		return err
	}
	if now.Sub(d.checked) >= serialport.Timeout {
		d.checked = now
		d.reportLosses(now, emit)
	}
	if watcher, ok := d.device.(Watcher); ok && quiet {
		return watcher.Watch(d.line, now.Sub(d.line.heard))
	}
	return nil
}

func (d *Driver) reportLosses(now units.Time, emit func(input.Event)) {
	if count := d.line.Overruns(); count > 0 {
		emit(input.Event{Kind: input.Overflow, Time: now, Arrived: now, ID: count})
	}
	if noise := d.line.stream.Noise; noise > 0 && now.Sub(d.noticed) >= noticeInterval {
		d.noticed, d.line.stream.Noise = now, 0
		emit(input.Event{Kind: input.Notice, Time: now, Arrived: now, ID: noise, Name: fmt.Sprintf(
			"skipped %d bytes from %s that made no packet: if this goes on, check the driver's name, the baud rate and the cable", noise, d.path)})
	}
}

// Close implements input.Driver.
func (d *Driver) Close() error { return d.line.Close() }
