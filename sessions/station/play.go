package station

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"

	"handeye/input"
	"handeye/protocol"
	"handeye/protocol/calibration"
	"handeye/sessions/loop"
	"handeye/units"
)

// Listener is a recorder that also wants the experimenter's lines.
type Listener interface {
	// Tell must not wait.
	Tell(loop.Line)
}

// Play runs a loop on the station from the given moment, until its task ends. Cancelling ctx stops it between trials.
func (s *Station) Play(ctx context.Context, l *loop.Loop, now units.Time, recorder loop.Recorder, messages io.Writer) (loop.Outcome, error) {
	defer context.AfterFunc(ctx, func() {
		s.Ends.Queue.Push(input.Event{Kind: input.Stop, Name: "interrupted by a signal"})
	})()
	_, virtual := s.Ends.Clock.(*loop.Virtual)
	// The lines are written by another goroutine, because a terminal can block for as long as it likes.
	lines, written := make(chan loop.Line, 1024), make(chan struct{})
	go func() {
		defer close(written)
		writeLines(messages, lines)
	}()
	ends := s.Ends
	ends.Recorder = recorder
	listener, listens := recorder.(Listener)
	ends.Tell = func(line loop.Line) {
		if listens {
			listener.Tell(line)
		}
		if len(lines) < cap(lines) && (!virtual || !line.Status) {
			lines <- line
		}
	}
	outcome, err := s.run(l, now, ends)
	close(lines)
	<-written
	if outcome.Reason == calibration.Drifted {
		err = errors.New(outcome.Reason)
	}
	return outcome, err
}

func (s *Station) run(l *loop.Loop, now units.Time, ends loop.Ends) (outcome loop.Outcome, err error) {
	minder, ok := ends.Surface.(Minder)
	if !ok {
		return l.Run(now, &s.Setup, ends)
	}
	if hung := minder.Mind(func() { outcome, err = l.Run(now, &s.Setup, ends) }); hung != nil {
		return loop.Outcome{Ending: loop.Ending{Reason: hung.Error()}}, hung
	}
	return outcome, err
}

// Perform runs a task that belongs to no session, such as a calibration. It is an error if the task is cut short.
func (s *Station) Perform(ctx context.Context, task protocol.Task, messages io.Writer) error {
	l := loop.New(task, loop.Options{PauseText: "Paused\n\nPress space to go on, or Q to stop."})
	outcome, err := s.Play(ctx, l, s.Ends.Clock.Now(), nil, messages)
	if err == nil && !outcome.Complete {
		err = fmt.Errorf("not finished: %s", outcome.Reason)
	}
	return err
}

// writeLines keeps status lines to one row of a terminal. In a log, each has a line of its own.
func writeLines(out io.Writer, lines <-chan loop.Line) {
	width := 0
	if file, ok := out.(interface{ Fd() uintptr }); ok {
		width, _, _ = term.GetSize(int(file.Fd())) // 0 if it is no terminal
	}
	statusShown := false
	for line := range lines {
		if statusShown {
			fmt.Fprint(out, "\r", strings.Repeat(" ", width-1), "\r")
		}
		if statusShown = line.Status && width > 1; statusShown {
			fmt.Fprintf(out, "%.*s", width-1, line.Text)
		} else {
			fmt.Fprintln(out, line.Text)
		}
	}
	if statusShown {
		fmt.Fprintln(out)
	}
}
