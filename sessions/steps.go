package sessions

import (
	"context"
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"handeye/sessions/journal"
)

// A parcel is a run of records that one worker decodes. It is large enough to be worth handing over.
const parcelBytes = 64 << 10

type parcel struct {
	sitting *Sitting
	offsets []int64
	steps   [][]journal.Step
	done    chan struct{}
}

// eachStep visits in order every step of the records that begin before a byte, even if the session has gone on
// since it was read. They are decoded ahead, on every core.
func (r *Record) eachStep(ctx context.Context, end int64, visit func(step *journal.Step, sitting *Sitting, offset int64) error) error {
	scan, err := OpenScan(r.Dir)
	if err != nil {
		return err
	}
	defer scan.Close()
	seekers := sync.Pool{New: func() any { return scan.Reader.Seeker() }}
	parcels := make(chan *parcel, runtime.GOMAXPROCS(0))
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		defer close(parcels)
		return r.eachParcel(scan, end, func(p *parcel) error {
			select {
			case parcels <- p:
				group.Go(func() error { return p.decode(&seekers) })
			case <-ctx.Done():
			}
			return context.Cause(ctx)
		})
	})
	group.Go(func() error {
		for p := range parcels {
			select {
			case <-p.done:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
			if err := p.each(visit); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

func (r *Record) eachParcel(scan *Scan, end int64, send func(*parcel) error) error {
	p, gaps := &parcel{}, r.Gaps
	for scan.whole < end {
		record, err := scan.Next()
		if err != nil || len(scan.Sittings) > len(r.Sittings) {
			return fmt.Errorf("%s changed while it was read: try again", r.Dir)
		}
		for len(gaps) > 0 && gaps[0].To <= record.Offset {
			gaps = gaps[1:]
		}
		if record.Kind != journal.KindSteps && record.Kind != journal.KindResults || len(gaps) > 0 && gaps[0].From <= record.Offset {
			continue
		}
		if sitting := r.Sittings[len(scan.Sittings)-1]; sitting != p.sitting || record.Offset > p.offsets[0]+parcelBytes {
			if p.sitting != nil {
				if err := send(p); err != nil {
					return err
				}
			}
			p = &parcel{sitting: sitting, done: make(chan struct{})}
		}
		p.offsets = append(p.offsets, record.Offset)
	}
	if p.sitting == nil {
		return nil
	}
	return send(p)
}

func (p *parcel) decode(seekers *sync.Pool) error {
	seeker := seekers.Get().(*journal.Seeker)
	defer seekers.Put(seeker)
	p.steps = make([][]journal.Step, len(p.offsets))
	for i, offset := range p.offsets {
		if err := seeker.Decode(offset, &p.steps[i]); err != nil {
			return err
		}
	}
	close(p.done)
	return nil
}

func (p *parcel) each(visit func(*journal.Step, *Sitting, int64) error) error {
	for i, steps := range p.steps {
		for j := range steps {
			if err := visit(&steps[j], p.sitting, p.offsets[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
