// Package sessiontest writes journals step by step, for tests of what reads them. Their task is one that handeye
// does not know, as a user's own would be.
package sessiontest

import (
	"bufio"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/units"
)

// Start is what each sitting's clock reads as it begins.
const Start = units.Time(100 * time.Second)

// At returns the moment so many milliseconds into a sitting.
func At(ms float64) units.Time { return Start.Add(units.Milliseconds(ms).Duration()) }

// Journal is a session being written.
type Journal struct {
	Dir string

	t        testing.TB
	out      *bufio.Writer
	file     *os.File
	writer   *journal.Writer
	sittings int
}

// New begins the session own-01 in a study's folder. The header needs only its participant and columns.
func New(t testing.TB, data string, header journal.Session) *Journal {
	t.Helper()
	header.Created, header.Program, header.Task = time.Now(), "test", cmp.Or(header.Task, "own")
	j := &Journal{Dir: filepath.Join(data, header.Plan.Participant, "own-01"), t: t}
	j.check(os.MkdirAll(j.Dir, 0o777))
	var err error
	j.file, err = os.Create(filepath.Join(j.Dir, sessions.JournalFile))
	j.check(err)
	j.out = bufio.NewWriter(j.file)
	j.check(journal.Create(j.out, &header))
	j.writer = journal.NewWriter(j.out, 1)
	return j
}

// Header names a participant and some columns.
func Header(participant string, columns ...string) (header journal.Session) {
	header.Plan.Participant = participant
	for _, name := range columns {
		header.Columns = append(header.Columns, protocol.Column{Name: name, Decimals: 3, Meaning: "About " + name})
	}
	return header
}

func (j *Journal) check(err error) {
	j.t.Helper()
	if err != nil {
		j.t.Fatal(err)
	}
}

// Sit begins a sitting at noon on 1 March 2026, UTC, on a 40 by 30 cm screen at 100 Hz. The rest is as given.
func (j *Journal) Sit(sitting journal.Sitting) {
	j.sittings++
	sitting.Number, sitting.Clock, sitting.Started, sitting.Program = j.sittings, Start, time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC), "test"
	sitting.Setup.Screen, sitting.Setup.Touch = units.Screen{WidthCM: 40, HeightCM: 30, DistanceCM: 50}, input.FractionMap()
	sitting.Setup.Display = display.Info{Name: "test", WidthPx: 1024, HeightPx: 768, Period: 10 * time.Millisecond, Onsets: display.OnsetsFitted}
	j.check(j.writer.Write(journal.KindSitting, Start, &sitting))
	j.Steps(journal.Step{})
}

// Steps writes one record.
func (j *Journal) Steps(steps ...journal.Step) {
	kind := journal.KindSteps
	if steps[len(steps)-1].HasResults() {
		kind = journal.KindResults
	}
	j.check(j.writer.Write(kind, 0, steps))
}

// Events writes one record.
func (j *Journal) Events(events ...input.Event) {
	steps := make([]journal.Step, len(events))
	for i := range events {
		steps[i].Event = &events[i]
	}
	j.Steps(steps...)
}

// Trial records one.
func (j *Journal) Trial(at units.Time, cells ...any) {
	j.Steps(journal.Step{Event: &input.Event{Kind: input.Timer, Time: at}, Trials: [][]any{cells}})
}

// Note records one.
func (j *Journal) Note(at units.Time, topic string, value any) {
	encoded, err := journal.Encode(value)
	j.check(err)
	j.Steps(journal.Step{Event: &input.Event{Kind: input.Timer, Time: at}, Notes: []journal.Note{{Topic: topic, Value: encoded}}})
}

// End closes a sitting.
func (j *Journal) End(ending journal.Ending) { j.check(j.writer.Write(journal.KindEnding, 0, &ending)) }

// Close saves the journal. With no End before it, the sitting has crashed.
func (j *Journal) Close() { j.check(errors.Join(j.out.Flush(), j.file.Close())) }
