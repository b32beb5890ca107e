package loop

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
)

// Tolerance is how far a replayed float may differ, as a share of its size or of 1 if that is larger: math.Exp and
// fused arithmetic differ between processors. Everything else must match exactly.
const Tolerance = 1e-6

// Replay feeds a journalled step of a sitting through the task, and fails unless the same comes out. The columns
// name a trial's values in messages.
func (l *Loop) Replay(recorded *journal.Step, sitting *journal.Sitting, columns []protocol.Column) (err error) {
	defer catchPanic(&err)
	if recorded.Event == nil {
		l.begin(sitting.Clock, &sitting.Setup)
	} else {
		if err := l.expects(recorded.Event, sitting); err != nil {
			return err
		}
		if recorded.Event.Kind == input.Computed {
			if err := l.stage.adopt(recorded.Values); err != nil {
				return err
			}
		}
		l.advance(recorded.Event)
		l.agenda.clear() // what a simulated participant went on to do is in the journal
	}
	if err := sameScene(recorded, &l.step); err != nil {
		return err
	}
	if len(recorded.Trials) != len(l.step.Trials) || len(recorded.Notes) != len(l.step.Notes) {
		return fmt.Errorf("the journal has %d trials and %d notes here, but the task gives %d and %d",
			len(recorded.Trials), len(recorded.Notes), len(l.step.Trials), len(l.step.Notes))
	}
	for i, trial := range recorded.Trials {
		if err := sameTrial(trial, l.step.Trials[i], columns); err != nil {
			return err
		}
	}
	for i, note := range recorded.Notes {
		if !sameEncoded(note, l.step.Notes[i]) {
			return fmt.Errorf("the journal's note %q is not the one that the task gives", note.Topic)
		}
	}
	return nil
}

// Ended returns how the task has ended the present sitting, or nil if it has not.
func (l *Loop) Ended() *Ending { return l.stage.ending }

func (l *Loop) expects(e *input.Event, sitting *journal.Sitting) error {
	switch {
	case l.supervisor.setup != &sitting.Setup:
		return errors.New("the journal has an event before its sitting began")
	case l.stage.ending != nil:
		return errors.New("the journal goes on after the task ended")
	case e.Kind == input.Timer && (e.ID < 0 || e.ID >= protocol.MaxTimers || l.stage.timers[e.ID] != e.Time):
		return errors.New("the journal has a timer that the task did not set")
	}
	return nil
}

func sameScene(recorded, replayed *journal.Step) error {
	switch was, is := recorded.Scene, replayed.Scene; {
	case was == nil && is == nil:
		return nil
	case was == nil || is == nil:
		return errors.New("the journal has a scene with no onset, or an onset with no scene")
	case !was.Equal(is) && !sameEncoded(was, is):
		return fmt.Errorf("the journal's scene %q is not the scene %q that the task shows", was.Name, is.Name)
	case recorded.Due != replayed.Due:
		return fmt.Errorf("the scene %q was due at %d ns in the journal, but the task wants it at %d", was.Name, recorded.Due, replayed.Due)
	}
	return nil
}

func sameTrial(recorded, replayed []any, columns []protocol.Column) error {
	if len(recorded) != len(columns) || len(replayed) != len(columns) {
		return fmt.Errorf("the journal's trial has %d values and the task's %d, for %d columns", len(recorded), len(replayed), len(columns))
	}
	for i, column := range columns {
		if !same(recorded[i], replayed[i]) {
			return fmt.Errorf("%s is %v in the journal, but the task gives %v", column.Name, recorded[i], replayed[i])
		}
	}
	return nil
}

// sameEncoded compares two values of any type as a journal would hold them.
func sameEncoded(a, b any) bool {
	var plain [2]any
	for i, value := range []any{a, b} {
		if encoded, err := journal.Encode(value); err != nil || journal.Decode(encoded, &plain[i]) != nil {
			return false
		}
	}
	return same(plain[0], plain[1])
}

func same(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && near(a, b, Tolerance)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, same)
	case map[any]any:
		b, ok := b.(map[any]any)
		return ok && maps.EqualFunc(a, b, same)
	}
	return reflect.DeepEqual(a, b)
}
