package report

import (
	"context"
	"strconv"

	"handeye/protocol"
	"handeye/sessions"
)

// session is what a report keeps of one. Its task, which holds every frame of every trial, is let go.
type session struct {
	*sessions.Review
	settings  settings
	trials    sheet
	sittings  []sitting
	overflows []sessions.Overflow

	// These come from the task, and are empty if it could not be replayed.
	summary             string
	final, calibrations sheet
	gaze                gazeCourse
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
	s = &session{Review: review, settings: settingsOf(review), summary: review.Summary(), trials: make(sheet, len(review.Trials))}
	places := placesOf(s.Columns)
	for i, trial := range s.Trials {
		s.trials[i] = &row{s, places, trial}
	}
	bySitting := map[string]sheet{}
	for _, level := range s.trials.by("sitting") {
		bySitting[level.name] = level.rows
	}
	for _, one := range s.Sittings {
		s.sittings = append(s.sittings, sitting{one, s, bySitting[strconv.Itoa(one.Number)]})
	}
	if s.Header.Task == "catching" {
		s.final, s.calibrations, s.gaze = s.derived("final_scores"), s.derived("calibrations"), s.followGaze()
	}
	s.overflows, err = review.Overflows(ctx)
	return s, err
}

// eachRow goes through one of the task's further tables, if it has it.
func (s *session) eachRow(name string, use func(*row)) {
	for _, table := range s.Tables() {
		if table.Name == name {
			places := placesOf(table.Columns)
			for one := range table.Rows {
				use(&row{s, places, protocol.Cells(one)})
			}
		}
	}
}

func (s *session) derived(name string) (rows sheet) {
	s.eachRow(name, func(r *row) { rows = append(rows, r) })
	return rows
}
