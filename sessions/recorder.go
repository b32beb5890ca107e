package sessions

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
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

// recorder writes a sitting to disk on a goroutine of its own. Each trial reaches the journal first, then trials.csv.
type recorder struct {
	record  *Record
	stamps  []any
	virtual bool

	filling  *batch
	batches  int
	free     chan *batch
	full     chan *batch
	unsaved  sync.WaitGroup // batches with results
	finished chan struct{}
	failure  atomic.Pointer[error]

	journalFile, trialsFile *os.File
	journal                 *journal.Writer
	rows                    *table // not yet in trials.csv
	unsynced                int
}

// startRecorder opens a sitting in the journal.
func startRecorder(record *Record, sitting *Sitting, virtual bool) (*recorder, error) {
	r := &recorder{
		record: record, stamps: stamps(&record.Header, &sitting.Sitting), virtual: virtual, rows: newTable(record.Columns),
		batches: readyBatches, free: make(chan *batch, mostBatches), full: make(chan *batch, mostBatches), finished: make(chan struct{}),
	}
	sitting.LostBytes = record.lost
	var err error
	if r.journalFile, err = os.OpenFile(filepath.Join(record.Dir, JournalFile), os.O_WRONLY|os.O_APPEND, 0); err != nil {
		return nil, err
	}
	r.journal = journal.NewWriter(r.journalFile, record.records)
	if r.trialsFile, err = os.OpenFile(filepath.Join(record.Dir, TrialsFile), os.O_WRONLY|os.O_APPEND, 0); err == nil {
		err = r.writeNow(journal.KindSitting, sitting.Clock, &sitting.Sitting)
	}
	if err != nil {
		return nil, errors.Join(err, r.journalFile.Close())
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
	if failure := r.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

func (r *recorder) drain() {
	defer close(r.finished)
	for b := range r.full {
		// After a failed write nothing more is appended, so that the journal ends in a torn record and not in damage.
		if r.failure.Load() == nil {
			if err := r.write(b); err != nil {
				failure := fmt.Errorf("the session cannot be saved: %w; make room on the disk, then resume", err)
				r.failure.Store(&failure)
			}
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

func (r *recorder) write(b *batch) error {
	if !b.hasResults() {
		return r.journal.Write(journal.KindSteps, b.time(), b.steps)
	}
	steps, at := b.steps, b.time()
	if last := len(steps) - 1; last > mostStepsWithResults {
		if err := r.journal.Write(journal.KindSteps, at, steps[:last]); err != nil {
			return err
		}
		steps, at = steps[last:], max(at, steps[last].Event.Arrived)
	}
	if err := r.journal.Write(journal.KindResults, at, steps); err != nil {
		return err
	}
	for _, cells := range b.steps[len(b.steps)-1].Trials {
		trial := slices.Concat(cells, r.stamps)
		r.record.Trials = append(r.record.Trials, trial)
		r.rows.addRow(trial, nil)
	}
	if r.unsynced++; r.virtual && r.unsynced < virtualTrialsPerSync {
		return nil
	}
	return r.sync()
}

func (r *recorder) sync() error {
	r.unsynced = 0
	if err := r.journalFile.Sync(); err != nil {
		return err
	}
	_, err := r.rows.WriteTo(r.trialsFile)
	return err
}

// writeNow saves one record while the goroutine is not running, and notes how long the journal then is.
func (r *recorder) writeNow(kind journal.Kind, at units.Time, value any) error {
	if err := r.journal.Write(kind, at, value); err != nil {
		return err
	}
	if err := r.journalFile.Sync(); err != nil {
		return err
	}
	info, err := r.journalFile.Stat()
	if err == nil {
		r.record.whole, r.record.size = info.Size(), info.Size()
	}
	return err
}

// finish saves all that is left, and closes the sitting.
func (r *recorder) finish(ending *journal.Ending, at units.Time) error {
	if len(r.filling.steps) > 0 {
		r.handOver()
	}
	close(r.full)
	<-r.finished
	err := r.Await()
	if err == nil {
		err = errors.Join(r.sync(), r.trialsFile.Sync())
	}
	if err == nil {
		err = r.writeNow(journal.KindEnding, at, ending)
	}
	if err == nil {
		r.record.lastSitting().Ending = ending
	}
	return errors.Join(err, r.journalFile.Close(), r.trialsFile.Close())
}
