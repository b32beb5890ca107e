// Package archive opens a session for looking at: it indexes the journal, and reads any stretch of it on demand.
// It goes past damage, and can follow a journal that is still being written.
package archive

import (
	"bytes"
	"fmt"
	"image/png"
	"sync"

	"handeye/input"
	"handeye/protocol"
	"handeye/protocol/catalog"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/units"
)

// Archive is an opened session. Its times are seconds of session time, in which the sittings follow one another
// with no gap. Any goroutine may use it.
type Archive struct {
	Header journal.Session
	// Description is empty if this program does not know the session's task. It can be looked at all the same.
	Description protocol.Description
	// unknown says why it is empty, if that may leave something out of the picture.
	unknown string

	mutex  sync.Mutex
	scan   *sessions.Scan
	seeker *journal.Seeker
	// results has when each trial was recorded, and the notes.
	results sessions.Review

	entries  []entry
	sittings []Sitting
	trials   []Trial
	notes    []Note
	gaps     []Gap
	// touchMaps are those that took effect, in order.
	touchMaps []touchMap
	// end is the latest time seen.
	end float64
}

// entry locates a record of steps, or a gap. An hour of four 1 kHz streams has about 30,000.
type entry struct {
	offset   int64
	time     float64
	sitting  int32
	hasScene bool
	isGap    bool
}

type touchMap struct {
	from float64
	input.TouchMap
}

// Sitting is one run of the program, placed in session time.
type Sitting struct {
	*sessions.Sitting
	Start float64 `json:"start"`
}

// Seconds converts a time on this sitting's clock.
func (s Sitting) Seconds(t units.Time) float64 { return s.Start + t.Sub(s.Clock).Seconds() }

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

// Gap is a stretch of which damage has left no record.
type Gap struct {
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Open indexes the session in a folder. Its task may be one of the program's own.
func Open(dir string, own ...catalog.Entry) (*Archive, error) {
	scan, err := sessions.OpenScan(dir)
	if err != nil {
		return nil, err
	}
	a := &Archive{Header: scan.Header, scan: scan, seeker: scan.Reader.Seeker()}
	if err := a.Follow(); err != nil {
		a.Close()
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	a.findEnd()
	if p, err := scan.Protocol(own...); err == nil {
		a.Description = p.Describe()
	} else {
		a.unknown = fmt.Sprintf("This program cannot load the task %q, so any font or images of the task's own may be missing: replay it with the program that ran it.", a.Header.Task)
	}
	return a, nil
}

// Close releases the journal.
func (a *Archive) Close() { a.scan.Close() }

// File returns an image as the task gave it to the rig, which a browser might read otherwise from its file, or else a
// file that the journal holds. It is nil if there is neither.
func (a *Archive) File(name string) []byte {
	picture, made := a.Description.Media.Images[name]
	if !made {
		return a.Header.Files[name]
	}
	var encoded bytes.Buffer
	_ = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&encoded, picture) // only an empty image fails, and gives nil
	return encoded.Bytes()
}
