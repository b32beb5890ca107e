package trigger

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/input/inputtest"
	"handeye/internal/clock"
	"handeye/internal/ptytest"
	"handeye/internal/tomlfile"
	"handeye/units"
)

type bench struct {
	*ptytest.Cable
	line     *Line
	received chan byte
	events   chan input.Event
}

func newBench(t testing.TB, options display.TriggerOptions) *bench {
	b := &bench{received: make(chan byte, 4096), events: make(chan input.Event, 4096)}
	b.Cable = ptytest.New(t, func(far *os.File) {
		for one := make([]byte, 1); ; b.received <- one[0] {
			if _, err := far.Read(one); err != nil {
				return
			}
		}
	})
	options.Device = "ttl:" + b.Path
	var err error
	if b.line, _, err = Open(options, func(e input.Event) { b.events <- e }); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *bench) expect(t testing.TB, want ...byte) {
	t.Helper()
	for i, code := range want {
		if got := <-b.received; got != code {
			t.Fatalf("byte %d of %v was %d", i, want, got)
		}
	}
}

func TestEachCodeIsOneRawByteHeldForItsPulse(t *testing.T) {
	b := newBench(t, display.TriggerOptions{ClosingByte: 255})
	asked := clock.Now()
	for _, code := range []byte{200, 0, 200, 10} {
		b.line.Send(display.Marker{Code: code, Name: "target"})
	}
	b.line.Close()
	b.expect(t, 0, 200, 0, 200, 0, 10, 0, 255)
	earliest := asked
	for _, code := range []int{200, 200, 10} {
		e := <-b.events
		if e.Kind != input.MarkerSent || e.ID != code || e.Name != "target" || e.Time < earliest || e.Arrived < e.Time {
			t.Errorf("got %+v, wanted code %d from %d", e, code, earliest)
		}
		earliest = e.Time.Add(15 * time.Millisecond)
	}
}

func TestASelfClearingBoxGetsNoZeros(t *testing.T) {
	b := newBench(t, display.TriggerOptions{SelfClearing: true})
	defer b.line.Close()
	b.line.Send(display.Marker{Code: 1})
	b.line.Send(display.Marker{Code: 2})
	b.expect(t, 1, 2)
}

func TestAMarkerForAnUnpluggedBoxIsCountedAndNeverSentLate(t *testing.T) {
	b := newBench(t, display.TriggerOptions{})
	defer b.line.Close()
	b.expect(t, 0)
	b.Unplug()
	inputtest.Expect(t, []input.Event{<-b.events}, "device_lost")
	b.line.Send(display.Marker{Code: 1})
	b.Plug()
	inputtest.Expect(t, []input.Event{<-b.events, <-b.events}, "overflow; device_found")
	b.line.Send(display.Marker{Code: 2})
	b.expect(t, 0, 2, 0)
}

func TestAFloodNeitherBlocksNorAllocatesAndIsAccountedFor(t *testing.T) {
	b := newBench(t, display.TriggerOptions{Pulse: 1})
	asked := 0
	inputtest.NoAllocation(t, func() {
		for range 100 {
			b.line.Send(display.Marker{Code: 7})
			asked++
		}
	})
	b.line.Close()
	for range len(b.events) {
		if e := <-b.events; e.Kind == input.Overflow {
			asked -= e.ID
		} else {
			asked--
		}
	}
	if asked != 0 {
		t.Errorf("%d markers are unaccounted for", asked)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		`device = "/dev/ttyUSB0"`:             `write "ttl:"`,
		"baud = 9600":                         `write "ttl:"`,
		"device = 'ttl:COM3'\nbaud = 14400":   "rig:3: trigger.baud is 14400",
		"device = 'ttl:COM3'\npulse_ms = 0.0": "from 1 to 100",
	} {
		var rig struct {
			Trigger display.TriggerOptions `toml:"trigger"`
		}
		file := tomlfile.File{Name: "rig", Text: []byte("[trigger]\n" + text)}
		if err := file.Decode(&rig); err != nil {
			t.Fatal(err)
		}
		if rig.Trigger.Check(&file, "trigger"); file.Err() == nil || !strings.Contains(file.Err().Error(), want) {
			t.Errorf("%s gave %v", text, file.Err())
		}
	}
}

// BenchmarkSendToWrite measures how long a marker waits between Send and its write.
func BenchmarkSendToWrite(b *testing.B) {
	box := newBench(b, display.TriggerOptions{Pulse: 1, SelfClearing: true})
	defer box.line.Close()
	var waits []units.Time
	for b.Loop() {
		time.Sleep(5 * time.Millisecond)
		asked := clock.Now()
		box.line.Send(display.Marker{Code: 1})
		waits = append(waits, (<-box.events).Arrived-asked)
		<-box.received
	}
	slices.Sort(waits)
	b.ReportMetric(float64(waits[len(waits)/2])/1e3, "median-µs")
	b.ReportMetric(float64(waits[len(waits)*99/100])/1e3, "p99-µs")
}
