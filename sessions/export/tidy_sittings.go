package export

import (
	"strconv"
	"strings"
	"time"

	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/units"
)

// writeSittings gives what is needed to judge each sitting, and to turn its clock into the time of day.
func (t *tidy) writeSittings() error {
	table, err := t.open("sittings", "sittings", append(sessionColumns(),
		newColumn("task", text, "The rules that were run"),
		newColumn("seed", text, "The source of all chance"),
		newColumn("order", text, "Of the conditions"),
		newColumn("pilot", boolean, "The session was cut to its first trials"),
		newColumn("complete", boolean, "Nothing is left of the session to resume"),
		newColumn("problems", text, "What is missing from this export of the session, and why"),
		newColumn("sitting", integer, "From 1; each resume begins another"),
		newColumn("program", text, "The version of handeye"),
		newColumn("started", text, "The time of day at which the sitting began"),
		seconds("started_s", "That moment on the sitting's clock"),
		newColumn("ending", text, "Why the sitting ended; empty if it crashed or is still going on"),
		newColumn("overrides", text, "The rig's failures in spite of which the data was collected"),
		newColumn("display", text, "Its name"),
		newColumn("refresh_hz", number, "As measured"),
		newColumn("onsets", text, "Where scenes' times come from: driver, fitted, swap, predicted or virtual"),
		newColumn("screen_width_cm", number, "Of the glass, or of a headset's panel"),
		newColumn("screen_height_cm", number, "Of the glass, or of a headset's panel"),
		newColumn("screen_distance_cm", number, "From the eye"),
		newColumn("display_latency_ms", number, "From a scene's time to its light"),
		newColumn("touch_latency_ms", number, "From a touch to its time"),
		newColumn("key_latency_ms", number, "From a key press to its time"),
	))
	if err != nil {
		return err
	}
	ms := func(d time.Duration) any { return float64(units.InMilliseconds(d)) }
	for _, s := range t.sessions {
		for _, sitting := range s.Sittings {
			var ending any
			if sitting.Ending != nil {
				ending = sitting.Ending.Reason
			}
			plan, setup := s.Header.Plan, &sitting.Setup
			err := table.add(append(sessionCells(s),
				s.Header.Task, strconv.FormatUint(plan.Seed, 10), plan.Order, plan.Trials > 0, s.Complete(), strings.Join(s.Problems, "; "),
				int64(sitting.Number), sitting.Program, sitting.Started.Format(time.RFC3339Nano), sitting.Clock.Seconds(), ending, strings.Join(sitting.Overrides, " "),
				setup.Display.Name, float64(units.RateOf(setup.Display.Period)), setup.Display.Onsets, setup.Screen.WidthCM, setup.Screen.HeightCM, setup.Screen.DistanceCM,
				ms(setup.Latency.Display), ms(setup.Latency.Touch), ms(setup.Latency.Key)))
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *tidy) writeNotes() error {
	table, err := t.open("notes", "notes", append(momentColumns(),
		seconds("time_s", "When it was typed or recorded, on the sitting's clock"),
		newColumn("topic", text, "note for what the experimenter typed; others are pauses, calibrations and the like"),
		newColumn("text", text, "What was typed"),
		newColumn("value", text, "The whole note, as JSON")))
	if err != nil {
		return err
	}
	for _, s := range t.sessions {
		for _, note := range s.Notes {
			row, err := noteCells(s, note)
			if err == nil {
				err = table.add(row)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func noteCells(s *sessions.Review, note sessions.Note) ([]any, error) {
	var typed any
	var remark loop.Remark
	if note.Topic == loop.RemarkTopic && journal.Decode(note.Value, &remark) == nil {
		typed, note.Occasion = remark.Text, s.OccasionAt(note.Sitting, remark.Time)
	}
	value, err := journal.AppendJSON(nil, note.Value)
	return append(momentCells(s, note.Occasion), note.Time.Seconds(), note.Topic, typed, string(value)), err
}
