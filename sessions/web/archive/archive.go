// Package archive opens a session for looking at: it indexes the journal, and reads any stretch of it on demand.
// It goes past damage, and can follow a journal that is still being written.
package archive

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"handeye/input"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/units"
)

// Archive is an opened session. Its times are seconds of session time, in which the sittings follow one another
// with no gap. Any goroutine may use it.
type Archive struct {
	// Record has the folder and the header alone.
	sessions.Record

	// Description is empty if this program does not know the session's task. It can be looked at all the same.
	Description protocol.Description

	mutex  sync.Mutex
	file   *os.File
	reader *journal.Reader
	seeker *journal.Seeker

	entries  []entry
	sittings []*Sitting
	trials   []Trial
	notes    []Note
	faults   []string
	// touchMaps are those that took effect, in order.
	touchMaps []touchMap
	// end is the latest time seen, and damaged says that the last thing read was damage.
	end     float64
	damaged bool
}

// entry locates a record of steps. An hour of four 1 kHz streams has about 30,000.
type entry struct {
	offset   int64
	time     float64
	sitting  int32
	hasScene bool
}

type touchMap struct {
	from float64
	input.TouchMap
}

// Sitting is one run of the program, placed in session time.
type Sitting struct {
	sessions.Sitting
	Start float64 `json:"start"`
}

// Seconds converts a time on this sitting's clock.
func (s *Sitting) Seconds(t units.Time) float64 { return s.Start + t.Sub(s.Clock).Seconds() }

// Trial is a row of trials.csv. It ends when it was recorded.
type Trial struct {
	Start   float64 `json:"start"`
	End     float64 `json:"end"`
	Sitting int     `json:"sitting"`
	Cells   []any   `json:"cells"`
}

// Note is a result that is not a trial.
type Note struct {
	Time  float64 `json:"time"`
	Topic string  `json:"topic"`
	Value any     `json:"value"`
}

// Open indexes the session in a folder.
func Open(dir string) (*Archive, error) {
	file, err := os.Open(filepath.Join(dir, sessions.JournalFile))
	if errors.Is(err, fs.ErrPermission) {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s is not a session, as it has no %s: name a folder such as data/P01/pointing-01", dir, sessions.JournalFile)
	}
	a := &Archive{Record: sessions.Record{Dir: dir}, file: file}
	info, err := file.Stat()
	if err == nil {
		a.reader, err = journal.Open(file, info.Size())
	}
	if err == nil {
		a.Header, a.seeker = a.reader.Session, a.reader.Seeker()
		err = a.Follow()
	}
	if err != nil {
		a.Close()
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	a.findEnd()
	if p, err := a.Protocol(); err == nil {
		a.Description = p.Describe()
	}
	return a, nil
}

// Close releases the journal.
func (a *Archive) Close() { _ = a.file.Close() } // it was only read
