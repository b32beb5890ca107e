// Package trigger sends markers as TTL pulses through a serial trigger box.
package trigger

import (
	"cmp"
	"strconv"
	"sync/atomic"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/internal/clock"
	"handeye/internal/priority"
	"handeye/internal/serialport"
)

// Source is that of the events that a Line reports.
const Source = "trigger"

const (
	defaultBaud    = 115200
	defaultPulseMS = 10
	// queueLength is short, because a marker that has waited longer is of no use.
	queueLength   = 16
	retryInterval = 250 * time.Millisecond
	closeLimit    = 3 * time.Second
)

// Line is a display.MarkerSink. It reports each code as a MarkerSent event, whose Time and Arrived were read just
// before and just after the write. Markers that could not be sent are counted in an Overflow. When the box is
// unplugged, it reports DeviceLost and keeps trying to reconnect.
type Line struct {
	options display.TriggerOptions
	push    func(input.Event)
	markers chan display.Marker
	dropped atomic.Int32
	stop    chan struct{}
	done    chan struct{}
}

// Open connects to the box and clears its lines.
func Open(options display.TriggerOptions, push func(input.Event)) (*Line, input.Info, error) {
	options.Baud, options.Pulse = cmp.Or(options.Baud, defaultBaud), cmp.Or(options.Pulse, defaultPulseMS)
	l := &Line{options: options, push: push, markers: make(chan display.Marker, queueLength), stop: make(chan struct{}), done: make(chan struct{})}
	port, err := l.connect()
	if err != nil {
		return nil, input.Info{}, err
	}
	go l.keep(port)
	return l, input.Info{Name: "TTL trigger box", Stamps: "the write to the port", Details: map[string]string{
		"port": port.Path, "baud": strconv.Itoa(port.Baud), "pulse": options.Pulse.Duration().String(),
	}}, nil
}

// Send implements display.MarkerSink. A code of 0 would change no line, and is not sent.
func (l *Line) Send(marker display.Marker) {
	if marker.Code == 0 {
		return
	}
	select {
	case l.markers <- marker:
	default:
		l.dropped.Add(1)
	}
}

// Close sends what is waiting and releases the box. It gives up on a port that has stopped taking bytes.
func (l *Line) Close() {
	close(l.stop)
	select {
	case <-l.done:
	case <-time.After(closeLimit):
	}
}

func (l *Line) connect() (*serialport.Port, error) {
	port, err := serialport.Open(l.options.Port(), l.options.Baud)
	if err != nil {
		return nil, err
	}
	time.Sleep(l.options.Startup.Duration())
	if err := l.clear(port); err != nil {
		_ = port.Close()
		return nil, err
	}
	return port, nil
}

func (l *Line) keep(port *serialport.Port) {
	defer close(l.done)
	priority.ClaimInputThread()
	for {
		err := l.serve(port)
		if err == nil {
			return
		}
		l.report(input.Event{Kind: input.DeviceLost, Name: err.Error()})
		if port = l.reconnect(); port == nil {
			return
		}
		l.report(input.Event{Kind: input.DeviceFound, Name: port.Path})
	}
}

// serve sends markers until the line is closed or lost, and closes the port.
func (l *Line) serve(port *serialport.Port) error {
	lost, release := watch(port)
	defer release()
	for {
		var err error
		select {
		case marker := <-l.markers:
			err = l.pulse(port, marker)
		case err = <-lost:
		case <-l.stop:
			if len(l.markers) > 0 {
				continue
			}
			if l.options.ClosingByte != 0 {
				_ = port.Write([]byte{byte(l.options.ClosingByte)}) // there is nobody left to tell
			}
			return nil
		}
		l.reportDropped()
		if err != nil {
			return err
		}
	}
}

// watch reads the port, which drains whatever the box says and notices an unplugging between markers.
func watch(port *serialport.Port) (lost <-chan error, release func()) {
	var released atomic.Bool
	result, stopped := make(chan error, 1), make(chan struct{})
	go func() {
		defer close(stopped)
		for !released.Load() {
			if _, _, err := port.Read(); err != nil {
				result <- err
				return
			}
			time.Sleep(time.Millisecond) // at real-time priority, a box that floods could hold a processor
		}
	}()
	return result, func() {
		released.Store(true)
		<-stopped
		_ = port.Close()
	}
}

// pulse holds a code for its whole length and then rests for half as long, so that an amplifier sees each one.
func (l *Line) pulse(port *serialport.Port, marker display.Marker) error {
	code, length := []byte{marker.Code}, l.options.Pulse.Duration()
	sent := clock.Now()
	if err := port.Write(code); err != nil {
		l.dropped.Add(1)
		return err
	}
	l.push(input.Event{Kind: input.MarkerSent, Source: Source, Time: sent, Arrived: clock.Now(), ID: int(marker.Code), Name: marker.Name})
	time.Sleep(length)
	err := l.clear(port)
	time.Sleep(length / 2)
	return err
}

func (l *Line) clear(port *serialport.Port) error {
	if l.options.SelfClearing {
		return nil
	}
	return port.Write([]byte{0})
}

// reconnect returns nil if the line is closed first. Markers that come meanwhile are dropped: sent late, they would
// mark the wrong moment.
func (l *Line) reconnect() *serialport.Port {
	for {
		var port *serialport.Port
		stopped := false
		select {
		case <-l.stop:
			stopped = true
		case <-time.After(retryInterval):
			port, _ = l.connect() // the cause has been reported already
		}
		for range len(l.markers) {
			<-l.markers
			l.dropped.Add(1)
		}
		if l.reportDropped(); stopped || port != nil {
			return port
		}
	}
}

func (l *Line) reportDropped() {
	if count := l.dropped.Swap(0); count > 0 {
		l.report(input.Event{Kind: input.Overflow, ID: int(count)})
	}
}

func (l *Line) report(e input.Event) {
	e.Source, e.Time = Source, clock.Now()
	e.Arrived = e.Time
	l.push(e)
}
