package input

import (
	"cmp"
	"slices"
	"time"

	"handeye/units"
)

// Each event uses up some of a device's allowance, which time restores. The costs are the inverses of rates well above
// any that a person and a sound device give.
const (
	allowance  = time.Second
	pressCost  = allowance / 100
	sampleCost = allowance / 16000
	otherCost  = allowance / 2000
	// noiseCost lets three SmartSet packets be destroyed, which is less than any tap.
	noiseCost = allowance / 32
)

const (
	// HeldUp is a gap between reads that shows this program to have been held up: a read times out well before it.
	HeldUp = 200 * time.Millisecond
	// longStall could carry a response out of its window, so the trial is run again.
	longStall = time.Second
	// After a stall the backlog is read within stallDoubt, and noise pauses for less than noiseDoubt.
	stallDoubt, noiseDoubt = 5 * time.Millisecond, 250 * time.Millisecond
)

// Guard stands between a session and a touchscreen, keyboard, response box or photodiode. It marks presses that may
// be noise or late as uncertain. A device that floods or keeps sending noise is reported as lost, and is not passed
// on until it has been calm for a second.
type Guard struct {
	// Source is that of its reports, and of events that have none.
	Source string
	Push   func(Event)
	// OwnClock says that the device's stamps hold however late they are read.
	OwnClock bool

	used               time.Duration
	last, doubtUntil   units.Time
	lastNoise, overrun units.Time
	toldNoise          units.Time
	backlogUntil       units.Time
}

// Shut reports whether the device is being held back.
func (g *Guard) Shut() bool { return g.overrun != 0 }

// Pass takes what one read gave: its events, and the count of bytes that made no packet. Quiet reads are passed too.
func (g *Guard) Pass(events []Event, noise int, now units.Time) {
	gap := now.Sub(g.last)
	if gap > HeldUp && g.last != 0 && !g.OwnClock {
		g.doubtUntil = max(g.doubtUntil, now.Add(stallDoubt))
		if gap > longStall {
			g.backlogUntil = now.Add(stallDoubt) // the stall may have come after this read, leaving the backlog to the next
		}
	}
	if now <= g.backlogUntil && !g.Shut() && slices.ContainsFunc(events, Event.goesDown) {
		g.backlogUntil = 0
		g.report(DeviceLost, "handeye was held up, and cannot tell when this input came: close other programs", now)
		g.report(DeviceFound, "it is being read again", now)
	}
	g.last, g.used = now, max(g.used-gap, 0)+time.Duration(noise)*noiseCost
	for _, e := range events {
		g.used += e.cost()
	}
	// One stray byte is no noise: many a box sends one that the rig file does not name.
	noisy := noise > 1 || noise == 1 && now.Sub(g.lastNoise) < noiseDoubt
	if noisy || g.used > allowance/2 {
		g.doubtUntil = now.Add(noiseDoubt)
	}
	if noise > 0 {
		g.lastNoise = now
	}
	if g.review(noise > 0, now); noisy && !g.Shut() && now.Sub(g.toldNoise) >= noiseDoubt {
		g.toldNoise = now
		g.Push(Event{Kind: Notice, Source: g.Source, Time: now, Arrived: now, Name: "noise on the line may have hidden a press", Uncertain: true})
	}
	for _, e := range events {
		e.Source = cmp.Or(e.Source, g.Source)
		e.Uncertain = e.Uncertain || e.goesDown() && e.Time <= g.doubtUntil || e.Kind == Overflow
		if !g.Shut() || e.Kind == Stop || e.Kind == DeviceLost || e.Kind == DeviceFound {
			g.Push(e)
		}
	}
}

func (g *Guard) review(noisy bool, now units.Time) {
	switch over := g.used > allowance; {
	case over && !g.Shut() && noisy:
		g.report(DeviceLost, "it sends noise: check its cable, and its driver and baud rate in the rig file", now)
	case over && !g.Shut():
		g.report(DeviceLost, "it sends more than any person could cause: look for something resting on it, or plug it in again", now)
	case g.Shut() && g.used < allowance/4 && now.Sub(g.overrun) > allowance:
		g.overrun = 0
		g.report(DeviceFound, "it is calm again", now)
	}
	if g.used > allowance {
		g.used, g.overrun = allowance, now
	}
}

func (g *Guard) report(kind Kind, words string, now units.Time) {
	g.Push(Event{Kind: kind, Source: g.Source, Time: now, Arrived: now, Name: words})
}

func (e Event) goesDown() bool { return e.Kind == TouchDown || e.Kind == KeyDown }

func (e Event) cost() time.Duration {
	switch {
	case e.goesDown():
		return pressCost
	case e.IsSample():
		return sampleCost
	}
	return otherCost
}
