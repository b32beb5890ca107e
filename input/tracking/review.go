package tracking

import (
	"slices"
	"time"

	"handeye/input"
	"handeye/units"
)

const (
	overflowInterval = time.Second
	firstReport      = 3 * time.Second
	reportInterval   = 10 * time.Second
)

// review passes on what the samples themselves do not say. Once the device has failed, it leaves nothing unsaid.
func (d *Driver) review(now units.Time, emit func(input.Event)) {
	final := d.failure != nil
	for _, s := range d.streams {
		if final || s.isOverdue(now) {
			s.expire(now, emit)
		}
		if final {
			emit(input.Event{Kind: input.StreamLost, Source: s.health.Source, Time: now, Arrived: now})
		}
	}
	if !final && now.Sub(d.reviewed) < overflowInterval {
		return
	}
	d.reviewed = now
	if d.notice != "" {
		emit(input.Event{Kind: input.Notice, Time: now, Arrived: now, Name: d.notice})
		d.notice = ""
	}
	for _, s := range d.streams {
		if excess := s.health.Excess - s.excessTold; excess > 0 {
			s.excessTold = s.health.Excess
			emit(input.Event{Kind: input.Overflow, Source: s.health.Source, Time: now, Arrived: now, ID: excess})
		}
	}
	urgent := slices.ContainsFunc(d.streams, func(s *stream) bool { return s.health.Restarts > s.told.Restarts || s.health.Excess > s.told.Excess })
	if since := now.Sub(d.reported); final || since >= reportInterval || urgent && since >= firstReport {
		d.reported = now
		for _, s := range d.streams {
			s.report(s.snapshot(d.garbled), now, emit)
		}
	}
}

// report journals a stream's counts, and tells the experimenter if those since the last report show a fault.
func (s *stream) report(health input.StreamHealth, now units.Time, emit func(input.Event)) {
	emit(input.Event{
		Kind: input.StreamStatus, Source: health.Source, Time: s.last.Time, Arrived: now, DeviceTime: s.last.DeviceTime,
		ID: health.Samples, X: float64(health.Rate), Y: health.DriftPPM, Name: health.String(),
	})
	for _, fault := range health.Since(s.told).Faults() {
		emit(input.Event{Kind: input.Notice, Source: health.Source, Time: now, Arrived: now, Name: fault.Problem + ": " + fault.Remedy})
	}
	s.told = health
}
