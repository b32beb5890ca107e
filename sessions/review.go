package sessions

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"sort"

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

	suspects []suspect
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
			if len(scan.Gaps) > 0 {
				scan.wholeTables = scan.findWholeTables()
			}
			r.Record, r.Problems, r.Damaged = scan.Record, scan.Damage(), len(scan.Gaps) > 0
			for _, sitting := range r.Sittings {
				if sitting.Guessed {
					r.problem("the record that opened sitting %d is lost, so its rig and its time of day are only assumed", sitting.Number)
				}
			}
			return r, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", dir, err)
		}
		r.Take(scan, record)
	}
}

// Take adds any trials in the scan's last record to the scan, and their occasions and any notes to the review. It
// reports whether the record holds steps, which one that makes no sense does not.
func (r *Review) Take(scan *Scan, record journal.Record) bool {
	sitting := scan.lastSitting()
	here := suspect{Occasion{sitting, record.Time, len(scan.Trials)}, record.Offset}
	if scan.trialsInLastRecord = 0; record.Kind != journal.KindSteps && record.Kind != journal.KindResults {
		return false
	}
	steps, sound := scan.results(record)
	if !sound {
		scan.reject(record)
		return false
	}
	scan.stepsRecords = append(scan.stepsRecords, stepsRecord{record.Offset, sitting})
	if record.Kind == journal.KindSteps && !record.Calm || slices.ContainsFunc(steps, isOverflow) {
		r.suspects = append(r.suspects, here)
	}
	for _, step := range steps {
		at := Occasion{sitting, sitting.Clock, len(scan.Trials)}
		if step.Event != nil {
			at.Time = max(step.Event.Time, step.Event.Arrived)
		}
		for _, cells := range step.Trials {
			scan.addTrial(cells)
			r.Recorded = append(r.Recorded, at)
			at.Trials++
			scan.trialsInLastRecord++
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

// ForgetTrials frees the values of Trials, and keeps their number.
func (r *Review) ForgetTrials() { clear(r.Trials) }

// RecallTrials reads again what ForgetTrials freed.
func (r *Review) RecallTrials() error {
	if len(r.Trials) == 0 || r.Trials[0] != nil {
		return nil
	}
	again, err := Read(r.Dir)
	if err == nil && (copy(r.Trials, again.Trials) < len(r.Trials) || len(again.Gaps) != len(r.Gaps)) {
		err = fmt.Errorf("%s changed while it was read: try again", r.Dir)
	}
	return err
}

// OccasionAt places a time on a sitting's clock among the trials.
func (r *Review) OccasionAt(sitting *Sitting, at units.Time) Occasion {
	before := sort.Search(len(r.Recorded), func(i int) bool {
		trial := r.Recorded[i]
		return trial.Sitting.Number > sitting.Number || trial.Sitting == sitting && trial.Time > at
	})
	return Occasion{sitting, at, before}
}
