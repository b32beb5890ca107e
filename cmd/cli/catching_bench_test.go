package cli

import (
	"io"
	"slices"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/rig"
	"handeye/units"
)

// stopwatch is a simulated person who times all that happens between one frame and the next.
type stopwatch struct {
	protocol.Participant
	since time.Time
	times []time.Duration
}

func (s *stopwatch) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	if !s.since.IsZero() {
		s.times = append(s.times, time.Since(s.since))
	}
	s.Participant.See(scene, onset, act)
	if len(s.times)%64 == 0 {
		time.Sleep(time.Millisecond) // a display would leave the journal's goroutine far more time than this
	}
	s.since = time.Now()
}

// BenchmarkCatchingFrame times the loop, the task and the hand-over to the journal, for each frame of a session.
func BenchmarkCatchingFrame(b *testing.B) {
	watch, l := &stopwatch{}, newLab(nil)
	l.Results, l.Messages = io.Discard, io.Discard
	l.Cast = func(task protocol.Task, header *journal.Session) (_ protocol.Participant, err error) {
		watch.since = time.Time{}
		watch.Participant, err = cast(task, header)
		return watch, err
	}
	for b.Loop() {
		request, err := sessionFlags{Protocol: "catching", Participant: "sim", Data: b.TempDir()}.request(nil)
		if err != nil {
			b.Fatal(err)
		}
		request.Simulation = &journal.Simulation{Virtual: sessions.VirtualSetup(request.Design.Protocol.Describe(), &rig.Rig{}, 0)}
		if err := l.Run(b.Context(), request); err != nil {
			b.Fatal(err)
		}
	}
	slices.Sort(watch.times)
	for name, share := range map[string]float64{"p50-µs": 0.5, "p99-µs": 0.99, "p99.9-µs": 0.999, "max-µs": 1} {
		b.ReportMetric(float64(watch.times[int(share*float64(len(watch.times)-1))])/1e3, name)
	}
}
