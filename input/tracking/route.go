package tracking

import (
	"cmp"
	"slices"
	"strings"

	"handeye/input"
	"handeye/units"
)

// take passes the batch's samples to their streams. With no emit they only train the clock mappings.
func (d *Driver) take(emit func(input.Event)) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if emit != nil {
		d.garbled += d.batch.Garbled
	}
	if d.batch.Notice != "" {
		d.notice = d.batch.Notice
	}
	for i := range d.batch.Samples {
		sample := &d.batch.Samples[i]
		for _, s := range d.route(sample) {
			if emit != nil {
				d.deliver(s, sample, emit)
				continue
			}
			counts := s.health
			s.stampOf(sample, &d.batch)
			s.health, s.heard, s.allowance = counts, d.batch.Arrived, burstSeconds*float64(d.maxRate())
		}
	}
}

func (d *Driver) maxRate() units.Hertz { return cmp.Or(d.settings.MaxRate, DefaultMaxRate) }

func (d *Driver) route(sample *Sample) []*stream {
	key := [2]string{sample.Body, sample.Alias}
	streams, known := d.routes[key]
	if known || len(d.routes) >= MaxBodies {
		return streams
	}
	// A body whose name is exact wins over one that differs in case.
	for _, s := range d.streams {
		if s.body == sample.Body || !d.surveying && (s.body == sample.Alias || s.heard == 0 && matches(s.body, sample)) {
			streams = append(streams, s)
			d.unroute(s)
		}
	}
	if d.surveying && streams == nil {
		streams = []*stream{{health: input.StreamHealth{Source: sample.Body}, body: sample.Body, mount: input.Stream{}.Mount()}}
		d.streams = append(d.streams, streams...)
	}
	d.routes[key] = streams
	return streams
}

func matches(body string, sample *Sample) bool {
	return strings.EqualFold(body, sample.Body) || strings.EqualFold(body, sample.Alias)
}

// unroute keeps two bodies from ever feeding one stream.
func (d *Driver) unroute(s *stream) {
	for key, streams := range d.routes {
		d.routes[key] = slices.DeleteFunc(streams, func(other *stream) bool { return other == s })
	}
}

func (d *Driver) deliver(s *stream, sample *Sample, emit func(input.Event)) {
	arrived, continuing := d.batch.Arrived, s.heard != 0 && s.last.Arrived >= s.connected
	if d.governor.isFlooded() && !d.surveying {
		s.health.Excess++
		s.running, d.heard = false, arrived
		return
	}
	if d.device.Sporadic {
		// Events may share a stamp or be dated back, and have no pace by which to miss one.
		s.running, s.last.Time, continuing = false, 0, false
		s.clock.Forget()
	}
	at, isNew := s.stampOf(sample, &d.batch)
	if !isNew {
		s.health.Repeated++
		return
	}
	admitted := d.surveying || s.admit(arrived, d.maxRate())
	s.hear(arrived)
	d.heard = arrived
	if !admitted {
		s.health.Excess++
		return
	}
	if arrived.Sub(at) > lateAfter+sample.Age && !d.device.Sporadic {
		s.health.Late++
	}
	e := input.Event{Kind: sample.Kind, Time: at.Add(-d.settings.Delay.Duration()), Arrived: arrived, DeviceTime: sample.Stamp}
	e.Invalid = sample.Invalid || !d.space.place(&e, sample, s.mount)
	s.pass(&e, continuing)
	if e.Kind != input.ValueSample {
		emit(e)
		return
	}
	for i, value := range sample.Values {
		e.ID, e.X, e.Invalid = i+1, value, sample.Invalid || !finite(value)
		if e.Invalid {
			e.X = 0
		}
		emit(e)
	}
	for i, text := range sample.Texts {
		e.ID, e.Name = i+1, text
		emit(e)
	}
}
