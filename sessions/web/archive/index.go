package archive

import (
	"errors"
	"io"
	"strings"
	"time"

	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
)

// A trial begins leadIn seconds before its stated start. One with none is taken to last longestGuess at most.
const (
	leadIn       = 0.25
	longestGuess = 8
)

// Follow indexes whatever has been appended to the journal.
func (a *Archive) Follow() error {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	err := a.scan.Grow()
	for err == nil {
		var record journal.Record
		if record, err = a.scan.Next(); err == nil {
			a.take(record)
		}
	}
	if a.openGaps(); errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (a *Archive) take(record journal.Record) {
	holdsSteps := a.results.Take(a.scan, record)
	a.openGaps()
	for _, sitting := range a.scan.Sittings[len(a.sittings):] {
		a.findEnd()
		a.sittings, a.touchMaps = append(a.sittings, Sitting{sitting, a.end}), append(a.touchMaps, touchMap{a.end, sitting.Setup.Touch})
	}
	sitting := a.sittings[len(a.sittings)-1]
	if record.Time != 0 {
		a.end = max(a.end, sitting.Seconds(record.Time))
	}
	if n := len(a.entries); n > 0 && a.entries[n-1].isGap {
		a.gaps[len(a.gaps)-1].To = a.end
	}
	if holdsSteps {
		a.entries = append(a.entries, entry{offset: record.Offset, time: a.end, sitting: int32(len(a.sittings) - 1), hasScene: record.HasScene})
	}
	for i := len(a.trials); i < len(a.scan.Trials); i++ {
		cells := a.scan.Trials[i][:len(a.Header.Columns)]
		a.end = max(a.end, sitting.Seconds(a.results.Recorded[i].Time))
		a.trials = append(a.trials, Trial{a.startOf(cells, sitting), a.end, len(a.sittings) - 1, plain(cells).([]any)})
	}
	for _, note := range a.results.Notes {
		a.takeNote(note, sitting)
	}
	a.results.Notes = nil
}

// openGaps enters those that the scan has newly found. Each begins as the last whole record ends.
func (a *Archive) openGaps() {
	for range a.scan.Gaps[len(a.gaps):] {
		a.findEnd()
		a.gaps, a.entries = append(a.gaps, Gap{a.end, a.end}), append(a.entries, entry{time: a.end, hasScene: true, isGap: true})
	}
}

// findEnd looks inside the last record, since its header tells only when it begins.
func (a *Archive) findEnd() {
	if len(a.entries) == 0 {
		return
	}
	var steps []journal.Step
	if last := a.entries[len(a.entries)-1]; !last.isGap && a.seeker.Decode(last.offset, &steps) == nil && len(steps) > 0 {
		if e := steps[len(steps)-1].Event; e != nil {
			a.end = max(a.end, a.sittings[last.sitting].Seconds(max(e.Time, e.Arrived)))
		}
	}
}

// startOf finds where the trial that has just ended begins: shortly before the moment that its row states, if it
// states one, and otherwise at the end of the trial before.
func (a *Archive) startOf(cells []any, sitting Sitting) float64 {
	start := sitting.Start
	if len(a.trials) > 0 {
		start = max(start, a.trials[len(a.trials)-1].End)
	}
	for i, column := range a.Header.Columns {
		if clock, known := cells[i].(float64); known && (strings.HasSuffix(column.Name, "_clock_s") || column.Name == "launch_time_s") {
			lead := leadIn
			if column.Name == "onset_clock_s" { // before it stands the last trial's feedback
				lead = -time.Microsecond.Seconds()
			}
			if stated := sitting.Start + clock - sitting.Clock.Seconds() - lead; stated < a.end {
				return max(start, stated)
			}
		}
	}
	return max(start, a.end-longestGuess)
}

func (a *Archive) takeNote(note sessions.Note, sitting Sitting) {
	a.end = max(a.end, sitting.Seconds(note.Time))
	taken := Note{Time: a.end, Topic: note.Topic}
	if journal.Decode(note.Value, &taken.Value) != nil {
		return // a task's own, with keys that no page could show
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
}
