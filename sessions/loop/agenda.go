package loop

import (
	"slices"

	"handeye/input"
	"handeye/units"
)

// agenda holds what a simulated participant will do, in order of arrival. It is only ever a few events long.
type agenda struct{ events []input.Event }

func (a *agenda) add(e input.Event) {
	at := len(a.events)
	for at > 0 && a.events[at-1].Arrived > e.Arrived {
		at--
	}
	a.events = slices.Insert(a.events, at, e)
}

// next returns when the first event arrives, or 0 if there is none.
func (a *agenda) next() units.Time {
	if len(a.events) == 0 {
		return 0
	}
	return a.events[0].Arrived
}

func (a *agenda) take() input.Event {
	e := a.events[0]
	a.events = slices.Delete(a.events, 0, 1)
	return e
}

func (a *agenda) clear() { a.events = a.events[:0] }
