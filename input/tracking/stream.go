package tracking

import (
	"time"

	"handeye/input"
	"handeye/units"
)

const (
	// lateAfter is over one frame of any display.
	lateAfter = 20 * time.Millisecond
	// A body that has sent nothing for staleAfter, and for stalePeriods of its own, has lost track.
	staleAfter   = 50 * time.Millisecond
	stalePeriods = 4
	// burstSeconds of samples may come at once without meeting the rate limit, as they do after a stall.
	burstSeconds = 2
	// Each textCost bytes of text count as one more sample towards it.
	textCost = 256
)

// stream turns one body's samples into one role's events.
type stream struct {
	health input.StreamHealth
	body   string
	mount  units.Pose

	timing
	// pace is that of the samples' stamps, and deliveries that of their arrivals, which may come in chunks.
	pace, deliveries pace
	// last is the latest event passed on, and number that of the latest new sample.
	last   input.Event
	number int64
	vouching
	// heard is when a new sample last arrived, or 0 if none has on this connection.
	heard units.Time
	stale bool
	// connected is when this connection began.
	connected units.Time

	allowance float64
	// span and intervals give the true rate.
	span      time.Duration
	intervals int
	// told is the health as the experimenter last heard it, and excessTold the excess already reported as overflow.
	told       input.StreamHealth
	excessTold int
}

// reconnect forgets what held only for the last connection.
func (s *stream) reconnect(now units.Time, device Device) {
	s.restart(0)
	s.tellsJumps, s.vouching = device.TellsJumps, vouching{}
	s.heard, s.connected, s.pace, s.deliveries = 0, now, pace{}, pace{}
}

// stampOf returns a sample's time on our clock, or false if the sample is not new.
func (s *stream) stampOf(sample *Sample, batch *Batch) (units.Time, bool) {
	before := s.stamp
	at, isNew, jumped := s.timeOf(sample, batch)
	if !isNew {
		return 0, false
	}
	if jumped {
		s.health.Restarts++
	}
	if s.running {
		lost := s.pace.step(time.Duration(s.stamp - before))
		if sample.Numbered {
			lost = int(max(0, sample.Number-s.number-1))
		} else if sample.Clockless {
			lost = 0 // its gaps are as likely delays
		}
		s.health.Lost += lost
	}
	s.number, s.running = sample.Number, true
	return at, true
}

// isLate sets the device's usual delay aside, which an exchanged time includes.
func (s *stream) isLate(sample *Sample, at, arrived units.Time) bool {
	if !sample.Clockless {
		at = s.clock.Map(sample.Stamp)
	}
	return arrived.Sub(at) > lateAfter+sample.Age
}

// hear notes the arrival of a new sample.
func (s *stream) hear(arrived units.Time) {
	if wait := arrived.Sub(s.heard); s.heard != 0 && wait > time.Millisecond/2 {
		s.deliveries.step(wait)
	}
	s.heard = arrived
}

// admit applies the rate limit to a new sample.
func (s *stream) admit(sample *Sample, arrived units.Time, limit units.Hertz) bool {
	burst, cost := burstSeconds*float64(limit), 1
	for _, text := range sample.Texts {
		cost += len(text) / textCost
	}
	if s.heard == 0 {
		s.allowance = burst
	}
	s.allowance = min(s.allowance+arrived.Sub(s.heard).Seconds()*float64(limit), burst)
	if s.allowance < float64(cost) {
		return false
	}
	s.allowance -= float64(cost)
	return true
}

// pass counts an event and keeps its time rising, which a mapping that is still settling would not.
func (s *stream) pass(e *input.Event, continuing bool) {
	e.Source, e.Time = s.health.Source, max(e.Time, s.last.Time+1)
	if continuing {
		s.span += e.Time.Sub(s.last.Time)
		s.intervals++
	}
	s.health.Samples++
	if e.Uncertain {
		s.health.Untimed++
	} else if e.Invalid {
		s.health.Invalid++
	}
	s.last, s.stale = *e, false
}

// isOverdue reports whether a body has been silent for longer than its pace explains.
func (s *stream) isOverdue(now units.Time) bool {
	return s.pace.period > 0 && now.Sub(s.heard) > max(staleAfter, stalePeriods*max(s.pace.period, s.deliveries.period))
}

// expire says once that the latest sample no longer holds. Some devices show lost tracking only by silence.
func (s *stream) expire(now units.Time, emit func(input.Event)) {
	if s.stale || s.last.Kind == "" || s.last.Kind == input.ValueSample || s.last.Invalid {
		return
	}
	s.stale = true
	// Just after the last sample, so that a backlog which is only late still follows it with its true times.
	emit(input.Event{Kind: s.last.Kind, Source: s.last.Source, Time: s.last.Time + 1, Arrived: now, Invalid: true})
}

func (s *stream) snapshot(garbled int) input.StreamHealth {
	health := s.health
	health.Garbled, health.DriftPPM = garbled, s.clock.DriftPPM()
	if s.span > 0 {
		health.Rate = units.Hertz(float64(s.intervals) / s.span.Seconds())
	}
	return health
}
