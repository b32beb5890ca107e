package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
	all, damage := make([]*Session, len(dirs)), make([][]string, len(dirs))
	if err := inParallel(ctx, len(dirs), func(i int) error {
		record, err := sessions.Read(dirs[i])
		if err == nil {
			damage[i] = record.Damage()
			all[i], err = NewSession(record, source)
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
	s.addRead(all)
	return nil
}

// FromSessions makes a study, which may be empty. Any that is nil is passed over.
func FromSessions(all []*Session) *Study {
	study := newStudy()
	study.addRead(all)
	return study
}

func (s *Study) addRead(all []*Session) {
	usable := slices.DeleteFunc(all, func(one *Session) bool { return one == nil })
	for _, ones := range groupBy(usable, func(one *Session) string { return one.person.Name }) {
		kinds := groupBy(s.withoutCopies(ones), func(one *Session) string { return one.kind })
		for _, alike := range kinds {
			s.addAlike(alike, len(kinds) > 1)
		}
	}
}

// withoutCopies keeps the longest copy of each session, since trials that counted twice would narrow the intervals.
func (s *Study) withoutCopies(all []*Session) (kept []*Session) {
	for _, copies := range groupBy(all, func(one *Session) string { return one.identity }) {
		longest := slices.MaxFunc(copies, func(a, b *Session) int { return cmp.Compare(a.trials, b.trials) })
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
func (s *Study) addAlike(alike []*Session, hasOthers bool) {
	person := alike[0].person
	var names []string
	for _, one := range alike {
		if names = append(names, one.name); one.person != person {
			person.join(one.person)
		}
		for _, note := range one.notes {
			s.note("%s", note)
		}
	}
	if len(alike) > 1 {
		s.note("%s's sessions %s are fitted together.", person.Name, strings.Join(names, ", "))
	}
	if hasOthers {
		s.note("%s's sessions differ in hand, layout, timing, scoring or who played, and are fitted apart.", person.Name)
		person.Name += " " + strings.Join(names, "+")
	}
	s.add(person)
}
