package lsl

import (
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"handeye/display"
	"handeye/units"
)

const (
	// outletBuffer is in seconds or, for a stream of events, hundreds of samples.
	outletBuffer = 360
	markerQueue  = 4096
	// lingerTime lets the last samples leave: liblsl drops what is unsent when an outlet is destroyed.
	lingerTime = 250 * time.Millisecond
)

// outlet is one stream that we send.
type outlet struct {
	lib    *library
	handle uintptr
}

func openOutlet(lib *library, name, kind string, channels int, rate units.Hertz, format int32) (outlet, error) {
	// With an id that stays the same, a recorder takes the stream up again when a session is resumed.
	host, _ := os.Hostname() // the name alone will do
	o := outlet{lib: lib}
	if info := lib.createInfo(name, kind, int32(channels), float64(rate), format, "handeye/"+host+"/"+name); info != 0 {
		o.handle = lib.createOutlet(info, 0, outletBuffer)
		lib.destroyInfo(info)
	}
	if o.handle == 0 {
		return o, fmt.Errorf("cannot open the LSL stream %q: close other programs that send streams, or widen PortRange in lsl_api.cfg", name)
	}
	return o, nil
}

func (o outlet) pushText(text string, at units.Time) bool {
	terminated := append([]byte(text), 0)
	var pinner runtime.Pinner
	defer pinner.Unpin()
	first := &terminated[0]
	pinner.Pin(first)
	return o.lib.pushTexts(o.handle, &first, o.lib.theirTime(at)) == 0
}

func (o outlet) pushNumbers(values []float64, at units.Time) bool {
	return o.lib.pushNumbers(o.handle, &values[0], o.lib.theirTime(at)) == 0
}

func (o outlet) isHeard() bool { return o.lib.hasConsumers(o.handle) != 0 }

func (o outlet) close() { o.lib.destroyOutlet(o.handle) }

// Markers is a display.MarkerSink. It sends each marker on two streams of type Markers: its name on NAME, and its
// code on NAME-codes. Each is stamped with the marker's own time, however late it leaves.
type Markers struct {
	names, codes outlet
	queue        chan display.Marker
	done         chan struct{}
	dropped      atomic.Int64
}

// OpenMarkers announces the two streams.
func OpenMarkers(name string) (*Markers, error) {
	if strings.TrimSpace(name) == "" || strings.ContainsAny(name, "'\x00") {
		return nil, fmt.Errorf("%q cannot name an LSL stream: use a word such as handeye", name)
	}
	lib, err := load()
	if err != nil {
		return nil, err
	}
	m := &Markers{queue: make(chan display.Marker, markerQueue), done: make(chan struct{})}
	if m.names, err = openOutlet(lib, name, "Markers", 1, 0, formatText); err != nil {
		return nil, err
	}
	if m.codes, err = openOutlet(lib, name+"-codes", "Markers", 1, 0, formatInt32); err != nil {
		m.names.close()
		return nil, err
	}
	go m.send()
	return m, nil
}

// Send implements display.MarkerSink.
func (m *Markers) Send(marker display.Marker) {
	select {
	case m.queue <- marker:
	default:
		m.dropped.Add(1)
	}
}

func (m *Markers) send() {
	defer close(m.done)
	for marker := range m.queue {
		if marker.Name == "" {
			marker.Name = strconv.Itoa(int(marker.Code))
		}
		sent := m.names.pushText(marker.Name, marker.Time)
		if marker.Code != 0 {
			sent = m.codes.pushNumbers([]float64{float64(marker.Code)}, marker.Time) && sent
		}
		if !sent {
			m.dropped.Add(1)
		}
	}
}

// Close sends what is waiting, and ends the streams. Its error counts any markers that were never sent.
func (m *Markers) Close() error {
	close(m.queue)
	if <-m.done; m.names.isHeard() || m.codes.isHeard() {
		time.Sleep(lingerTime)
	}
	m.names.close()
	m.codes.close()
	if dropped := m.dropped.Load(); dropped > 0 {
		return fmt.Errorf("%d markers never reached LSL: take their times from the journal", dropped)
	}
	return nil
}
