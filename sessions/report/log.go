package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"handeye/protocol/pointing"
	"handeye/sessions"
	"handeye/sessions/loop"
)

// entry is a row of the log.
type entry struct {
	sessions.Occasion
	what, text string
	bad        bool
}

// log lists what was typed, and whatever broke a session's course.
func (g *group) log(p *part) {
	t := newTable("Notes, pauses and sittings", "session", "time", "after trial", "what", "text")
	for _, s := range g.sessions {
		entries := s.entries()
		for _, one := range s.Sittings {
			slices.SortStableFunc(entries[one], func(a, b entry) int { return cmp.Compare(a.Time, b.Time) })
			for _, e := range entries[one] {
				t.addMarked(e.bad, g.label(s), e.Wall().Format(dayAndTime+":05"), fmt.Sprint(e.Trials), e.what, e.text)
			}
			if done := fmt.Sprint(s.OccasionAt(one, 1<<63-1).Trials); one.Ending == nil {
				t.addMarked(true, g.label(s), "", done, "no ending", "The sitting crashed, is still going on, or lost the end of its journal.")
			} else if !one.Ending.Complete {
				t.add(g.label(s), one.Ending.Ended.Format(dayAndTime+":05"), done, "stopped", one.Ending.Reason)
			}
		}
	}
	if p.table(t); len(t.Rows) == 0 {
		p.say("No note was typed, and nothing was paused or stopped.")
	}
}

func (s *session) entries() map[*sessions.Sitting][]entry {
	bySitting := map[*sessions.Sitting][]entry{}
	add := func(e entry) { bySitting[e.Sitting] = append(bySitting[e.Sitting], e) }
	for _, one := range s.Sittings {
		if one.Number > 1 {
			add(entry{s.OccasionAt(one, one.Clock), "resumed", map[bool]string{true: "The rig had changed."}[one.RigChanged], false})
		}
	}
	for _, note := range s.Notes {
		if at, what, text := describeNote(s, note); what != "" {
			add(entry{at, what, text, what == "device lost"})
		}
	}
	for _, gap := range s.Gaps {
		add(entry{gap.Occasion, "damage", fmt.Sprintf("What the journal held from byte %d to %d is lost.", gap.From, gap.To), true})
	}
	return bySitting
}

// dropped counts the events that never reached the task, or the markers that never left.
func (g *group) dropped(s *section, p *part) {
	t, total := newTable("Events that were dropped", "session", "source", "events", "overflows", "in or before trials"), 0
	for _, session := range g.sessions {
		bySource := map[string][]sessions.Overflow{}
		for _, overflow := range session.overflows {
			bySource[overflow.Source] = append(bySource[overflow.Source], overflow)
		}
		for _, source := range slices.Sorted(maps.Keys(bySource)) {
			events, trials := 0, []string(nil)
			for _, overflow := range bySource[source] {
				events, trials = events+overflow.Count, append(trials, fmt.Sprint(overflow.Trials+1))
			}
			total += events
			t.addMarked(true, g.label(session), source, fmt.Sprint(events), fmt.Sprint(len(trials)), someOf(slices.Compact(trials)))
		}
	}
	if total > 0 {
		s.Tiles = append(s.Tiles, tile{fmt.Sprint(total), "events dropped", true})
	}
	t.Notes = []string{"A device sent more than the system or handeye could queue, or a trigger's markers could not be sent. A key or a touch may be among them. " +
		"Trials are rows of trials.csv. Where a device does not say how many it lost, an overflow counts as one."}
	p.table(t)
}

// describeNote gives nothing for a note that is a task's own data, or is shown elsewhere.
func describeNote(s *session, note sessions.Note) (at sessions.Occasion, what, text string) {
	var remark loop.Remark
	var pause loop.Pause
	var tailored pointing.Tailored
	switch {
	case holds(note, loop.RemarkTopic, &remark):
		return s.OccasionAt(note.Sitting, remark.Time), "note", remark.Text
	case holds(note, tailoredTopic, &tailored):
		return note.Occasion, "tailored", tailored.String()
	case !holds(note, loop.PauseTopic, &pause):
		return note.Occasion, "", ""
	case len(pause.Lost) > 0:
		return note.Occasion, "device lost", "Paused, waiting for the " + listed(pause.Lost, "and") + "."
	case pause.Paused:
		return note.Occasion, "paused", ""
	}
	return note.Occasion, "went on", ""
}
