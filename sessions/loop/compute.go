package loop

import (
	"errors"
	"fmt"
	"math"

	"handeye/protocol"
)

// ComputedTolerance is Tolerance for a Function's results, which are float32 and come from whichever kernels the
// processor has. The task is given the journal's own, so the difference goes no further.
const ComputedTolerance = 1e-3

// job is a computation that a task is waiting for, if it has a function.
type job struct {
	function  protocol.Function
	arguments []float32
}

func newJob() job { return job{arguments: make([]float32, 0, protocol.MaxValues)} }

func (j *job) set(f protocol.Function, arguments []float32) {
	j.function, j.arguments = f, append(j.arguments[:0], arguments...)
}

func (s *stage) Compute(f protocol.Function, arguments []float32) {
	s.job.set(f, arguments)
	s.compute = true
}

func (s *stage) Computed() []float32 { return s.computed }

// adopt takes a journal's results, once the function has been seen to give the same.
func (s *stage) adopt(recorded []float32) error {
	if s.job.function == nil {
		return errors.New("the journal has a computation that the task did not ask for")
	}
	results := s.job.function.Apply(nil, s.job.arguments)
	if len(results) != len(recorded) {
		return fmt.Errorf("the journal's computation has %d values, but the task's gives %d", len(recorded), len(results))
	}
	for i, is := range results {
		if was := recorded[i]; !near(float64(was), float64(is), ComputedTolerance) {
			return fmt.Errorf("computed value %d is %v in the journal, but the task gives %v", i, was, is)
		}
	}
	s.computed = recorded
	return nil
}

func near(a, b, tolerance float64) bool {
	return a == b || math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*max(1, min(math.Abs(a), math.Abs(b)))
}

// worker computes on a goroutine of its own. While it is busy, the job and the results are that goroutine's.
type worker struct {
	job         job
	results     []float32
	begin, done chan struct{}
	busy        bool
	// instant is set on a virtual clock, where work takes no time, so that a simulation repeats exactly.
	instant bool
}

func startWorker(clock Clock) *worker {
	w := &worker{job: newJob(), results: make([]float32, 0, protocol.MaxValues), begin: make(chan struct{}, 1), done: make(chan struct{}, 1)}
	_, w.instant = clock.(*Virtual)
	go func() {
		for range w.begin {
			w.results = w.job.function.Apply(w.results[:0], w.job.arguments)
			w.done <- struct{}{}
		}
		close(w.done)
	}()
	return w
}

// give waits only if the job before is still running, and drops that one's results.
func (w *worker) give(j *job) {
	if w.busy {
		<-w.done
	}
	w.job.set(j.function, j.arguments)
	w.busy = true
	w.begin <- struct{}{}
}

// finished reports, once for each job, that the results are in.
func (w *worker) finished() bool {
	if !w.busy || !w.instant && len(w.done) == 0 {
		return false
	}
	<-w.done
	w.busy = false
	return true
}

func (w *worker) stop() {
	close(w.begin)
	<-w.done
}
