package loop

import (
	"errors"
	"time"

	"handeye/display"
	"handeye/internal/clock"
	"handeye/units"
)

// Clock is real time or virtual time.
type Clock interface {
	Now() units.Time
	// Wait returns at the given time, or at a signal, or perhaps sooner. A time of 0 is no limit.
	Wait(until units.Time, signal <-chan struct{}) error
}

// samplePoll is how long a tracker's samples may lie in the queue.
const samplePoll = 20 * time.Millisecond

// RealClock is the monotonic clock.
type RealClock struct{ timer *time.Timer }

// NewRealClock returns it.
func NewRealClock() *RealClock { return &RealClock{time.NewTimer(samplePoll)} }

// Now implements Clock.
func (*RealClock) Now() units.Time { return clock.Now() }

// Wait implements Clock.
func (c *RealClock) Wait(until units.Time, signal <-chan struct{}) error {
	wait := samplePoll
	if until != 0 {
		wait = min(wait, until.Sub(clock.Now()))
	}
	c.timer.Reset(wait)
	select {
	case <-signal:
	case <-c.timer.C:
	}
	return nil
}

// Virtual is a clock that never waits, and a perfect display on that clock.
type Virtual struct {
	now    units.Time
	period units.Time
}

// NewVirtual returns one that refreshes with the given period.
func NewVirtual(period time.Duration) *Virtual {
	return &Virtual{now: units.Time(time.Second), period: units.Time(period)}
}

// Now implements Clock.
func (v *Virtual) Now() units.Time { return v.now }

// Wait implements Clock.
func (v *Virtual) Wait(until units.Time, _ <-chan struct{}) error {
	if until == 0 {
		return errors.New("the task is waiting for something that the simulated participant will never do")
	}
	v.now = max(v.now, until)
	return nil
}

// NextFrame implements display.Surface.
func (v *Virtual) NextFrame() (units.Time, error) { return (v.now/v.period + 1) * v.period, nil }

// Draw implements display.Surface.
func (*Virtual) Draw(*display.Scene) error { return nil }

// Present implements display.Surface.
func (v *Virtual) Present() (onset units.Time, err error) {
	v.now, err = v.NextFrame()
	return v.now, err
}
