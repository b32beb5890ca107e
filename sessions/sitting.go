package sessions

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/station"
	"handeye/sessions/web/feed"
)

// garbageAllowance is how much may pile up, as in a very long pause, before the collector runs unasked.
const garbageAllowance = 256 << 20

// sit runs the session on a station until it is complete or stopped. The console may be nil.
func (s *Session) sit(ctx context.Context, st *station.Station, console *feed.Feed, messages io.Writer) error {
	virtual := s.Header.Simulated != nil && s.Header.Simulated.Virtual != nil
	sitting := &Sitting{Sitting: journal.Sitting{
		Number: len(s.Sittings) + 1, Started: time.Now(), Clock: st.Ends.Clock.Now(), Program: Version(), Follows: s.whole,
		Setup: st.Setup, Rig: st.Rig, Devices: st.Devices, Overrides: st.Overrides, Check: st.Findings,
	}}
	if last := s.lastSitting(); last != nil && (last.Rig.Text != st.Rig.Text || last.Rig.Touch != st.Rig.Touch) {
		sitting.RigChanged = true
		fmt.Fprintln(messages, "The rig has changed since the last sitting. The journal keeps both.")
	}
	recorder, err := startRecorder(&s.Record, sitting, virtual)
	if err != nil {
		return err
	}
	ending := &journal.Ending{}
	if err = s.writeSummary(s.results()); err == nil {
		if !virtual {
			defer holdGarbage()()
		}
		var watched loop.Recorder = recorder
		if console != nil {
			watched = console.Attach(s.Dir, st.Ends.Queue, recorder)
		}
		outcome, playErr := st.Play(ctx, s.loop, sitting.Clock, watched, messages)
		err, ending = playErr, &journal.Ending{Complete: outcome.Complete, Reason: outcome.Reason, MissedFrames: outcome.MissedFrames}
	}
	ending.Ended, ending.Streams = time.Now(), st.Health()
	saveErr := recorder.finish(ending, st.Ends.Clock.Now())
	st.Close()
	if saveErr == nil {
		saveErr = s.writeDerivedFiles()
	}
	for _, stream := range ending.Streams {
		fmt.Fprintln(messages, stream)
	}
	if ending.MissedFrames > 0 {
		fmt.Fprintf(messages, "%d refreshes were missed.\n", ending.MissedFrames)
	}
	return cmp.Or(err, saveErr)
}

// holdGarbage keeps the collector from running during trials. The recorder runs it between them.
func holdGarbage() (restore func()) {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	percent, limit := debug.SetGCPercent(-1), debug.SetMemoryLimit(int64(memory.Sys)+garbageAllowance)
	return func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}
}
