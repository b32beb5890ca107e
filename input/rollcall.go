package input

import (
	"time"

	"handeye/units"
)

const (
	// callLead is how long before a timer the roll is called. Tasks let a response window settle for this long, so no
	// answer shares the wire with a response that counts, and it is back before the timer runs out.
	callLead = 60 * time.Millisecond
	// idleSilence is the silence that prompts a call between trials.
	idleSilence = 5 * time.Second
)

// Callable is a device that can die with no sign but silence. Its methods do not wait, and any goroutine may call them.
type Callable interface {
	// Call asks for a sign of life, unless one is awaited already. A device that gives none is reported as lost.
	Call()
	// Heard returns when it last gave one, or the present once its loss has been queued or if it never gives any.
	Heard() units.Time
}

// Enrol adds a device to those that Admit calls on. It must come before the loop begins.
func (q *Queue) Enrol(device Callable) { q.roll = append(q.roll, device) }

// Admit keeps a trial from running out on a dead device, which would be stored as the participant's miss. It returns
// when the task's next timer may be delivered: after the report of any loss, and 0 while an answer is awaited. A
// timer of 0 is none. The loop calls it at least every 20 ms.
func (q *Queue) Admit(timer, now units.Time, inTrial bool) units.Time {
	if timer != q.timer {
		q.timer, q.timerIsShort = timer, now > timer.Add(-callLead)
	}
	switch {
	case len(q.roll) == 0:
	case !inTrial:
		q.call(now.Add(-idleSilence))
	case timer == 0 || q.timerIsShort || now < timer.Add(-callLead): // a short one ends no response window
	case q.call(timer.Add(-2 * callLead)):
		return max(timer, units.Time(q.lastLoss.Load()))
	default:
		return 0
	}
	return timer
}

// call reports whether every device has been heard since a time, and calls on those that have not.
func (q *Queue) call(since units.Time) (allHeard bool) {
	allHeard = true
	for _, device := range q.roll {
		if device.Heard() < since {
			device.Call()
			allHeard = false
		}
	}
	return allHeard
}
