package sessions

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"golang.org/x/sync/errgroup"

	"handeye/sessions/journal"
)

// ReportFile is written into a session's folder at the end of each sitting.
const ReportFile = "report.html"

// Replay feeds the session through its task, which gives it Tables and a Summary, and passes each step to visit
// unless that is nil. A task that disagrees with the journal is one of the Problems, and every step is still visited.
func (r *Review) Replay(ctx context.Context, visit func(step *journal.Step, at Occasion) error) error {
	s := &Session{Record: r.Record}
	differs := s.build(nil, r.own...)
	trials := 0
	err := r.eachStep(ctx, func(step *journal.Step, sitting *Sitting) error {
		if differs == nil {
			differs = s.loop.Replay(step, &sitting.Sitting, r.Header.Columns)
		}
		at := Occasion{sitting, sitting.Clock, trials}
		if trials += len(step.Trials); visit == nil {
			return nil
		}
		if step.Event != nil {
			at.Time = step.Event.Time
		}
		return visit(step, at)
	})
	if r.task = s.task; differs != nil {
		r.task = nil
		r.problem("it cannot be replayed (%v), so its trials are as journalled and what its task derives from them is missing", differs)
	}
	return err
}

// decoded is one record's steps.
type decoded struct {
	steps   []journal.Step
	sitting *Sitting
}

// decodeSteps stops where the review did, even if the session has gone on since.
func (r *Review) decodeSteps(ctx context.Context, reader *journal.Reader, batches chan<- decoded) error {
	for sittings := 0; ; {
		if _, end := reader.Whole(); end >= r.whole {
			return nil
		}
		record, err := reader.Next()
		if err != nil {
			return fmt.Errorf("the journal changed while it was read: %w", err)
		}
		if record.Kind == journal.KindSitting {
			sittings++
		}
		if record.Kind != journal.KindSteps && record.Kind != journal.KindResults {
			continue
		}
		batch := decoded{sitting: r.Sittings[sittings-1]}
		if err := record.Decode(&batch.steps); err != nil {
			return err
		}
		select {
		case batches <- batch:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// eachStep decodes a few records ahead, on a goroutine of its own.
func (r *Review) eachStep(ctx context.Context, visit func(*journal.Step, *Sitting) error) error {
	batches := make(chan decoded, 8)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(batches)
		return withJournal(r.Dir, func(reader *journal.Reader, _ int64) error { return r.decodeSteps(ctx, reader, batches) })
	})
	group.Go(func() error {
		for batch := range batches {
			for i := range batch.steps {
				if err := visit(&batch.steps[i], batch.sitting); err != nil {
					return err
				}
			}
		}
		return context.Cause(ctx)
	})
	return group.Wait()
}

// Reporter writes a session's report to a path.
type Reporter func(path string, session *Review) error

// report comes after the data is safe and the window has closed. Nothing that goes wrong in it fails the session.
func (s *Session) report(write Reporter, messages io.Writer) {
	if s == nil || write == nil || len(s.Sittings) == 0 {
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
	// The live task saves a replay, unless it got further than the disk did.
	if review.task = s.task; s.lastSitting().Ending == nil || review.Damaged {
		if err := review.Replay(context.Background(), nil); err != nil {
			return err
		}
	}
	return write(path, review)
}
