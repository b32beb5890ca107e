package sessions

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/gofrs/flock"

	"handeye/protocol"
	"handeye/protocol/calibration"
	"handeye/protocol/catalog"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
)

// Session is a session whose journal has been fed through its task, which thus stands where it stopped.
type Session struct {
	Record
	protocol protocol.Protocol
	task     protocol.Task
	loop     *loop.Loop
	lock     *flock.Flock
	// lostBytes had been saved and are gone. The next sitting records them, with lostTrials.
	lostBytes int64
	// checksums are those of the task's further tables, as they were last written.
	checksums map[string]string
	// aborted means that the disk or the task has failed, so that no file can be derived now.
	aborted bool
}

// Cast returns the simulated person of a session.
type Cast func(task protocol.Task, header *journal.Session) (protocol.Participant, error)

// Replay returns a session with its task as it stands after the last event before any gap. It changes nothing.
func Replay(dir string) (*Session, error) {
	record, err := Read(dir)
	if err != nil {
		return nil, err
	}
	return replay(context.Background(), record, nil)
}

// Task returns the session's task, or nil if the journal has lost its beginning.
func (s *Session) Task() protocol.Task { return s.task }

// replay fails at any difference between the journal and the task. Cast may be nil.
func replay(ctx context.Context, record *Record, cast Cast, own ...catalog.Entry) (*Session, error) {
	s, dir := &Session{Record: *record, checksums: map[string]string{}}, record.Dir
	maps.Copy(s.checksums, s.summary.Tables)
	if s.headless {
		return s, nil
	}
	if err := s.build(cast, own...); err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	trials := 0
	var differs error
	err := s.eachStep(ctx, s.sound(), 0, func(step *journal.Step, sitting *Sitting, _ int64) error {
		if err := s.loop.Replay(step, &sitting.Sitting, s.Header.Columns); err != nil {
			differs = fmt.Errorf("after %d trials, in sitting %d: %w", trials, sitting.Number, err)
		}
		trials += len(step.Trials)
		return differs
	})
	if ended := s.loop.Ended(); err == nil && len(s.Gaps) == 0 && s.Complete() && (ended == nil || !ended.Complete) {
		differs = errors.New("the journal calls the session complete, but the task has trials left")
	}
	if differs != nil {
		return nil, fmt.Errorf("%s: %w\nIts checksums are sound, so it was either rewritten or made by other rules: try the program that made it, handeye %s", dir, differs, s.Header.Program)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return s, nil
}

func (s *Session) build(cast Cast, own ...catalog.Entry) (err error) {
	if s.protocol, err = s.Protocol(own...); err != nil {
		return err
	}
	description := s.protocol.Describe()
	if description.Rules != s.Header.Rules {
		return fmt.Errorf("it was run by version %d of the %s rules, and this handeye has version %d: use handeye %s",
			s.Header.Rules, s.Header.Task, description.Rules, s.Header.Program)
	}
	if err := checkPlan(s.Header.Plan, description); err != nil {
		return err
	}
	s.task = s.protocol.NewTask(s.Header.Plan)
	options := loop.Options{PauseText: description.PauseText, Columns: len(s.Header.Columns), Prelude: prelude}
	if simulation := s.Header.Simulated; cast != nil && simulation != nil && !simulation.StandIn {
		if options.Participant, err = cast(s.task, &s.Header); err != nil {
			return err
		}
	}
	s.loop = loop.New(s.task, options)
	return nil
}

func prelude(setup *protocol.Setup) protocol.Task {
	if setup.DriftTolerance == 0 {
		return nil
	}
	return calibration.NewDriftCheck()
}

// open takes a session for this process alone, mends what can be mended exactly, and replays it.
func open(ctx context.Context, dir string, cast Cast, messages io.Writer, own ...catalog.Entry) (s *Session, err error) {
	if err := checkIsSession(dir); err != nil {
		return nil, err
	}
	lock := newLock(dir)
	if got, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("%w: copy the session to a folder that you can write to", err)
	} else if !got {
		return nil, fmt.Errorf("%s is in use by another handeye: stop that one first", dir)
	}
	record, err := readWithUnsaved(dir, messages)
	if err == nil {
		s, err = replay(ctx, record, cast, own...)
	}
	if err == nil {
		err = s.mendFlips(messages)
	}
	if err != nil {
		_ = lock.Close()
		return nil, err
	}
	s.lock = lock
	return s, nil
}

func (s *Session) close() { _ = s.lock.Close() } // the system frees the lock at exit in any case

// results returns the task's own summary, marked if it is simulated.
func (s *Session) results() string {
	var text string
	if s.Header.Simulated != nil {
		text = "SIMULATED: no person made this data.\n"
	}
	if summarizer, ok := s.task.(protocol.Summarizer); ok {
		text += summarizer.Summary()
	}
	return text
}
