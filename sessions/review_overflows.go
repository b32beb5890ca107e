package sessions

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"handeye/input"
	"handeye/sessions/journal"
)

// Overflow says that so many events from a source were dropped.
type Overflow struct {
	Occasion
	Source string
	Count  int
}

// suspect is a record that may hold an overflow, and the occasion at which it begins.
type suspect struct {
	Occasion
	offset int64
}

func isOverflow(step journal.Step) bool {
	return step.Event != nil && step.Event.Kind == input.Overflow
}

// Overflows finds them all, without a replay.
func (r *Review) Overflows(ctx context.Context) (all []Overflow, err error) {
	file, err := os.Open(filepath.Join(r.Dir, JournalFile))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	seeker := journal.NewSeeker(file)
	for _, record := range r.suspects {
		steps, err := seeker.StepsIfMentioned(record.offset, string(input.Overflow))
		if err := cmp.Or(err, context.Cause(ctx)); err != nil {
			return nil, err
		}
		for _, step := range steps {
			if e := step.Event; isOverflow(step) {
				all = append(all, Overflow{Occasion{record.Sitting, e.Time, record.Trials}, e.Source, e.ID})
			}
			record.Trials += len(step.Trials)
		}
	}
	return all, nil
}
