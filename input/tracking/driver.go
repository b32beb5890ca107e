package tracking

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/units"
)

// Defaults of a rig's settings.
const (
	DefaultSilence             = time.Second
	DefaultMaxRate units.Hertz = 2500
)

const (
	// startPatience is how long a device may take to send each body's first sample.
	startPatience = 3 * time.Second
	// settlePatience is how long samples may go to the clock mappings alone, until those have settled.
	settlePatience = 25 * time.Second
)

// Driver is an input.Driver and an input.HealthReporter for any Source.
type Driver struct {
	source   Source
	settings input.Tracker
	screen   units.Screen
	// surveying is set if there are no roles. Every body is then passed on, none is limited, and nothing is made up.
	surveying bool
	silence   time.Duration

	device   Device
	space    space
	batch    Batch
	governor governor
	// early holds what a survey got during Open, and failure what ended it, for the first Read.
	early   []input.Event
	failure error
	heard   units.Time
	// notice is the latest thing that the device said, until it is passed on. A survey passes each on once.
	notice, surveyed string
	// reviewed and reported are when overflow, and then all the counts, were last passed on.
	reviewed, reported units.Time

	// mutex guards what Health reads.
	mutex   sync.Mutex
	streams []*stream
	routes  map[[2]string][]*stream
	garbled int
}

// NewDriver returns a driver for settings that have passed their Check. The screen is the picture in which gaze is
// reported, unless the settings give a field of view.
func NewDriver(source Source, settings input.Tracker, screen units.Screen) *Driver {
	d := &Driver{source: source, settings: settings, screen: screen, silence: cmp.Or(settings.Silence.Duration(), DefaultSilence)}
	roles := settings.Streams()
	for _, role := range slices.Sorted(maps.Keys(roles)) {
		d.streams = append(d.streams, &stream{
			health: input.StreamHealth{Source: role}, body: cmp.Or(string(roles[role].Body), role), mount: roles[role].Mount(),
		})
	}
	if d.surveying = len(roles) == 0; d.surveying {
		d.silence = max(d.silence, startPatience)
	}
	return d
}

// Open implements input.Driver. It succeeds only once every role's body is heard from, and waits until
// their samples can be timed.
func (d *Driver) Open() (input.Info, error) {
	d.batch.Reset()
	device, err := d.source.Open(&d.batch)
	if err != nil {
		return input.Info{}, err
	}
	d.mutex.Lock()
	d.device, d.space, d.routes = device, newSpace(d.settings, device, d.screen), map[[2]string][]*stream{}
	for _, s := range d.streams {
		s.reconnect(clock.Now(), device)
	}
	d.mutex.Unlock()
	d.early, d.failure, d.notice = nil, nil, ""
	if err := d.awaitBodies(); err != nil {
		_ = d.source.Close() // the first error is the one to act on
		return input.Info{}, err
	}
	now := clock.Now()
	d.heard, d.reviewed, d.reported = now, now, now.Add(firstReport-reportInterval)
	return d.describe(), nil
}

func (d *Driver) awaitBodies() error {
	var keep func(input.Event)
	began := clock.Now()
	if d.surveying || d.device.Sporadic {
		keep = func(e input.Event) { d.early = append(d.early, e) }
	}
	garbled, remedy := 0, "check the driver's name, and close any other program that sets it up"
	for deadline := began.Add(max(startPatience, d.silence)); ; {
		d.take(keep)
		garbled, remedy = garbled+d.batch.Garbled, cmp.Or(d.batch.Complaint, remedy)
		unheard := slices.IndexFunc(d.streams, func(s *stream) bool { return s.heard == 0 })
		switch now := clock.Now(); {
		case d.device.Sporadic || len(d.early) > 0:
			return nil
		case d.failure != nil:
			return d.lost(d.failure)
		case !d.surveying && unheard < 0 && (now.Sub(began) > settlePatience || !d.isSettling(now)):
			return nil
		case now > deadline && len(d.routes) == 0 && garbled > 0:
			return fmt.Errorf("%s sent %d messages, but none in the form that was asked for: %s",
				d.settings.Device, garbled, remedy)
		case now > deadline && len(d.routes) == 0:
			return fmt.Errorf("%s sends no samples: %s", d.settings.Device, cmp.Or(d.notice, d.device.Hint))
		case now > deadline && unheard >= 0:
			return fmt.Errorf("%s sends no body %q for %s, only %s: bring it into view, or correct its body in the rig file",
				d.settings.Device, d.streams[unheard].body, d.streams[unheard].health.Source, d.bodies())
		}
		d.failure = d.poll()
	}
}

// isSettling reports whether a body that is still being heard from cannot be timed yet.
func (d *Driver) isSettling(now units.Time) bool {
	return slices.ContainsFunc(d.streams, func(s *stream) bool { return !s.sure && now.Sub(s.heard) < d.silence })
}

func (d *Driver) bodies() string {
	const mostShown = 24
	var names []string
	for route := range d.routes {
		name := fmt.Sprintf("%q", route[0])
		if route[1] != "" {
			name += fmt.Sprintf(" (%q)", route[1])
		}
		names = append(names, name)
	}
	if slices.Sort(names); len(names) > mostShown {
		names = append(names[:mostShown], "and more")
	}
	return strings.Join(names, ", ")
}

func (d *Driver) describe() input.Info {
	info := d.device.Info
	info.Details = map[string]string{"device": d.settings.Device, "bodies": d.bodies()}
	maps.Copy(info.Details, d.device.Details)
	maps.DeleteFunc(info.Details, func(_, value string) bool { return value == "" })
	if info.Stamps == "" {
		info.Stamps = "the device's clock, mapped by the least delay"
	}
	return info
}

// Read implements input.Driver.
func (d *Driver) Read(emit func(input.Event)) error {
	for _, e := range d.early {
		emit(e)
	}
	d.early = nil
	if d.failure == nil {
		d.failure = d.poll()
		d.take(emit)
	}
	now := clock.Now()
	// Only a read that has just come back empty, or with other bodies' samples, shows that a body is silent.
	looked := cmp.Or(d.batch.Arrived, now)
	if d.failure == nil && !d.device.Sporadic && looked.Sub(d.heard) > d.silence {
		d.failure = fmt.Errorf("%s has sent nothing new for %v: %s", d.settings.Device, d.silence, d.device.Hint)
	}
	if !d.surveying {
		d.review(looked, emit)
	} else if d.notice != d.surveyed {
		d.surveyed = d.notice
		emit(input.Event{Kind: input.Notice, Time: now, Arrived: now, Name: d.notice})
	}
	if d.failure != nil && (!d.surveying || !errors.Is(d.failure, io.EOF)) {
		return d.lost(d.failure)
	}
	return d.failure
}

// lost words a hang-up so that it is not taken for the end of a recording.
func (d *Driver) lost(err error) error {
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s hung up: start its server again", d.settings.Device)
	}
	return err
}

func (d *Driver) poll() error {
	d.governor.rest(d.batch.Arrived)
	d.batch.Reset()
	return d.source.Poll(&d.batch)
}

// Close implements input.Driver.
func (d *Driver) Close() error { return d.source.Close() }

// IsUnhurried implements input.Unhurried.
func (d *Driver) IsUnhurried() bool { return d.device.Unhurried }

// Health implements input.HealthReporter.
func (d *Driver) Health() []input.StreamHealth {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	health := make([]input.StreamHealth, len(d.streams))
	for i, s := range d.streams {
		health[i] = s.snapshot(d.garbled)
	}
	return health
}
