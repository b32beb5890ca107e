package sessions

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"sync/atomic"

	"handeye/sessions/journal"
	"handeye/units"
)

const (
	readyBatches = 8
	// mostBatches lets four 1 kHz trackers ride out a disk that stalls for two minutes.
	mostBatches = 1024
	// virtualTrialsPerSync is about a block: nothing is at stake in a simulation but the time to run it again.
	virtualTrialsPerSync = 100
	// mostStepsWithResults keeps trackers' samples out of the records that every reader of trials must decode.
	mostStepsWithResults = 24
)

var errNearlyFull = errors.New("the disk is nearly full")

// recorder writes a sitting to disk on a goroutine of its own. Each trial reaches the journal first, then trials.csv.
type recorder struct {
	record  *Record
	virtual bool
	// stop asks for the sitting to end between trials.
	stop func(reason string)

	filling  *batch
	batches  int
	free     chan *batch
	full     chan *batch
	unsaved  sync.WaitGroup // batches with results
	finished chan struct{}
	// trouble is why no further trial may begin.
	trouble atomic.Pointer[error]

	store    *store
	journal  *journal.Writer
	tabled   int // bytes of trials.csv
	unsynced int
	// unencodable is set by a step that no journal can hold, which only a task of one's own can make.
	unencodable error
}

// startRecorder opens a sitting in the journal.
func startRecorder(record *Record, sitting *Sitting, virtual bool, stop func(string), messages io.Writer) (*recorder, error) {
	store, err := openStore(record.Dir, record.size, messages)
	if err != nil {
		return nil, err
	}
	r := &recorder{
		record: record, virtual: virtual, stop: stop, store: store, journal: journal.NewWriter(&store.pending, record.records), tabled: len(record.trialsCSV()),
		batches: readyBatches, free: make(chan *batch, mostBatches), full: make(chan *batch, mostBatches), finished: make(chan struct{}),
	}
	if err := r.writeNow(journal.KindSitting, sitting.Clock, &sitting.Sitting); err != nil {
		store.close()
		return nil, fmt.Errorf("the sitting cannot begin: %w; make room, or copy the session to a sound disk", err)
	}
	record.Sittings = append(record.Sittings, sitting)
	r.filling = newBatch()
	for range readyBatches - 1 {
		r.free <- newBatch()
	}
	go r.drain()
	return r, nil
}

// Add implements loop.Recorder.
func (r *recorder) Add(step *journal.Step) {
	r.filling.add(step)
	if step.HasResults() || r.filling.full() {
		r.handOver()
	}
}

func (r *recorder) handOver() {
	if r.filling.hasResults() {
		r.unsaved.Add(1)
	}
	r.full <- r.filling
	if len(r.free) == 0 && r.batches < mostBatches && !r.virtual {
		r.batches++
		r.free <- newBatch() // better than making a frame wait for the disk
	}
	r.filling = <-r.free
}

// Await implements loop.Recorder.
func (r *recorder) Await() error {
	if !r.virtual {
		r.unsaved.Wait()
	}
	if trouble := r.trouble.Load(); trouble != nil {
		return *trouble
	}
	return nil
}

func (r *recorder) drain() {
	defer close(r.finished)
	for b := range r.full {
		if err := r.write(b); err != nil && r.trouble.CompareAndSwap(nil, &err) {
			r.stop(err.Error()) // in a rest or a pause nothing is awaited
		}
		if b.hasResults() {
			if !r.virtual {
				runtime.GC() // between trials, since the collector is otherwise off
			}
			r.unsaved.Done()
		}
		b.reset()
		r.free <- b
	}
}

// write goes on encoding after the disk has failed, so that the rest can be kept elsewhere.
func (r *recorder) write(b *batch) error {
	steps, at, kind := b.steps, b.time(), journal.KindSteps
	if last := len(steps) - 1; b.hasResults() {
		if kind = journal.KindResults; last > mostStepsWithResults {
			r.encode(journal.KindSteps, at, steps[:last])
			steps, at = steps[last:], max(at, steps[last].Event.Arrived)
		}
		r.unsynced++
	}
	if r.encode(kind, at, steps); r.unencodable == nil {
		for _, cells := range steps[len(steps)-1].Trials {
			r.record.addTrial(cells)
		}
	}
	switch due := r.unsynced > 0 && !r.virtual || r.unsynced == virtualTrialsPerSync; {
	case due:
		return r.sync()
	case r.virtual && r.store.pending.Len() <= mostUnsynced:
		return r.outcome(false)
	}
	return r.outcome(r.store.save(false, nil))
}

func (r *recorder) encode(kind journal.Kind, at units.Time, value any) {
	// Steps after one that is missing could never be replayed.
	if r.unencodable == nil || kind == journal.KindEnding {
		r.unencodable = cmp.Or(r.journal.Write(kind, at, value), r.unencodable)
	}
}

func (r *recorder) sync() error {
	rows := r.record.trialsCSV()[r.tabled:]
	r.unsynced, r.tabled = 0, r.tabled+len(rows)
	return r.outcome(r.store.save(true, rows))
}

func (r *recorder) outcome(nearlyFull bool) error {
	if r.store.failure != nil {
		return fmt.Errorf("the session cannot be saved: %w", r.store.failure)
	}
	if nearlyFull && !r.virtual {
		return errNearlyFull
	}
	return r.unencodable
}

// writeNow saves one record while the goroutine is not running, and notes how long the journal then is.
func (r *recorder) writeNow(kind journal.Kind, at units.Time, value any) error {
	r.encode(kind, at, value)
	_ = r.sync() // a disk that is only nearly full has taken it
	r.record.whole, r.record.size = r.store.safe, r.store.safe
	return r.store.failure
}

// finish closes the sitting. If the disk has failed, it keeps the rest elsewhere, and says what to do.
func (r *recorder) finish(ending *journal.Ending, at units.Time) error {
	defer r.store.close()
	if len(r.filling.steps) > 0 {
		r.handOver()
	}
	close(r.full)
	<-r.finished
	if r.unencodable != nil {
		ending.Complete, ending.Reason = false, r.unencodable.Error()
	}
	if r.writeNow(journal.KindEnding, at, ending) == nil {
		r.record.lastSitting().Ending = ending
		return r.unencodable
	}
	failure := r.outcome(false)
	if r.virtual {
		return fmt.Errorf("%w\nMake room, or copy the session to a sound disk, and then resume", failure)
	}
	offset, write := r.store.rest()
	switch folder, err := shelter(&r.record.Header, r.record.lastSitting().Number, offset, write); {
	case err != nil:
		return fmt.Errorf("%w\nNo other disk would take the rest either (%w), so the last trial may be lost. Make room, and resume runs it again", failure, err)
	case offset == 0:
		return fmt.Errorf("%w\nNo trial is lost: the whole session is kept in %s. If %s is gone, give that folder its name. Then resume or repair it, as this user", failure, folder, r.record.Dir)
	default:
		return fmt.Errorf("%w\nNo trial is lost: the rest is kept in %s. Make room, or copy the session to a sound disk; "+
			"then resume or repair it as this user, before this computer restarts", failure, folder)
	}
}
