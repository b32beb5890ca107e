package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"handeye/sessions"
)

func (s *Study) addSessions(ctx context.Context, folder string, source Source) error {
	if len(source.Columns)+len(source.Targets) > 0 || source.Sheet != "" || source.Step != 0 || source.Radius != 0 {
		return errors.New("a session's journal names its own columns and layout: --column, --sheet, --targets, --step and --radius are for tables")
	}
	dirs, err := sessions.Find(folder)
	if err != nil {
		return err
	}
	if len(dirs) == 0 {
		return fmt.Errorf("%s holds no session: name a study's folder, or one CSV or xlsx file", folder)
	}
	all, damage := make([]*session, len(dirs)), make([][]string, len(dirs))
	if err := inParallel(ctx, len(dirs), func(i int) error {
		record, err := sessions.Read(dirs[i])
		if err == nil {
			damage[i] = record.Damage()
			all[i], err = sessionOf(record)
		}
		return err
	}); err != nil {
		return fmt.Errorf("%w\nTo fit the rest, move that session out of %s", err, folder)
	}
	for i, one := range all {
		for _, fault := range damage[i] {
			s.note("WARNING: in %s, %s.", dirs[i], fault)
		}
		if one == nil {
			s.note("%s is left out, having no pointing trials.", dirs[i])
		}
	}
	return s.addRead(all, source)
}

// FromRecords makes a study of sessions that were read already. Any with no pointing trials are passed over, so it may be empty.
func FromRecords(records []*sessions.Record) (study *Study, err error) {
	all := make([]*session, len(records))
	for i, record := range records {
		if all[i], err = sessionOf(record); err != nil {
			return nil, err
		}
	}
	study = newStudy()
	return study, study.addRead(all, Source{})
}

func (s *Study) addRead(all []*session, source Source) error {
	usable := slices.DeleteFunc(all, func(one *session) bool { return one == nil })
	for _, ones := range groupBy(usable, func(one *session) string { return one.participant }) {
		kinds := groupBy(s.withoutCopies(ones), func(one *session) string { return one.kind })
		for _, alike := range kinds {
			if err := s.addAlike(alike, source, len(kinds) > 1); err != nil {
				return err
			}
		}
	}
	return nil
}

// withoutCopies keeps the longest copy of each session, since trials that counted twice would narrow the intervals.
func (s *Study) withoutCopies(all []*session) (kept []*session) {
	for _, copies := range groupBy(all, func(one *session) string { return one.identity }) {
		longest := slices.MaxFunc(copies, func(a, b *session) int { return cmp.Compare(a.trials.Rows(), b.trials.Rows()) })
		for _, other := range copies {
			if other != longest {
				s.note("%s is left out, being a copy of %s.", other.dir, longest.dir)
			}
		}
		kept = append(kept, longest)
	}
	return kept
}

// addAlike fits sessions as one person. If the participant has others of another kind, the name says which these are.
func (s *Study) addAlike(alike []*session, source Source, hasOthers bool) error {
	first := alike[0]
	t := first.trials
	var names []string
	for _, one := range alike {
		names, source.historyLost = append(names, one.name), append(source.historyLost, one.historyLost...)
		if one != first {
			if err := t.Extend(one.trials); err != nil {
				return err
			}
		}
	}
	source.ownArc, source.Step, source.Alpha = true, first.settings.Layout.Spacing, cmp.Or(source.Alpha, &first.settings.Model.Alpha)
	for k := range first.settings.Layout.Targets {
		source.Targets = append(source.Targets, strconv.Itoa(k+1))
	}
	if len(alike) > 1 {
		s.note("%s's sessions %s are fitted together.", first.participant, strings.Join(names, ", "))
	}
	before := len(s.People)
	err := s.addTable(t, source)
	if len(s.People) == before {
		return err
	}
	s.People[before].Damaged = slices.ContainsFunc(alike, func(one *session) bool { return one.damaged })
	if hasOthers {
		s.People[before].Name += " " + strings.Join(names, "+")
		s.note("%s's sessions differ in hand, layout, timing, scoring or who played, and are fitted apart.", first.participant)
	}
	return err
}
