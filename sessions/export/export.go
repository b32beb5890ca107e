// Package export writes sessions in the forms that other programs read: tidy CSV or Parquet, BIDS, and JSON Lines.
// Everything comes from the journals, and samples pass straight through, so memory does not grow with them.
package export

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"handeye/protocol/catalog"
	"handeye/sessions"
)

// Request says what to export.
type Request struct {
	// Data is a study's folder, a participant's or a session's.
	Data string
	// Format is csv, parquet, bids or jsonl.
	Format string
	// Out is a folder that is new or empty.
	Out string
	// Simulated chooses the simulated sessions of a study that has real ones too.
	Simulated bool
}

// job is an export under way.
type job struct {
	sessions []*sessions.Review
	out      *folder
	messages io.Writer

	mutex sync.Mutex
	// columns has the types of each session's trials, and held counts the trials that were read.
	columns map[*sessions.Review][]column
	held    int
}

// mostHeld is how many trials stay in memory from when their types are found. Those of later sessions are read again.
const mostHeld = 20_000

func (j *job) digest(_ context.Context, s *sessions.Review) error {
	columns := typed(s.Columns, slices.Values(s.Trials))
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.columns[s] = columns; j.held >= mostHeld {
		s.ForgetTrials()
	}
	j.held += len(s.Trials)
	return nil
}

// visit has the session's trials and its task's tables in memory only while it goes through the steps, and then calls finish.
func visit(ctx context.Context, s *sessions.Review, add stepTaker, finish func() error) error {
	defer s.Forget()
	defer s.ForgetTrials()
	if err := s.RecallTrials(); err != nil {
		return err
	}
	delayed := &retractor{next: add}
	if err := s.Visit(ctx, delayed.add); err != nil {
		return err
	}
	if err := delayed.release(len(delayed.held)); err != nil {
		return err
	}
	return finish()
}

// Export says on results what it wrote. If a journal is damaged, it writes all that is sound and then fails.
func Export(ctx context.Context, request Request, results, messages io.Writer, own ...catalog.Entry) error {
	if err := checkFree(request.Out); err != nil {
		return err
	}
	j := &job{messages: messages, columns: map[*sessions.Review][]column{}}
	reviews, faults, copies, err := sessions.ReadReviews(ctx, request.Data, j.digest, own...)
	if err != nil {
		return err
	}
	for _, why := range copies {
		j.say("%s.", why)
	}
	if err := j.choose(reviews, request); err != nil {
		return err
	}
	if j.out, err = newFolder(request.Out); err != nil {
		return err
	}
	if err = j.write(ctx, request.Format); err == nil {
		err = j.out.publish()
	}
	if err != nil {
		j.out.discard()
		if failure, ok := errors.AsType[*fs.PathError](err); ok && strings.HasPrefix(failure.Path, j.out.draft) {
			err = fmt.Errorf("%s cannot be written (%w): make room on its disk, or name another folder with --out", request.Out, failure.Err)
		}
		return fmt.Errorf("nothing was exported: %w", err)
	}
	for _, s := range j.sessions {
		if !s.Complete() && !s.Damaged {
			j.say("%s is unfinished, and is exported as far as it goes.", s.Dir)
		}
		for _, problem := range s.Problems {
			if s.Damaged {
				faults = append(faults, s.Dir+": "+problem)
			} else {
				j.say("%s: %s.", s.Dir, problem)
			}
		}
	}
	kind := ""
	if j.simulated() {
		kind = " SIMULATED"
	}
	fmt.Fprintf(results, "Exported%s data to %s. Sessions: %d; files: %d.\n", kind, request.Out, len(j.sessions), len(j.out.files))
	if len(faults) > 0 {
		return errors.New("damage was found; all that is sound was exported:\n  " + strings.Join(faults, "\n  "))
	}
	return nil
}

func (j *job) write(ctx context.Context, format string) error {
	switch format {
	case "csv":
		return j.writeTidy(ctx, ".csv", newCSV)
	case "parquet":
		return j.writeTidy(ctx, ".parquet", newParquet)
	case "bids":
		return j.writeBIDS(ctx)
	case "jsonl":
		return j.writeDumps(ctx)
	}
	return fmt.Errorf("there is no format %q: use csv, parquet, bids or jsonl", format)
}

// eachSession is for formats in which no two sessions share a file.
func (j *job) eachSession(ctx context.Context, write func(context.Context, *sessions.Review) error) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, s := range j.sessions {
		workers.Go(func() error { return write(ctx, s) })
	}
	return workers.Wait()
}

// choose keeps real and simulated sessions out of one export.
func (j *job) choose(reviews []*sessions.Review, request Request) error {
	isReal := func(s *sessions.Review) bool { return s.Header.Simulated == nil }
	wantReal := !request.Simulated && slices.ContainsFunc(reviews, isReal)
	j.sessions = slices.DeleteFunc(slices.Clone(reviews), func(s *sessions.Review) bool { return isReal(s) != wantReal })
	if len(j.sessions) == 0 {
		return fmt.Errorf("%s holds no simulated session: leave --simulated out", request.Data)
	}
	if others := len(reviews) - len(j.sessions); others > 0 && wantReal {
		j.say("Simulated sessions are left out (%d of them). To export those apart, add --simulated.", others)
	}
	// Two folders of one name, from two rigs perhaps, must stay apart in every table.
	taken := names{}
	for _, s := range j.sessions {
		home := s.Header.Plan.Participant + "/"
		if name := strings.TrimPrefix(taken.claim(s.Title(), "-0"), home); name != s.Name {
			j.say("%s is exported as %s, since its participant has another of its name.", s.Dir, name)
			s.Name = name
		}
	}
	return nil
}

func (j *job) simulated() bool { return j.sessions[0].Header.Simulated != nil }

func (j *job) say(format string, values ...any) { fmt.Fprintf(j.messages, format+"\n", values...) }

// names hands out names that differ even on a disk that ignores case.
type names map[string]bool

func (n names) claim(name, joint string) string {
	free := name
	for number := 2; n[strings.ToLower(free)]; number++ {
		free = fmt.Sprint(name, joint, number)
	}
	n[strings.ToLower(free)] = true
	return free
}
