//go:build cgo

package window

import (
	"errors"
	"runtime"
	"sync/atomic"
	"time"

	"handeye/input"
	"handeye/internal/clock"
)

const (
	watchInterval = 100 * time.Millisecond
	hangLimit     = 10 * time.Second
	// openingLimit also covers compiling shaders and measuring the refresh.
	openingLimit = time.Minute
	abandoned    = -1
)

var (
	errGone   = errors.New("the desktop has ended, or has destroyed the window: log in again if need be, then resume")
	errFrozen = errors.New("the desktop has stopped answering: restart it, then resume")
	errHung   = errors.New("the graphics driver or the headset's runtime has stopped showing frames: restart the desktop or the computer, run `handeye check`, then resume")
)

// Watch runs work on a thread that draws, and gives that thread up if a call to the system never returns. The
// session's loop is such work, so that a frame is handed to no other thread.
type Watch struct {
	desktop *Desktop
	push    func(input.Event)
	jobs    chan func()
	// calls is odd during a call to the system.
	calls atomic.Int64
	// slow is set during a call that has openingLimit.
	slow atomic.Bool
	// failure is why nothing more can be shown. reported is set once that has been pushed.
	failure  atomic.Pointer[error]
	reported atomic.Bool
}

// NewWatch starts the thread. Whatever draws is opened by Open, used within Mind, and released by Close.
func (d *Desktop) NewWatch(push func(input.Event)) *Watch {
	w := &Watch{desktop: d, push: push, jobs: make(chan func())}
	d.watched.Store(true)
	go func() {
		runtime.LockOSThread()
		for job := range w.jobs {
			job()
		}
	}()
	return w
}

// Open runs work that is all one call to the system, and a slow one.
func (w *Watch) Open(work func() error) (err error) {
	if !w.call(openingLimit, func() { err = work() }) {
		return w.Err()
	}
	return err
}

// Mind runs work that marks each of its calls to the system with Enter and Leave. If one never returns, it gives the cause.
func (w *Watch) Mind(work func()) error {
	if !w.run(hangLimit, work) {
		return w.Err()
	}
	return nil
}

// Close runs release, unless the desktop has gone or a call has hung, and ends the thread.
func (w *Watch) Close(release func()) {
	if !w.desktop.unusable.Load() {
		w.call(hangLimit, release)
	}
	close(w.jobs)
}

// Enter begins a call. They do not nest.
func (w *Watch) Enter() (call int64) { return w.calls.Add(1) }

// Reopen is Open from within Mind.
func (w *Watch) Reopen(work func()) {
	w.slow.Store(true)
	defer w.slow.Store(false)
	defer w.Leave(w.Enter())
	work()
}

// Leave never returns to work that has been given up, whose recorder now belongs to another goroutine.
func (w *Watch) Leave(call int64) {
	if !w.calls.CompareAndSwap(call, call+1) {
		select {}
	}
}

// Err returns why nothing more can be shown, or nil.
func (w *Watch) Err() error {
	if failure := w.failure.Load(); failure != nil {
		return *failure
	}
	return nil
}

// fail reports a loss, so that a loop that is only waiting asks for a scene, and is given the cause.
func (w *Watch) fail(cause error) {
	if w.failure.CompareAndSwap(nil, new(cause)) {
		w.reportLoss(cause.Error())
		w.reported.Store(true)
	}
}

func (w *Watch) reportLoss(words string) {
	now := clock.Now()
	w.push(input.Event{Kind: input.DeviceLost, Source: input.Display, Time: now, Arrived: now, Name: words})
}

// run reports whether the work finished.
func (w *Watch) run(limit time.Duration, work func()) bool {
	done := make(chan struct{})
	w.jobs <- func() {
		defer close(done)
		work()
	}
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	var drawing, serving standstill
	for {
		select {
		case <-done:
			return true
		case <-ticker.C:
		}
		callLimit := limit
		if w.slow.Load() { // before calls is read, so that a slow call that has just ended is not taken for a hung one
			callLimit = openingLimit
		}
		call := w.calls.Load()
		inCall := call%2 == 1
		switch stillDrawing, stillServing := drawing.see(call), serving.see(w.desktop.turns.Load()); {
		case isBroken():
			w.giveUp(errGone)
		case stillServing > limit && runtime.GOOS != "windows": // there, dragging a window holds its events for as long
			w.giveUp(errFrozen)
		case inCall && stillDrawing > callLimit:
			w.giveUp(errHung)
		}
		if inCall && w.desktop.unusable.Load() && w.calls.CompareAndSwap(call, abandoned) {
			return false
		}
	}
}

func (w *Watch) call(limit time.Duration, work func()) bool {
	return w.run(limit, func() {
		defer w.Leave(w.Enter())
		work()
	})
}

func (w *Watch) giveUp(cause error) {
	w.fail(cause)
	w.desktop.unusable.Store(true)
}

// standstill measures how long a count has not changed. It counts ticks, so that a suspended program sees no hang.
type standstill struct {
	count int64
	since time.Duration
}

func (s *standstill) see(count int64) time.Duration {
	if s.since += watchInterval; count != s.count {
		*s = standstill{count: count}
	}
	return s.since
}
