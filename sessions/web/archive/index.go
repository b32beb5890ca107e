package archive

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"handeye/input"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/units"
)

const (
	// mostFaults bounds the list of what is wrong with a journal.
	mostFaults = 20
	// A trial begins leadIn seconds before its stated start. One with none is taken to last longestGuess at most.
	leadIn       = 0.25
	longestGuess = 8
)

// Follow indexes whatever has been appended to the journal.
func (a *Archive) Follow() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	info, err := a.file.Stat()
	if err != nil {
		return err
	}
	a.reader.Grow(info.Size())
	for {
		record, err := a.reader.Next()
		_, damaged := errors.AsType[*journal.DamageError](err)
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err == nil:
			err = a.take(record)
		case !damaged:
			return err
		}
		if a.damaged = err != nil; a.damaged && len(a.faults) < mostFaults {
			a.faults = append(a.faults, fmt.Sprintf("After %d trials, %v.", len(a.trials), err))
		}
	}
}

func (a *Archive) take(record journal.Record) error {
	if record.Kind == journal.KindSitting {
		var sitting journal.Sitting
		err := record.Decode(&sitting)
		if err == nil {
			a.beginSitting(sitting)
		}
		return err
	}
	sitting := a.sittingOf(record)
	if record.Time != 0 {
		a.end = max(a.end, sitting.Seconds(record.Time))
	}
	switch record.Kind {
	case journal.KindEnding:
		return record.Decode(&sitting.Ending)
	case journal.KindSteps, journal.KindResults:
		a.entries = append(a.entries, entry{record.Offset, a.end, int32(len(a.sittings) - 1), record.HasScene})
		if record.Kind == journal.KindResults {
			return a.takeResults(record, sitting)
		}
	}
	return nil
}

func (a *Archive) beginSitting(sitting journal.Sitting) {
	a.findEnd()
	a.sittings = append(a.sittings, &Sitting{sessions.Sitting{Sitting: sitting}, a.end})
	a.touchMaps = append(a.touchMaps, touchMap{a.end, sitting.Setup.Touch})
}

// sittingOf makes up a sitting, on the rig of the one before, where damage has taken the record that opened it.
func (a *Archive) sittingOf(record journal.Record) *Sitting {
	guess := journal.Sitting{Setup: protocol.Setup{Screen: units.Screen{WidthCM: 40, HeightCM: 30, DistanceCM: 50}, Touch: input.FractionMap()}}
	if n := len(a.sittings); n > 0 {
		last := a.sittings[n-1]
		if last.Clock == 0 {
			last.Clock = record.Time
		}
		if last.Ending == nil && (!a.damaged || record.Time == 0 || last.Seconds(record.Time) > a.end-1) {
			return last
		}
		guess = last.Sitting.Sitting
	}
	guess.Number, guess.Clock = len(a.sittings)+1, record.Time
	a.beginSitting(guess)
	return a.sittings[len(a.sittings)-1]
}

// findEnd looks inside the last record of a sitting that has no ending.
func (a *Archive) findEnd() {
	if len(a.entries) == 0 {
		return
	}
	last := a.entries[len(a.entries)-1]
	var steps []journal.Step
	if sitting := a.sittings[last.sitting]; sitting.Ending == nil && a.seeker.Decode(last.offset, &steps) == nil && len(steps) > 0 {
		a.end = max(a.end, timeOf(&steps[len(steps)-1], sitting))
	}
}

func timeOf(step *journal.Step, sitting *Sitting) float64 {
	if step.Event == nil {
		return sitting.Start
	}
	return sitting.Seconds(max(step.Event.Time, step.Event.Arrived))
}

func (a *Archive) takeResults(record journal.Record, sitting *Sitting) error {
	var steps []struct {
		Event  *struct{ Time, Arrived units.Time }
		Trials [][]any
		Notes  []journal.Note
	}
	if err := record.Decode(&steps); err != nil {
		return err
	}
	for _, step := range steps {
		if step.Event != nil {
			a.end = max(a.end, sitting.Seconds(max(step.Event.Time, step.Event.Arrived)))
		}
		for _, cells := range step.Trials {
			a.trials = append(a.trials, Trial{a.startOf(cells, sitting), a.end, len(a.sittings) - 1, plain(cells).([]any)})
		}
		for _, note := range step.Notes {
			if err := a.takeNote(note, sitting); err != nil {
				return fmt.Errorf("the note at byte %d cannot be read: %w", record.Offset, err)
			}
		}
	}
	return nil
}

// startOf finds where the trial that has just ended begins: shortly before the moment that its row states, if it
// states one, and otherwise at the end of the trial before.
func (a *Archive) startOf(cells []any, sitting *Sitting) float64 {
	start := sitting.Start
	if len(a.trials) > 0 {
		start = max(start, a.trials[len(a.trials)-1].End)
	}
	for i, column := range a.Header.Columns[:min(len(cells), len(a.Header.Columns))] {
		if clock, known := cells[i].(float64); known && (strings.HasSuffix(column.Name, "_clock_s") || column.Name == "launch_time_s") {
			if stated := sitting.Start + clock - sitting.Clock.Seconds() - leadIn; stated < a.end {
				return max(start, stated)
			}
		}
	}
	return max(start, a.end-longestGuess)
}

func (a *Archive) takeNote(note journal.Note, sitting *Sitting) error {
	taken := Note{Time: a.end, Topic: note.Topic}
	if err := journal.Decode(note.Value, &taken.Value); err != nil {
		return err
	}
	var remark loop.Remark
	var calibration loop.TouchCalibration
	switch {
	case note.Topic == loop.RemarkTopic && journal.Decode(note.Value, &remark) == nil:
		taken.Time = sitting.Seconds(remark.Time)
	case note.Topic == loop.TouchCalibrationTopic && journal.Decode(note.Value, &calibration) == nil && calibration.Map != nil:
		a.touchMaps = append(a.touchMaps, touchMap{a.end, *calibration.Map})
	}
	taken.Value = plain(taken.Value)
	a.notes = append(a.notes, taken)
	return nil
}
