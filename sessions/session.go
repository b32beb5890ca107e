package sessions

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"handeye/internal/disk"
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
}

// Cast returns the simulated person of a session.
type Cast func(task protocol.Task, header *journal.Session) (protocol.Participant, error)

// Replay returns a session with its task as it stands after the last event. It changes nothing.
func Replay(dir string) (*Session, error) { return replay(dir, nil) }

// Task returns the session's task.
func (s *Session) Task() protocol.Task { return s.task }

// replay fails at any damage, or any difference between the journal and the task. Cast may be nil.
func replay(dir string, cast Cast, own ...catalog.Entry) (*Session, error) {
	s := &Session{}
	err := s.read(dir, func() (stepVisitor, error) {
		if err := s.build(cast, own...); err != nil {
			return nil, err
		}
		return func(step *journal.Step, sitting *journal.Sitting) error {
			return s.loop.Replay(step, sitting, s.Header.Columns)
		}, nil
	})
	if err == nil && s.Complete() && (s.loop.Ended() == nil || !s.loop.Ended().Complete) {
		err = fmt.Errorf("%s: the journal calls the session complete, but the task has trials left", dir)
	}
	return s, err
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
	options := loop.Options{PauseText: description.PauseText, Prelude: prelude}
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

// open takes a session for this process alone, replays it, and brings trials.csv into line with the journal.
func open(dir string, cast Cast, messages io.Writer, own ...catalog.Entry) (*Session, error) {
	if _, err := os.Stat(filepath.Join(dir, JournalFile)); err != nil {
		return nil, notASession(dir, err)
	}
	lock := flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o666))
	if got, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("%w: a session can go on only in a folder that you can write to", err)
	} else if !got {
		return nil, fmt.Errorf("%s is in use by another handeye: stop that one first", dir)
	}
	s, err := replay(dir, cast, own...)
	if err != nil {
		err = fmt.Errorf("%w\nNothing was changed. Restore the folder from a copy, or begin another session with --new-session", err)
	} else {
		s.noticeLoss(messages)
		err = s.mendTrials(messages)
	}
	if err != nil {
		_ = lock.Close()
		return nil, err
	}
	s.lock = lock
	return s, nil
}

func (s *Session) close() { _ = s.lock.Close() } // the system frees the lock at exit in any case

// noticeLoss warns of a journal that no crash can have left so short, such as one that was copied in part.
func (s *Session) noticeLoss(messages io.Writer) {
	if earlier, err := readSummary(s.Dir); err == nil && earlier.JournalBytes > s.whole {
		s.lost = earlier.JournalBytes - s.whole
		fmt.Fprintf(messages, "WARNING: the journal is %d bytes shorter than it was, with %d trials where there were %d or more. "+
			"If you have a whole copy, stop and use that. Otherwise the lost trials are run again, and the journal says so.\n", s.lost, len(s.Trials), earlier.Trials)
	}
}

// mendTrials completes a trials.csv that a crash left short. One that says anything else is kept under another name.
func (s *Session) mendTrials(messages io.Writer) error {
	path, want := filepath.Join(s.Dir, TrialsFile), s.trialsCSV()
	have, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if bytes.Equal(have, want) {
		return nil
	}
	for number := 1; !bytes.HasPrefix(want, have); number++ {
		kept := fmt.Sprintf("%s.kept-%d", path, number)
		if _, err := os.Lstat(kept); err == nil {
			continue
		}
		if err := disk.Rename(path, kept); err != nil {
			return err
		}
		fmt.Fprintf(messages, "%s did not match the journal's %d trials. It is kept as %s, and written afresh.\n", TrialsFile, len(s.Trials), kept)
		break
	}
	return disk.Replace(path, func(out io.Writer) error {
		_, err := out.Write(want)
		return err
	})
}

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

// writeDerivedFiles writes the task's further tables, and session.json last.
func (s *Session) writeDerivedFiles() error {
	if tabulator, ok := s.task.(protocol.Tabulator); ok {
		for _, derived := range tabulator.Tables() {
			err := disk.Replace(filepath.Join(s.Dir, derived.Name+".csv"), func(out io.Writer) error {
				return WriteTable(out, derived, s.Header.Simulated != nil)
			})
			if err != nil {
				return err
			}
		}
	}
	return s.writeSummary(s.results())
}
