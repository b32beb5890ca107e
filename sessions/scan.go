package sessions

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/units"
)

// Scan reads a session's journal in order, past any damage. It keeps all of its Record up to date but the trials.
type Scan struct {
	Record
	Reader *journal.Reader

	file    *os.File
	decoder journal.StepsDecoder
	// saved is how long the journal once was, by session.json.
	saved  int64
	latest units.Time
	// pastGap is set until a record that gives a time has shown which sitting goes on after a gap.
	pastGap bool
}

// OpenScan reads as far as the first record.
func OpenScan(dir string) (*Scan, error) {
	if err := checkIsSession(dir); err != nil {
		return nil, err
	}
	s := &Scan{Record: Record{Dir: dir}}
	s.summary, _ = readSummary(dir) // before the journal, which is always ahead of it; the journal does without it
	s.saved = s.summary.JournalBytes
	var err error
	if s.file, err = os.Open(filepath.Join(dir, JournalFile)); err != nil {
		return nil, err
	}
	if err := s.readHeader(); err != nil {
		s.Close()
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return s, nil
}

func checkIsSession(dir string) error {
	info, err := os.Stat(filepath.Join(dir, JournalFile))
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w: ask the folder's owner for the right to read it", err)
	}
	if err != nil || !info.Mode().IsRegular() {
		example := "data/P01/pointing-01"
		if below, _ := Find(dir); len(below) > 0 && below[0] != dir {
			example = Quote(below[len(below)-1])
		}
		return fmt.Errorf("%s is not a session, as it has no %s: name a folder such as %s", dir, JournalFile, example)
	}
	return nil
}

func (s *Scan) readHeader() error {
	info, err := s.file.Stat()
	if err != nil {
		return err
	}
	s.size = info.Size()
	s.Reader, err = journal.Open(s.file, s.size)
	switch copied := s.summary.Session; {
	case err == nil:
		s.Header = s.Reader.Session
	case !errors.Is(err, journal.ErrBeginning):
		return err
	case len(copied.Columns) <= len(stampColumns()):
		return fmt.Errorf("%w, and no %s stands in for it: restore either file from a copy", err, SummaryFile)
	default:
		s.Header, s.headless = copied, true
		s.Header.Columns = copied.Columns[:len(copied.Columns)-len(stampColumns())]
	}
	s.Columns, s.Flips = slices.Concat(s.Header.Columns, stampColumns()), s.Reader.Flips
	s.records, s.whole = s.Reader.Whole()
	return nil
}

// Close releases the journal.
func (s *Scan) Close() { _ = s.file.Close() } // it was only read

// Size is how long the journal was when it was opened, or last grew.
func (s *Scan) Size() int64 { return s.size }

// Grow lets Next go on into what has been appended since.
func (s *Scan) Grow() error {
	info, err := s.file.Stat()
	if err == nil {
		s.size = info.Size()
		s.Reader.Grow(s.size)
	}
	return err
}

// Next returns the next whole record, which belongs to the last of Sittings, or io.EOF.
func (s *Scan) Next() (journal.Record, error) {
	for {
		record, err := s.Reader.Next()
		s.records, s.whole = s.Reader.Whole()
		s.Flips = s.Reader.Flips
		if damage, ok := errors.AsType[*journal.DamageError](err); ok {
			s.addGap(damage.From, damage.To)
			continue
		}
		if errors.Is(err, io.EOF) && (s.whole < s.saved && !s.Complete() || s.headless && s.whole == 0) {
			s.addGap(s.whole, max(s.saved, s.size))
			s.saved = 0
		}
		if err != nil || s.place(record) {
			return record, err
		}
		s.reject(record)
	}
}

// results returns the steps of a record that holds results, which last until the next call.
func (s *Scan) results(record journal.Record) (steps []journal.Step, sound bool) {
	if record.Kind != journal.KindResults {
		return nil, true
	}
	s.decoder.Reuse()
	steps, err := record.Steps(&s.decoder)
	misfit := func(cells []any) bool { return len(cells) != len(s.Header.Columns) }
	return steps, err == nil && !slices.ContainsFunc(steps, func(step journal.Step) bool { return slices.ContainsFunc(step.Trials, misfit) })
}

// reject counts as damage the last record read, which passed its checksums and yet makes no sense.
func (s *Scan) reject(record journal.Record) { s.addGap(record.Offset, s.whole) }

func (s *Scan) addGap(from, to int64) {
	if s.pastGap = true; len(s.Gaps) > 0 && s.Gaps[len(s.Gaps)-1].To >= from {
		s.Gaps[len(s.Gaps)-1].To = to
		return
	}
	s.Gaps = append(s.Gaps, Gap{Occasion{s.lastSitting(), s.latest, len(s.Trials)}, from, to})
}

// place finds the sitting that a record opens, closes or belongs to.
func (s *Scan) place(record journal.Record) bool {
	if record.Kind == journal.KindSitting {
		sitting := &Sitting{}
		if record.Decode(&sitting.Sitting) != nil {
			return false
		}
		s.Sittings, s.latest, s.pastGap = append(s.Sittings, sitting), sitting.Clock, false
		return true
	}
	if record.Kind != journal.KindSteps && record.Kind != journal.KindResults && record.Kind != journal.KindEnding {
		return false
	}
	if s.pastGap {
		s.replaceLostSitting(record)
	}
	sitting := s.lastSitting()
	if sitting == nil || sitting.Ending != nil {
		return false
	}
	if record.Time != 0 {
		s.latest, s.pastGap = record.Time, false
		if sitting.Clock == 0 && sitting.Guessed {
			sitting.Clock = record.Time
		}
	}
	if record.Kind == journal.KindEnding {
		ending := &journal.Ending{}
		if record.Decode(ending) != nil {
			return false
		}
		sitting.Ending = ending
	}
	return true
}

// replaceLostSitting opens a sitting whose own record lay in the gap before this one.
func (s *Scan) replaceLostSitting(record journal.Record) {
	last := s.lastSitting()
	for _, copied := range slices.Backward(s.summary.Sittings) {
		if copied == nil || copied.Follows >= record.Offset {
			continue
		}
		if last == nil || copied.Number > last.Number {
			s.Sittings, s.latest = append(s.Sittings, &Sitting{Sitting: copied.Sitting}), copied.Clock
			return
		}
		break
	}
	if last != nil && last.Ending == nil && (record.Time == 0 || record.Time > s.latest.Add(-time.Second)) {
		return
	}
	guess := journal.Sitting{Started: s.Header.Created, Setup: protocol.Setup{Screen: units.Screen{WidthCM: 40, HeightCM: 30, DistanceCM: 50}, Touch: input.FractionMap()}}
	if last != nil {
		guess = last.Sitting
	}
	guess.Number, guess.Clock = guess.Number+1, record.Time
	s.Sittings, s.latest = append(s.Sittings, &Sitting{Sitting: guess, Guessed: true}), record.Time
}
