package sessions

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"sort"

	"golang.org/x/sync/errgroup"

	"handeye/protocol"
	"handeye/protocol/catalog"
	"handeye/sessions/journal"
	"handeye/units"
)

// Review is a session read for a report or an export.
type Review struct {
	Record
	// Name is that of the session's folder, such as pointing-01.
	Name string
	// Recorded says when each of Trials was.
	Recorded []Occasion
	Notes    []Note
	// Problems says what is missing, and why. An unfinished session has none for that alone.
	Problems []string
	// Damaged means that the journal has Gaps.
	Damaged bool

	// task stands where the session stopped. It is nil before Replay, or if that failed.
	task protocol.Task
	// own has the program's own tasks, one of which this session's may be.
	own []catalog.Entry
}

// Note is a journalled result that is not a trial.
type Note struct {
	Occasion
	journal.Note
}

// Read returns every whole trial in a session's journal, without replaying them. The caller must pass on its Damage.
func Read(dir string) (*Record, error) {
	r, err := ReadReview(dir)
	if err != nil {
		return nil, err
	}
	return &r.Record, nil
}

// ReadReview reads a session's trials and notes. It fails only if the journal cannot be read at all.
func ReadReview(dir string) (*Review, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	scan, err := OpenScan(dir)
	if err != nil {
		return nil, err
	}
	defer scan.Close()
	r := &Review{Name: filepath.Base(absolute)}
	for {
		record, err := scan.Next()
		if errors.Is(err, io.EOF) {
			r.Record, r.Problems, r.Damaged = scan.Record, scan.Damage(), len(scan.Gaps) > 0
			return r, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		if record.Kind == journal.KindResults && !r.takeResults(record, &scan.Record) {
			scan.Reject(record)
		}
	}
}

// resultStep is a journal.Step without the parts that are slow to decode.
type resultStep struct {
	Event  *struct{ Time, Arrived units.Time }
	Trials [][]any
	Notes  []journal.Note
}

// takeResults reports whether the record made sense. If not, it takes nothing.
func (r *Review) takeResults(record journal.Record, into *Record) bool {
	var steps []resultStep
	misfit := func(cells []any) bool { return len(cells) != len(into.Header.Columns) }
	if record.Decode(&steps) != nil || slices.ContainsFunc(steps, func(s resultStep) bool { return slices.ContainsFunc(s.Trials, misfit) }) {
		return false
	}
	sitting := into.lastSitting()
	for _, step := range steps {
		at := Occasion{sitting, sitting.Clock, len(into.Trials)}
		if step.Event != nil {
			at.Time = max(step.Event.Time, step.Event.Arrived)
		}
		for _, cells := range step.Trials {
			into.addTrial(cells)
			r.Recorded = append(r.Recorded, at)
			at.Trials++
		}
		for _, note := range step.Notes {
			r.Notes = append(r.Notes, Note{at, note})
		}
	}
	return true
}

func (r *Review) problem(format string, values ...any) {
	r.Problems = append(r.Problems, fmt.Sprintf(format, values...))
}

// ReadReviews reads every session at or below a folder. It also returns why any was left out.
func ReadReviews(ctx context.Context, folder string, own ...catalog.Entry) (reviews []*Review, unreadable, copies []string, err error) {
	dirs, err := Find(folder)
	if err != nil {
		return nil, nil, nil, fmt.Errorf("%w: name a study's folder, or one session's", err)
	}
	if len(dirs) == 0 {
		return nil, nil, nil, fmt.Errorf("%s holds no session: name a study's folder, or one such as data/P01/pointing-01", folder)
	}
	all, failures := make([]*Review, len(dirs)), make([]error, len(dirs))
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, dir := range dirs {
		workers.Go(func() error {
			if ctx.Err() == nil {
				all[i], failures[i] = ReadReview(dir)
			}
			return context.Cause(ctx)
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, nil, nil, err
	}
	for i, r := range all {
		if failures[i] != nil {
			unreadable = append(unreadable, failures[i].Error())
			continue
		}
		r.own = own
		// A backup that was left in the study must not count twice.
		twin := slices.IndexFunc(reviews, func(other *Review) bool {
			return other.Header.Created.Equal(r.Header.Created) && other.Header.Plan == r.Header.Plan
		})
		if twin < 0 {
			reviews = append(reviews, r)
			continue
		}
		if r.whole > reviews[twin].whole {
			r, reviews[twin] = reviews[twin], r
		}
		copies = append(copies, fmt.Sprintf("%s is left out, being a copy of %s", r.Dir, reviews[twin].Dir))
	}
	if len(reviews) == 0 {
		err = errors.Join(failures...)
	}
	return reviews, unreadable, copies, err
}

var sessionNumber = regexp.MustCompile(`^(.+)-\d{2,}$`)

// ProtocolName is the session's name without its number, or that of its task if the folder was renamed.
func (r *Review) ProtocolName() string {
	if parts := sessionNumber.FindStringSubmatch(r.Name); parts != nil {
		return parts[1]
	}
	return r.Header.Task
}

// Title names the participant and the session.
func (r *Review) Title() string { return r.Header.Plan.Participant + "/" + r.Name }

// Tables returns the task's further tables, once the session has been replayed.
func (r *Review) Tables() []protocol.Table {
	if tabulator, ok := r.task.(protocol.Tabulator); ok {
		return tabulator.Tables()
	}
	return nil
}

// Summary returns the task's own account of its results, once the session has been replayed to its last trial.
func (r *Review) Summary() string {
	if summarizer, ok := r.task.(protocol.Summarizer); ok && r.trialsPastGap() == 0 {
		return summarizer.Summary()
	}
	return ""
}

// Forget frees what Replay kept.
func (r *Review) Forget() { r.task = nil }

// OccasionAt places a time on a sitting's clock among the trials.
func (r *Review) OccasionAt(sitting *Sitting, at units.Time) Occasion {
	before := sort.Search(len(r.Recorded), func(i int) bool {
		trial := r.Recorded[i]
		return trial.Sitting.Number > sitting.Number || trial.Sitting == sitting && trial.Time > at
	})
	return Occasion{sitting, at, before}
}
