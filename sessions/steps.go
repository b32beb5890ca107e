package sessions

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"handeye/internal/ahead"
	"handeye/sessions/journal"
)

// parcelBytes of the journal are enough to be worth handing to another core.
const parcelBytes = 64 << 10

// stepsRecord is where a whole record of steps lies.
type stepsRecord struct {
	offset  int64
	sitting *Sitting
}

// parcel is a run of records, which one worker decodes.
type parcel struct {
	records []stepsRecord
	steps   [][]journal.Step
	decoder journal.StepsDecoder
	// through counts the steps that had been visited with its last.
	through int
}

// eachStep visits in order every step of the records that begin before a byte, even if the session has gone on since it
// was read. They are decoded ahead, on every core. A step lasts until so many more have been visited.
func (r *Record) eachStep(ctx context.Context, end int64, lasts int, visit func(step *journal.Step, sitting *Sitting, offset int64) error) error {
	file, err := os.Open(filepath.Join(r.Dir, JournalFile))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	seekers := sync.Pool{New: func() any { return journal.NewSeeker(file) }}
	var spent []*parcel
	visited := 0
	return ahead.Map(ctx, 2*runtime.GOMAXPROCS(0), func(yield func(*parcel) bool) {
		for rest := r.stepsRecords; len(rest) > 0 && rest[0].offset < end; {
			p, count := &parcel{}, 1
			if len(spent) > 0 && spent[0].through+lasts <= visited {
				p, spent = spent[0], spent[1:]
			}
			for count < len(rest) && rest[count].offset < min(end, rest[0].offset+parcelBytes) {
				count++
			}
			if p.records, rest = rest[:count], rest[count:]; !yield(p) {
				return
			}
		}
	}, func(p *parcel) (*parcel, error) {
		seeker := seekers.Get().(*journal.Seeker)
		defer seekers.Put(seeker)
		return p, p.decode(seeker)
	}, func(p *parcel) error {
		for i, steps := range p.steps {
			for j := range steps {
				if err := visit(&steps[j], p.records[i].sitting, p.records[i].offset); err != nil {
					return err
				}
			}
			visited += len(steps)
		}
		p.through, spent = visited, append(spent, p)
		return nil
	})
}

func (p *parcel) decode(seeker *journal.Seeker) error {
	p.decoder.Reuse()
	p.steps = p.steps[:0]
	for _, place := range p.records {
		record, err := seeker.At(place.offset)
		if err != nil {
			return err
		}
		steps, err := record.Steps(&p.decoder)
		if err != nil {
			return err
		}
		p.steps = append(p.steps, steps)
	}
	return nil
}
