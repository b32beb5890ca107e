//go:build cgo

package headset

import (
	"fmt"
	"math"
	"time"

	"handeye/display/headset/openxr"
	"handeye/input"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	// Tries to reconnect grow rarer, since runtimes print a screenful for each one that fails.
	firstRetry, slowestRetry = time.Second, 8 * time.Second
	// settlingFrames go by before the period is taken, since a runtime's first predictions are rough.
	settlingFrames = 20
	// periodTolerance is less than the step between any two rates that headsets offer.
	periodTolerance = 0.02
	unfocused       = "the headset is out of focus: put it on, and close any menu in it"
)

// link keeps a session with the runtime, opens another when that is lost, and says when the headset can be used.
type link struct {
	hand string
	gaze bool
	push func(input.Event)

	session *openxr.Session // nil while the runtime is away
	retryAt units.Time
	retryIn time.Duration
	exited  bool
	// period is the nominal one, fixed by the first session.
	period time.Duration
	// frames counts up to settlingFrames, and shortest is the least period predicted in them.
	frames   int
	shortest time.Duration
	// trouble says why the headset cannot be used even in focus, and told is what the session last heard.
	trouble, told string
}

func (l *link) connect() (err error) {
	if l.session, err = openxr.Open(l.hand, l.gaze); err == nil {
		l.frames = 0
	}
	l.retryIn = min(2*l.retryIn, slowestRetry)
	l.retryAt = clock.Now().Add(l.retryIn)
	return err
}

func (l *link) disconnect() {
	if l.session != nil {
		l.session.Close()
	}
	l.session, l.retryIn, l.retryAt = nil, firstRetry, clock.Now().Add(firstRetry)
}

// live returns the session if it is taking frames.
func (l *link) live() *openxr.Session {
	if l.session == nil || !l.session.Running || l.session.Err() != nil {
		return nil
	}
	return l.session
}

// wantsRetry reports whether the runtime is away, and it is time to connect again.
func (l *link) wantsRetry() bool { return l.session == nil && !l.exited && clock.Now() > l.retryAt }

// retry lets a failure pass: the reason for the loss has been told, and says what to do.
func (l *link) retry() { _ = l.connect() }

// froze tells of a runtime that has answered at last. The next report says that it is back.
func (l *link) froze(length time.Duration) {
	if l.told == "" && l.period != 0 {
		l.told = fmt.Sprintf("the OpenXR runtime froze for %.0f s: if that happens again, restart the headset's software", length.Seconds())
		l.tell(input.DeviceLost, l.told)
	}
}

// beginFrame returns when the frame will appear, or false if the runtime wants none.
func (l *link) beginFrame() (due units.Time, live bool) {
	if l.session == nil {
		return 0, false
	}
	changes := l.session.Poll()
	if changes.Recentred {
		l.tell(input.Notice, "the headset was recentred, which may have moved the room")
	}
	if changes.Rate {
		l.frames = 0
	}
	if session := l.live(); session != nil {
		var period time.Duration
		due, period = session.BeginFrame()
		l.settle(period)
	}
	l.report()
	return due, l.live() != nil
}

// settle finds the nominal period. A runtime's predicted one grows under load, which would hide missed frames.
func (l *link) settle(predicted time.Duration) {
	if l.frames == settlingFrames || predicted <= 0 {
		return
	}
	if l.frames == 0 || predicted < l.shortest {
		l.shortest = predicted
	}
	if l.frames++; l.frames < settlingFrames {
		return
	}
	period := l.shortest
	if rate := l.session.Rate(); rate > 0 {
		period = rate.Period()
	}
	if l.period == 0 {
		l.period = period
	}
	l.trouble = ""
	if math.Abs(float64(period)/float64(l.period)-1) > periodTolerance {
		l.trouble = fmt.Sprintf("the headset now runs at %.0f Hz: set it back to %.0f Hz, or stop and resume", units.RateOf(period), units.RateOf(l.period))
	}
}

// report drops a session that has ended, and tells of any change in whether the headset can be used.
func (l *link) report() {
	switch {
	case l.session == nil:
	case l.session.Err() != nil:
		l.trouble = l.session.Err().Error()
		l.disconnect()
	case l.session.Exiting:
		l.trouble, l.exited = "the session was closed from the headset's menu", true
		l.disconnect()
		defer l.tell(input.Stop, l.trouble)
	}
	trouble := l.trouble
	if trouble == "" && !l.session.Focused {
		trouble = unfocused
	}
	if trouble == l.told || l.period == 0 {
		return
	}
	if l.told = trouble; trouble == "" {
		l.tell(input.DeviceFound, "the headset is back")
	} else {
		l.tell(input.DeviceLost, trouble)
	}
}

func (l *link) tell(kind input.Kind, words string) {
	now := clock.Now()
	l.push(input.Event{Kind: kind, Source: input.Display, Time: now, Arrived: now, Name: words})
}
