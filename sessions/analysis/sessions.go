package analysis

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"handeye/sessions"
)

func (s *Study) addSessions(ctx context.Context, folder string, source Source) error {
	if len(source.Columns)+len(source.Targets) > 0 || source.Sheet != "" || source.Step != 0 || source.Radius != 0 {
		return errors.New("a session's journal names its own columns and layout: --column, --sheet, --targets, --step and --radius are for tables")
	}
	var mutex sync.Mutex
	kept := map[*sessions.Review]*Session{}
	reviews, unreadable, copies, err := sessions.ReadReviews(ctx, folder, func(_ context.Context, review *sessions.Review) error {
		one, err := NewSession(&review.Record, source)
		if err != nil {
			return errSession(err.Error(), folder)
		}
		review.ForgetTrials()
		review.Recorded, review.Notes = nil, nil
		mutex.Lock()
		defer mutex.Unlock()
		kept[review] = one
		return nil
	})
	if len(unreadable) > 0 {
		return errSession(unreadable[0], folder)
	} else if err != nil {
		return err
	}
	for _, why := range copies {
		s.note("%s.", why)
	}
	var all []*Session
	for _, review := range reviews {
		for _, fault := range review.Damage() {
			s.note("WARNING: in %s, %s.", review.Dir, fault)
		}
		if all = append(all, kept[review]); kept[review] == nil {
			s.note("%s is left out, having no pointing trials.", review.Dir)
		}
	}
	s.addRead(all)
	return nil
}

func errSession(why, folder string) error {
	return fmt.Errorf("%s\nTo fit the rest, move that session out of %s", why, folder)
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
		kinds := groupBy(ones, func(one *Session) string { return one.kind })
		for _, alike := range kinds {
			s.addAlike(alike, len(kinds) > 1)
		}
	}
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
