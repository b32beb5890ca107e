package tracking

import (
	"time"

	"handeye/internal/clock"
	"handeye/units"
)

const (
	governorWindow = 10 * time.Millisecond
	governorBudget = governorWindow / 5
	// readCost stands for the system's share of each read, which is not timed.
	readCost = 10 * time.Microsecond
	// floodWindows of work is more than any stall leaves behind, and passes sooner than lagPatience.
	floodWindows = 100
)

// governor keeps a flooding device from holding a processor, which at real-time priority it could.
type governor struct {
	began units.Time
	spent time.Duration
	// strained counts the windows in a row that were over budget.
	strained int
}

// isFlooded reports whether the device sends more than can be read. Samples then wait for an unknown time before
// they are seen, so that none can be given a true time.
func (g *governor) isFlooded() bool { return g.strained >= floodWindows }

// rest is called before each read, with the time at which the last one returned data. Once the work on a window's
// data is over budget, it sleeps for the rest of that window.
func (g *governor) rest(arrived units.Time) {
	if arrived == 0 {
		return
	}
	now := clock.Now()
	if arrived.Sub(g.began) >= governorWindow {
		if g.strained++; g.spent <= governorBudget {
			g.strained = 0
		}
		g.began, g.spent = arrived, 0
	}
	if g.spent += now.Sub(arrived) + readCost; g.spent > governorBudget {
		time.Sleep(g.began.Add(governorWindow).Sub(now))
	}
}
