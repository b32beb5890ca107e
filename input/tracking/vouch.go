package tracking

import (
	"time"

	"handeye/input"
	"handeye/units"
)

// A step ahead that falls in a backlog shows only as that drains, within drainTime, and after samples that seem prompt.
// Those lie within promptSpan of one another.
const (
	drainTime  = 250 * time.Millisecond
	promptSpan = 5 * time.Millisecond
)

// vouching remembers which of a stream's good samples a later doubt would fall on.
type vouching struct {
	// vouched is set if the latest sample's time was passed as good, and slow if that sample was not prompt.
	vouched, slow bool
	// The latest run of slow samples followed the time slowAfter, and its last one arrived at slowSeen.
	slowAfter, slowSeen units.Time
}

// vouch marks a sample whose time may be wrong, and withdraws those before it that the same doubt falls on.
func (s *stream) vouch(e *input.Event, emit func(input.Event)) {
	// Times are made to rise, which must not move one far.
	if s.sure && s.last.Time.Sub(e.Time).Seconds() < fineStep {
		if !s.prompt && !s.slow {
			s.slowAfter = s.last.Time
		}
		if s.vouched, s.slow = true, !s.prompt; s.slow {
			s.slowSeen = e.Arrived
		}
		return
	}
	if after := s.last.Time.Add(-promptSpan); s.vouched {
		if s.slow || e.Arrived.Sub(s.slowSeen) < drainTime {
			after = min(after, s.slowAfter)
		}
		s.retract(after, e.Arrived, emit)
	}
	if !e.Invalid {
		e.Invalid, e.Uncertain = true, true
	}
}

func (s *stream) retract(after, now units.Time, emit func(input.Event)) {
	s.vouching = vouching{}
	emit(input.Event{Kind: input.Retraction, Source: s.health.Source, Time: after, Arrived: now})
}
