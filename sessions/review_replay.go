package sessions

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
)

// ReportFile is written into a session's folder at the end of each sitting.
const ReportFile = "report.html"

// DamageKind is that of the event which Visit gives in place of what a gap held. It has the time of the event before.
const DamageKind input.Kind = "damage"

// Replay feeds the session through its task as far as the first gap, which gives it Tables and a Summary. A task that
// disagrees with the journal is one of the Problems.
func (r *Review) Replay(ctx context.Context) error {
	fed := r.newReplayer()
	defer fed.finish()
	if fed.differs != nil {
		return nil
	}
	return r.eachStep(ctx, r.sound(), 0, func(step *journal.Step, sitting *Sitting, _ int64) error {
		fed.feed(step, sitting)
		return nil
	})
}

// StepLasts is for how many further steps one that Visit gave may be kept.
const StepLasts = 10 << 10

// Visit goes through every step, on both sides of any gap. On the way it does what Replay does, if the task has Tables.
func (r *Review) Visit(ctx context.Context, visit func(step *journal.Step, at Occasion) error) error {
	fed := r.newReplayer()
	defer fed.finish()
	if _, derives := fed.task.(protocol.Tabulator); !derives {
		fed.task = nil
	}
	var last Occasion
	gaps, sound, trials := r.Gaps, r.sound(), 0
	visitGaps := func(before int64) (err error) {
		for ; len(gaps) > 0 && gaps[0].From <= before && err == nil; gaps = gaps[1:] {
			if at := (Occasion{last.Sitting, last.Time, trials}); at.Sitting != nil {
				words := fmt.Sprintf("bytes %d to %d of the journal are lost", gaps[0].From, gaps[0].To)
				err = visit(&journal.Step{Event: &input.Event{Kind: DamageKind, Source: JournalFile, Time: at.Time, Name: words}}, at)
			}
		}
		return err
	}
	err := r.eachStep(ctx, r.whole, StepLasts, func(step *journal.Step, sitting *Sitting, offset int64) error {
		if offset < sound {
			fed.feed(step, sitting)
		} else if last.Sitting == nil {
			last = Occasion{sitting, sitting.Clock, 0}
		}
		if err := visitGaps(offset); err != nil {
			return err
		}
		last = Occasion{sitting, sitting.Clock, trials}
		if trials += len(step.Trials); step.Event != nil {
			last.Time = step.Event.Time
		}
		return visit(step, last)
	})
	if err != nil {
		return err
	}
	return visitGaps(r.whole)
}

// replayer is a review's task, being fed.
type replayer struct {
	*Session
	review  *Review
	differs error
}

func (r *Review) newReplayer() *replayer {
	s := &Session{Record: r.Record}
	return &replayer{s, r, s.build(nil, r.own...)}
}

func (p *replayer) feed(step *journal.Step, sitting *Sitting) {
	if p.differs == nil && p.task != nil {
		p.differs = p.loop.Replay(step, &sitting.Sitting, p.Header.Columns)
	}
}

func (p *replayer) finish() {
	r := p.review
	if r.task = p.task; p.differs != nil {
		r.task = nil
		r.problem("it cannot be replayed (%v), so its trials are as journalled and what its task derives from them is missing", p.differs)
	} else if _, derives := r.task.(protocol.Tabulator); derives && r.trialsPastGap() > 0 {
		r.problem("the tables that its task derives from the events end at the damage")
	}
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
