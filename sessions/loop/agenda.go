package loop

import (
	"slices"

	"handeye/input"
	"handeye/units"
)

// agenda holds what a simulated participant will do, in order of arrival.
type agenda struct {
	events []input.Event
	// taken counts the events at the front that are done with, so that taking one need not move the others.
	taken int
}

func (a *agenda) add(e input.Event) {
	if a.taken > len(a.events)/2 {
		a.events, a.taken = slices.Delete(a.events, 0, a.taken), 0
	}
	at := len(a.events)
	for at > a.taken && a.events[at-1].Arrived > e.Arrived {
		at--
	}
	a.events = slices.Insert(a.events, at, e)
}

// next returns when the first event arrives, or 0 if there is none.
func (a *agenda) next() units.Time {
	if a.taken == len(a.events) {
		return 0
	}
	return a.events[a.taken].Arrived
}

func (a *agenda) take() input.Event {
	a.taken++
	return a.events[a.taken-1]
}

func (a *agenda) clear() { a.events, a.taken = a.events[:0], 0 }
