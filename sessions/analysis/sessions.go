package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"handeye/internal/table"
	"handeye/protocol/pointing"
	"handeye/sessions"
)

// session is a pointing session's trials, cut down to the columns that are read.
type session struct {
	name, participant string
	settings          *pointing.Settings
	header            []string
	rows              [][]string
	// kind is the same for sessions that may share one fit.
	kind string
}

func (s *Study) addSessions(folder string, source Source) error {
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
	all := make([]*session, len(dirs))
	if err := inParallel(context.Background(), len(dirs), func(i int) error {
		record, err := sessions.Read(dirs[i])
		if err == nil {
			all[i], err = sessionOf(record)
		}
		return err
	}); err != nil {
		return fmt.Errorf("%w\nTo fit the rest, move that session out of %s", err, folder)
	}
	for i, one := range all {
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
	study = &Study{}
	return study, study.addRead(all, Source{})
}

func (s *Study) addRead(all []*session, source Source) error {
	usable := slices.DeleteFunc(all, func(one *session) bool { return one == nil })
	for _, ones := range groupBy(usable, func(one *session) string { return one.participant }) {
		kinds := groupBy(ones, func(one *session) string { return one.kind })
		for _, alike := range kinds {
			if err := s.addAlike(alike, source, len(kinds) > 1); err != nil {
				return err
			}
		}
	}
	return nil
}

// sessionOf returns nil for a session with no pointing trials.
func sessionOf(record *sessions.Record) (*session, error) {
	if len(record.Trials) == 0 {
		return nil, nil
	}
	design, err := record.Protocol()
	settings, isPointing := design.(*pointing.Settings)
	if !isPointing {
		return nil, err
	}
	absolute, err := filepath.Abs(record.Dir)
	if err != nil {
		return nil, err
	}
	one := &session{name: filepath.Base(absolute), participant: record.Header.Plan.Participant, settings: settings, header: []string{"session"}}
	one.kind = fmt.Sprint(settings.Hand, settings.Layout, settings.Timeline, settings.Scoring.HitRadius, settings.Model.Alpha)
	if simulation := record.Header.Simulated; simulation != nil {
		one.kind += " simulated " + strings.ToUpper(simulation.Observer)
	}
	if settings.Tailoring.HitRate > 0 {
		one.kind += absolute // its onset is its own
	}
	wanted := Source{}.wantedNames()
	var kept []int
	for i, column := range record.Columns {
		if slices.Contains(wanted, column.Name) {
			kept, one.header = append(kept, i), append(one.header, column.Name)
		}
	}
	for _, trial := range record.Trials {
		row := append(make([]string, 0, len(one.header)), one.name)
		for _, i := range kept {
			row = append(row, cellText(trial[i]))
		}
		one.rows = append(one.rows, row)
	}
	return one, nil
}

// addAlike fits sessions as one person. If the participant has others of another kind, the name says which these are.
func (s *Study) addAlike(alike []*session, source Source, hasOthers bool) error {
	first := alike[0]
	t := table.New(first.participant+"'s sessions", first.header, table.Options{})
	var names []string
	for _, one := range alike {
		names = append(names, one.name)
		for i, row := range one.rows {
			if err := t.Append(i+2, row); err != nil {
				return err
			}
		}
	}
	source.ownArc, source.Step, source.Alpha = true, first.settings.Layout.Spacing, cmp.Or(source.Alpha, first.settings.Model.Alpha)
	for k := range first.settings.Layout.Targets {
		source.Targets = append(source.Targets, strconv.Itoa(k+1))
	}
	if len(alike) > 1 {
		s.note("%s's sessions %s are fitted together.", first.participant, strings.Join(names, ", "))
	}
	before := len(s.People)
	err := s.addTable(t, source)
	if hasOthers && len(s.People) > before {
		s.People[before].Name += " " + strings.Join(names, "+")
		s.note("%s's sessions differ in hand, layout, timing, scoring or who played, and are fitted apart.", first.participant)
	}
	return err
}
