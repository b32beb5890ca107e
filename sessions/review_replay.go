package sessions

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"handeye/protocol"
	"handeye/sessions/journal"
)

// ReportFile is written into a session's folder at the end of each sitting.
const ReportFile = "report.html"

// Replay feeds the session through its task as far as the first gap, which gives it Tables and a Summary, and passes
// every step to visit unless that is nil. A task that disagrees with the journal is one of the Problems.
func (r *Review) Replay(ctx context.Context, visit func(step *journal.Step, at Occasion) error) error {
	s := &Session{Record: r.Record}
	differs := s.build(nil, r.own...)
	trials, sound, end := 0, r.sound(), r.whole
	if visit == nil {
		end, visit = sound, func(*journal.Step, Occasion) error { return nil }
	}
	err := r.eachStep(ctx, end, func(step *journal.Step, sitting *Sitting, offset int64) error {
		if differs == nil && offset < sound {
			differs = s.loop.Replay(step, &sitting.Sitting, r.Header.Columns)
		}
		at := Occasion{sitting, sitting.Clock, trials}
		if trials += len(step.Trials); step.Event != nil {
			at.Time = step.Event.Time
		}
		return visit(step, at)
	})
	if r.task = s.task; differs != nil {
		r.task = nil
		r.problem("it cannot be replayed (%v), so its trials are as journalled and what its task derives from them is missing", differs)
	} else if _, derives := r.task.(protocol.Tabulator); derives && r.trialsPastGap() > 0 {
		r.problem("the tables that its task derives from the events end at the damage")
	}
	return err
}

// Reporter writes a session's report to a path.
type Reporter func(path string, session *Review) error

// report comes after the data is safe and the window has closed. Nothing that goes wrong in it fails the session.
func (s *Session) report(write Reporter, messages io.Writer) {
	if s == nil || write == nil || len(s.Sittings) == 0 || s.aborted {
		return
	}
	path := filepath.Join(s.Dir, ReportFile)
	if err := s.tryReport(write, path); err != nil {
		fmt.Fprintf(messages, "The data is not affected, but no report was written: %v\nTo try again: handeye report %s --out FILE.html\n", err, Quote(s.Dir))
		return
	}
	fmt.Fprintf(messages, "The report is %s\n", path)
}

func (s *Session) tryReport(write Reporter, path string) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	review, err := ReadReview(s.Dir)
	if err != nil {
		return err
	}
	review.task = s.task // which saves a replay
	return write(path, review)
}
