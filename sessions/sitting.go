package sessions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"time"

	"handeye/input"
	"handeye/internal/priority"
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
	sitting := s.nextSitting(st, messages)
	stop := func(reason string) { st.Ends.Queue.Push(input.Event{Kind: input.Stop, Name: reason}) }
	recorder, err := startRecorder(&s.Record, sitting, virtual, stop, messages)
	if err != nil {
		s.aborted = true
		return err
	}
	// Only now that the journal has noted any loss may the files that showed it be replaced.
	if err = s.keepEdits(messages); err == nil {
		err = s.writeSummary()
	}
	var ending *journal.Ending
	var unready error
	if err != nil {
		unready = fmt.Errorf("the sitting cannot begin: %w; make room, or close the program that has that file open", err)
		ending = &journal.Ending{Reason: err.Error()}
	} else {
		if !virtual {
			defer holdGarbage()()
			defer priority.RefuseSuspension()()
		}
		var watched loop.Recorder = recorder
		if console != nil {
			watched = console.Attach(s.Dir, st.Ends.Queue, recorder)
		}
		outcome, playErr := st.Play(ctx, s.loop, sitting.Clock, watched, messages)
		err, ending = playErr, &journal.Ending{Complete: outcome.Complete, Reason: outcome.Reason, MissedFrames: outcome.MissedFrames}
	}
	ending.Ended, ending.Streams = time.Now(), st.Health()
	saveErr := cmp.Or(recorder.finish(ending, st.Ends.Clock.Now()), unready)
	st.Close()
	tellEnding(sitting, ending, messages)
	if crash, crashed := errors.AsType[*loop.Panic](err); crashed {
		s.task = nil // it stands half way through a step
		fmt.Fprintf(messages, "%s\n", crash.Stack)
		saveErr = cmp.Or(saveErr, fmt.Errorf("%w\nEvery finished trial is saved. Give the lines above to the task's author", err))
	}
	if s.aborted = saveErr != nil; s.aborted {
		return saveErr
	}
	if errors.Is(recorder.Await(), errNearlyFull) && !ending.Complete {
		err = fmt.Errorf("%w, so the session stopped between trials. No trial is lost: make room, and then resume", errNearlyFull)
	}
	return errors.Join(err, s.writeDerivedFiles(messages))
}

func (s *Session) nextSitting(st *station.Station, messages io.Writer) *Sitting {
	sitting := &Sitting{Sitting: journal.Sitting{
		Number: len(s.Sittings) + 1, Started: time.Now(), Clock: st.Ends.Clock.Now(), Program: Version(),
		Follows: s.whole, LostBytes: s.lostBytes, LostTrials: s.lostTrials,
		Setup: st.Setup, Rig: st.Rig, Devices: st.Devices, Overrides: st.Overrides, Check: st.Findings,
	}}
	if last := s.lastSitting(); last != nil && (last.Rig.Text != st.Rig.Text || last.Rig.Touch != st.Rig.Touch) {
		sitting.RigChanged = true
		fmt.Fprintln(messages, "The rig has changed since the last sitting. The journal keeps both.")
	}
	return sitting
}

func tellEnding(sitting *Sitting, ending *journal.Ending, messages io.Writer) {
	for _, stream := range ending.Streams {
		fmt.Fprintln(messages, stream)
	}
	if ending.MissedFrames > 0 {
		fmt.Fprintf(messages, "%d refreshes were missed.\n", ending.MissedFrames)
	}
	// Round(0) leaves only the wall clock's reading.
	if jump := ending.Ended.Round(0).Sub(sitting.Started.Round(0)) - ending.Ended.Sub(sitting.Started); jump.Abs() > time.Second {
		fmt.Fprintf(messages, "The wall clock jumped by %v during the sitting. No trial's times depend on it, but times of day "+
			"count from the sitting's start: allow for that if you match them with another machine's.\n", jump.Round(time.Second))
	}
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
