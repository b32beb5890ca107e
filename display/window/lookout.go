//go:build cgo

package window

import (
	"fmt"
	"sync/atomic"
	"time"

	"handeye/input"
	"handeye/internal/clock"
)

// answerLimit is how long the desktop may take to answer before the keys and clicks of that time count as lost.
const answerLimit = 2 * time.Second

// lookout is the part of a reader that notices what GLFW does not report.
type lookout struct {
	monitor, mode string
	// onChange, unless nil, is told when the monitor or the window is no longer as it was measured.
	onChange func(error)

	called atomic.Bool
	heard  atomic.Int64
}

// lookAround is called on the main thread, after each burst has been stamped.
func (r *reader) lookAround(desktop *system) {
	if r.called.Load() {
		asked := clock.Now()
		desktop.ask()
		now := clock.Now()
		if now.Sub(asked) > answerLimit {
			r.guard.Push(input.Event{Kind: input.DeviceLost, Source: input.Window, Time: now, Arrived: now, Name: "the desktop froze: close other programs"})
			r.guard.Push(input.Event{Kind: input.DeviceFound, Source: input.Window, Time: now, Arrived: now, Name: "the desktop answers again"})
		}
		r.heard.Store(int64(now))
		r.called.Store(false)
	}
	if r.onChange == nil || !desktop.rearranged() {
		return
	}
	if mode := modeOf(r.monitor); mode != r.mode {
		r.onChange(fmt.Errorf("the screen %s was %s, and is now %s: put it back as it was, then resume", r.monitor, r.mode, mode))
	}
}

func modeOf(monitor string) string {
	if _, mode := findMonitor(monitor); mode != nil {
		return fmt.Sprintf("%d x %d pixels at %d Hz", mode.Width, mode.Height, max(mode.RefreshRate, 0))
	}
	return "unplugged"
}
