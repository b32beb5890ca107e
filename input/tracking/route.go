package tracking

import (
	"cmp"
	"slices"
	"strings"

	"handeye/input"
	"handeye/internal/clock"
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
	if d.batch.JumpedAfter != 0 {
		d.followJump(emit)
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

// followJump acts on a source's own word that the device's clock has jumped.
func (d *Driver) followJump(emit func(input.Event)) {
	now := cmp.Or(d.batch.Arrived, clock.Now())
	for _, s := range d.streams {
		if s.restart(now.Add(exchangeSettling)); emit == nil {
			continue
		}
		if s.health.Restarts++; !d.surveying {
			s.retract(d.batch.JumpedAfter.Add(-d.settings.Delay.Duration()), now, emit)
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
	var at units.Time
	var isNew bool
	if d.device.Sporadic {
		at, s.last.Time, continuing = eventTime(sample, arrived), 0, false
	} else if at, isNew = s.stampOf(sample, &d.batch); !isNew {
		s.health.Repeated++
		return
	}
	admitted := d.surveying || s.admit(sample, arrived, d.maxRate())
	s.hear(arrived)
	d.heard = arrived
	if !admitted {
		s.health.Excess++
		return
	}
	if !d.device.Sporadic && s.isLate(sample, at, arrived) {
		s.health.Late++
	}
	e := input.Event{Kind: sample.Kind, Time: at.Add(-d.settings.Delay.Duration()), Arrived: arrived, DeviceTime: sample.Stamp}
	e.Invalid = sample.Invalid || !d.space.place(&e, sample, s.mount)
	if !d.surveying && !d.device.Sporadic {
		s.vouch(&e, emit)
	}
	s.pass(&e, continuing)
	if e.Kind != input.ValueSample {
		emit(e)
		return
	}
	invalid := e.Invalid
	for i, value := range sample.Values {
		if e.ID, e.X, e.Invalid = i+1, value, invalid; sample.Invalid || !finite(value) {
			e.X, e.Invalid = 0, true
		}
		emit(e)
	}
	for i, text := range sample.Texts {
		e.ID, e.Name = i+1, text
		emit(e)
	}
}
