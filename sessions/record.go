// Package sessions creates, runs, resumes, verifies and reads the folders in which sessions are kept.
package sessions

import (
	"fmt"
	"slices"
	"time"

	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/protocol/catalog"
	"handeye/sessions/journal"
	"handeye/units"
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
	// Gaps are where records are lost. Trials holds all that are whole, on both sides.
	Gaps []Gap
	// Flips are wrong bits that were read as they had been written, and so cost nothing.
	Flips []journal.Flip

	records      uint32
	stepsRecords []stepsRecord
	// whole is where the last whole record ends, and size where the file does.
	whole, size int64
	// headless means that the first record is lost, and Header is the copy in session.json.
	headless           bool
	trialsInLastRecord int
	// wholeTables are looked for only if there are Gaps.
	wholeTables []string
	// lostTrials are in trials.csv and not in the journal. Only those who read that file count them.
	lostTrials int
	// summary is session.json as it was just before the journal was read, or empty. It stands in for a lost first record or sitting.
	summary summary
	// table holds as CSV the trials that have been asked for so far.
	table *table
}

// Sitting is one run of the program on a session.
type Sitting struct {
	journal.Sitting
	// Ending is nil if the sitting crashed, or is still going on.
	Ending *journal.Ending `json:"ending"`
	// Guessed means that damage took its record, and session.json has none. Its rig is that of the sitting before.
	Guessed bool `json:"-"`
}

// Occasion is a place in a session.
type Occasion struct {
	Sitting *Sitting
	Time    units.Time
	// Trials is how many had been recorded before.
	Trials int
}

// Wall returns the moment on the wall clock of its sitting.
func (m Occasion) Wall() time.Time { return m.Sitting.Started.Add(m.Time.Sub(m.Sitting.Clock)) }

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
	p, err := catalog.Load(&tomlfile.File{Name: "the protocol in " + r.Dir, Text: []byte(r.Header.Protocol), Generated: true, Stored: true}, own...)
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

// addTrial adds a trial of the last sitting.
func (r *Record) addTrial(cells []any) {
	r.Trials = append(r.Trials, slices.Concat(cells, stamps(&r.Header, &r.lastSitting().Sitting)))
}

// trialsCSV returns what trials.csv should hold.
func (r *Record) trialsCSV() []byte {
	if r.table == nil {
		r.table = newTable(r.Columns)
	}
	for _, trial := range r.Trials[r.table.rows:] {
		r.table.addRow(trial)
	}
	return r.table.Bytes()
}
