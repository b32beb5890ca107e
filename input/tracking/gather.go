package tracking

import (
	"time"

	"handeye/internal/clock"
	"handeye/units"
)

const (
	// GatherTick is how often a fast device is read.
	GatherTick   = 4 * time.Millisecond
	gatherWindow = 100 * time.Millisecond
	// Gathering starts at so many reads in a window, and goes on while nearly every tick finds something.
	gatherFrom  = 40
	gatherUntil = 20
)

// Gatherer spares the processor a wake for each sample of a fast device: waking costs fifty times as much as
// decoding. It suits only a source whose times do not depend on when it is read. All Gatherers wake together.
type Gatherer struct {
	began     units.Time
	reads     int
	gathering bool
}

// Read notes that a read has found something.
func (g *Gatherer) Read() { g.reads++ }

// Sleep is called when there is nothing to read. If the device is fast it sleeps until the next tick, and reports true.
func (g *Gatherer) Sleep() bool {
	now := clock.Now()
	if now.Sub(g.began) >= gatherWindow {
		g.gathering = g.reads >= gatherFrom || g.gathering && g.reads >= gatherUntil
		g.began, g.reads = now, 0
	}
	if g.gathering {
		time.Sleep(GatherTick - time.Duration(now)%GatherTick)
	}
	return g.gathering
}
