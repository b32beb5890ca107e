// Package sessions creates, runs, resumes, verifies and reads the folders in which sessions are kept.
package sessions

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/protocol/catalog"
	"handeye/sessions/journal"
)

// The files of a session.
const (
	JournalFile = "journal"
	SummaryFile = "session.json"
	TrialsFile  = "trials.csv"
)

// Record is what a session's journal holds, less its events and scenes.
type Record struct {
	Dir      string
	Header   journal.Session
	Sittings []*Sitting
	// Columns and Trials are those of trials.csv. A value is a string, a bool, an int64, a float64, or nil if unknown.
	Columns []protocol.Column
	Trials  [][]any

	records uint32
	// whole is where the last whole record ends, and size where the file does.
	whole, size int64
	// lost is how much shorter the journal is than it once was.
	lost int64
}

// Sitting is one run of the program on a session.
type Sitting struct {
	journal.Sitting
	// Ending is nil if the sitting crashed, or is still going on.
	Ending *journal.Ending `json:"ending"`
}

// Complete reports whether nothing is left to resume.
func (r *Record) Complete() bool {
	last := r.lastSitting()
	return last != nil && last.Ending != nil && last.Ending.Complete
}

func (r *Record) lastSitting() *Sitting {
	if len(r.Sittings) == 0 {
		return nil
	}
	return r.Sittings[len(r.Sittings)-1]
}

// Protocol returns the session's settings, which may be those of one of the program's own tasks.
func (r *Record) Protocol(own ...catalog.Entry) (protocol.Protocol, error) {
	p, err := catalog.Load(&tomlfile.File{Name: "the protocol in " + r.Dir, Text: []byte(r.Header.Protocol), Generated: true}, own...)
	if user, ok := p.(protocol.FileUser); ok && err == nil {
		err = user.ReadFiles(func(name string) ([]byte, error) {
			content, kept := r.Header.Files[name]
			if !kept {
				return nil, fmt.Errorf("the journal lacks %s, which its protocol names", name)
			}
			return content, nil
		})
	}
	return p, err
}

// Read returns a session's trials from its journal, without replaying them. It fails on any damage.
func Read(dir string) (*Record, error) {
	record := &Record{}
	return record, record.read(dir, func() (stepVisitor, error) { return nil, nil })
}

type stepVisitor func(step *journal.Step, sitting *journal.Sitting) error

// read goes through a journal. Once the header is in, it asks start for a function to give each step to, or nil.
func (r *Record) read(dir string, start func() (stepVisitor, error)) error {
	return withJournal(dir, func(reader *journal.Reader, size int64) error {
		*r = Record{Dir: dir, Header: reader.Session, Columns: slices.Concat(reader.Session.Columns, stampColumns()), size: size}
		visit, err := start()
		for err == nil {
			var record journal.Record
			if record, err = reader.Next(); err == nil {
				err = r.take(record, visit)
			}
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		r.records, r.whole = reader.Whole()
		return nil
	})
}

func withJournal(dir string, use func(reader *journal.Reader, size int64) error) error {
	file, err := os.Open(filepath.Join(dir, JournalFile))
	if err != nil {
		return notASession(dir, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	reader, err := journal.Open(file, info.Size())
	if err == nil {
		err = use(reader, info.Size())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

func notASession(dir string, err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return err
	}
	return fmt.Errorf("%s is not a session, as it has no %s: name a folder such as data/P01/pointing-01", dir, JournalFile)
}

func (r *Record) take(record journal.Record, visit stepVisitor) error {
	if record.Kind == journal.KindSitting {
		sitting := &Sitting{}
		r.Sittings = append(r.Sittings, sitting)
		return record.Decode(&sitting.Sitting)
	}
	sitting := r.lastSitting()
	switch {
	case sitting == nil || sitting.Ending != nil:
		return fmt.Errorf("the journal's record at byte %d belongs to no sitting", record.Offset)
	case record.Kind == journal.KindEnding:
		return record.Decode(&sitting.Ending)
	case record.Kind == journal.KindResults || record.Kind == journal.KindSteps && visit != nil:
		return r.takeSteps(record, &sitting.Sitting, visit)
	}
	return nil
}

func (r *Record) takeSteps(record journal.Record, sitting *journal.Sitting, visit stepVisitor) error {
	var steps []journal.Step
	if err := record.Decode(&steps); err != nil {
		return err
	}
	for i := range steps {
		if visit != nil {
			if err := visit(&steps[i], sitting); err != nil {
				return fmt.Errorf("after %d trials, in sitting %d: %w", len(r.Trials), sitting.Number, err)
			}
		}
		for _, cells := range steps[i].Trials {
			if len(cells) != len(r.Header.Columns) {
				return fmt.Errorf("the journal's record at byte %d has a trial of the wrong length", record.Offset)
			}
			r.Trials = append(r.Trials, slices.Concat(cells, stamps(&r.Header, sitting)))
		}
	}
	return nil
}

// trialsCSV returns what trials.csv should hold.
func (r *Record) trialsCSV() []byte {
	t := newTable(r.Columns)
	t.addHeader()
	for _, trial := range r.Trials {
		t.addRow(trial, nil)
	}
	return t.Bytes()
}
