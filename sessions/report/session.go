package report

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/analysis"
)

// session is what a report keeps of one. Its task, which holds every frame of every trial, is let go, and so are
// the values of its Trials.
type session struct {
	*sessions.Review
	settings  settings
	trials    sheet
	sittings  []sitting
	overflows []sessions.Overflow
	// A pointing session has one of these: the second says why it lacks the first.
	forModel *analysis.Session
	unfit    string

	// These come from the task, and are empty if it could not be replayed.
	summary      string
	calibrations sheet
	gaze         gazeCourse
	// final is the trials, with gaze as it was scored afterwards from interpolated calibrations.
	final sheet
}

// sitting is one of a session's, with its trials.
type sitting struct {
	*sessions.Sitting
	session *session
	trials  sheet
}

// newSession takes a review whose task, if it is needed, stands at the session's end.
func newSession(ctx context.Context, review *sessions.Review) (s *session, err error) {
	defer review.Forget()
	s = &session{Review: review, settings: settingsOf(review), summary: review.Summary()}
	live := s.newSource().add(s.Columns, s.Trials)
	s.trials = live.sheet(len(s.Trials))
	if s.forModel, err = analysis.NewSession(&review.Record, analysis.Source{}); err != nil {
		s.unfit = err.Error()
	}
	review.ForgetTrials()
	s.Notes = slices.Clone(slices.DeleteFunc(s.Notes, func(note sessions.Note) bool { return !isReported(note) }))
	bySitting := map[string]sheet{}
	for _, level := range s.trials.by("sitting") {
		bySitting[level.name] = level.rows
	}
	for _, one := range s.Sittings {
		s.sittings = append(s.sittings, sitting{one, s, bySitting[strconv.Itoa(one.Number)]})
	}
	if s.Header.Task == "catching" {
		if columns, rows := s.derived("final_scores"); len(rows) == len(s.trials) {
			s.final = (&source{s, maps.Clone(live.columns)}).add(columns, rows).sheet(len(rows))
		}
		columns, rows := s.derived("calibrations")
		s.calibrations, s.gaze = s.newSource().add(columns, rows).sheet(len(rows)), s.followGaze()
	}
	s.overflows, err = review.Overflows(ctx)
	return s, err
}

func (s *session) newSource() *source { return &source{s, map[string]*cells{}} }

// table returns one of the task's further tables, with no rows if it lacks it.
func (s *session) table(name string) protocol.Table {
	for _, table := range s.Tables() {
		if table.Name == name {
			return table
		}
	}
	return protocol.Table{Rows: func(func(any) bool) {}}
}

func (s *session) derived(name string) (columns []protocol.Column, rows [][]any) {
	table := s.table(name)
	for one := range table.Rows {
		rows = append(rows, protocol.Cells(one))
	}
	return table.Columns, rows
}
