package tracking

import (
	"math"
	"slices"
	"time"

	"handeye/units"
)

// Times within a ClockMap are seconds.
const (
	bucketSpan = 0.25
	maxBuckets = 240
	// maxDrift is beyond any crystal, and beyond the 500 ppm by which NTP may slew a clock.
	maxDrift = 1e-3
	// driftDoubt is the error of a fitted drift, at worst, for which half of it is believed.
	driftDoubt = 4e-4

	// A clock has jumped ahead if a reading falls under the line by a step: a rough one at first, a fine one once settled.
	roughStep = 0.020
	fineStep  = 0.002
	// restartStep back is beyond any reordering on a network.
	restartStep = 500 * time.Millisecond

	// The mapping is settled once its error should be under settledError. With n buckets whose lowest points lie a mean
	// height h above the line, the worst of many runs is about errorFactor h/n.
	settledError = 0.0002
	errorFactor  = 40
	// Settling takes so many buckets, however good or bad the link is.
	fewestToSettle = 5
	mostToSettle   = 80
)

// ClockMap maps a device's clock to ours, from the times at which its stamps were seen here.
//
// Delays only ever add, so the true mapping is a line under all the points (stamp, seen less stamp). ClockMap keeps
// the lowest point of each quarter second for a minute, and lays the line under them, along the middle of their lower
// convex hull. The least delay remains unknown.
type ClockMap struct {
	originStamp int64
	originSeen  units.Time
	newest      int64
	started     bool
	settled     bool

	points, hull  []point
	bucketStart   float64
	offset, drift float64

	lags [3]lag
}

type point struct{ stamp, delay float64 }

// Jump says what a reading showed of the device's clock.
type Jump int

// After any but NoJump, the mapping starts afresh.
const (
	NoJump Jump = iota
	// Shifted is a change of delay, which a step of the clock would explain as well as a change of the link.
	Shifted
	// RanBack is a shift in which the stamps ran backwards too.
	RanBack
)

// Observe takes a stamp that was seen here no sooner than it was made.
func (m *ClockMap) Observe(stamp int64, seen units.Time) Jump {
	if !m.started {
		m.restart(stamp, seen)
		return NoJump
	}
	p := m.pointOf(stamp, seen)
	height := m.height(p)
	if jump := m.judge(height, time.Duration(m.newest-stamp), seen); jump != NoJump {
		// The backlog that a connection may open with looks like a jump ahead, but is none.
		if height < 0 && seen.Sub(m.originSeen) < time.Second {
			jump = NoJump
		}
		m.restart(stamp, seen)
		return jump
	}
	m.newest = max(m.newest, stamp)
	last := &m.points[len(m.points)-1]
	switch {
	case height > roughStep || m.isDoubted(): // a backlog says nothing of the clock
	case p.stamp >= m.bucketStart+bucketSpan:
		if len(m.points) == maxBuckets {
			m.points = slices.Delete(m.points, 0, 1)
		}
		m.points, m.bucketStart = append(m.points, p), p.stamp
		m.fit()
	case p.stamp >= m.bucketStart && height < m.height(*last):
		*last = p
		if height < 0 {
			m.fit()
		}
	}
	return NoJump
}

// isSure reports whether the latest reading's time can be trusted: the mapping has settled, and no lag is in doubt.
func (m *ClockMap) isSure() bool { return m.settled && !m.isDoubted() }

func (m *ClockMap) isDoubted() bool {
	return m.lags[0].doubted || m.lags[1].doubted || m.lags[2].doubted
}

// isPrompt reports whether the latest reading came so soon that the clock cannot have stepped back before it.
func (m *ClockMap) isPrompt() bool { return m.lags[0].readings == 0 }

// isBehind reports whether the stamps have run far backwards, and stayed late since.
func (m *ClockMap) isBehind() bool { return m.lags[2].back.Seconds() > roughStep }

// Map returns a stamp's time on our clock. It means nothing before the first Observe.
func (m *ClockMap) Map(stamp int64) units.Time {
	elapsed := time.Duration(stamp - m.originStamp)
	return m.originSeen.Add(elapsed + time.Duration(math.Round((m.offset+m.drift*elapsed.Seconds())*1e9)))
}

// DriftPPM is how much faster the device's clock runs than ours.
func (m *ClockMap) DriftPPM() float64 { return (1/(1+m.drift) - 1) * 1e6 }

// Forget makes the next reading the first.
func (m *ClockMap) Forget() { m.started, m.settled = false, false }

func (m *ClockMap) pointOf(stamp int64, seen units.Time) point {
	elapsed := time.Duration(stamp - m.originStamp)
	return point{elapsed.Seconds(), (seen.Sub(m.originSeen) - elapsed).Seconds()}
}

func (m *ClockMap) height(p point) float64 { return p.delay - m.offset - m.drift*p.stamp }

func (m *ClockMap) judge(height float64, back time.Duration, seen units.Time) Jump {
	switch {
	case back > restartStep:
		return RanBack
	case height < -roughStep || m.settled && height < -fineStep:
		return Shifted
	}
	stepped := false
	for i := range m.lags {
		stepped = m.lags[i].observe(height, back, seen) || stepped
	}
	switch {
	case stepped && m.isBehind():
		return RanBack
	case stepped:
		return Shifted
	}
	return NoJump
}

// restart keeps what has been learnt of the link.
func (m *ClockMap) restart(stamp int64, seen units.Time) {
	if m.points == nil {
		m.points, m.hull, m.lags = make([]point, 0, maxBuckets), make([]point, 0, maxBuckets), newLags()
	}
	for i := range m.lags {
		m.lags[i].run = run{}
	}
	*m = ClockMap{originStamp: stamp, originSeen: seen, newest: stamp, started: true, points: append(m.points[:0], point{}), hull: m.hull, lags: m.lags}
}

func (m *ClockMap) span() float64 { return m.points[len(m.points)-1].stamp - m.points[0].stamp }

func (m *ClockMap) fit() {
	hull := m.hull[:0]
	for _, p := range m.points {
		for n := len(hull); n >= 2 && slope(hull[n-2], hull[n-1]) >= slope(hull[n-1], p); n-- {
			hull = hull[:n-1]
		}
		hull = append(hull, p)
	}
	m.hull = hull
	span, first := m.span(), m.points[0].stamp
	if len(m.points) < 3 {
		m.lean(0)
		return
	}
	// One edge of the hull may be short, and its slope then chance. A chord across the middle is steadier.
	drift := max(-maxDrift, min(slope(onHull(hull, first+span/4), onHull(hull, first+span*3/4)), maxDrift))
	m.lean(drift)
	likely := m.likelyError()
	// While jitter swamps the slope, it is shrunk towards none.
	doubt := likely / span / driftDoubt
	m.lean(drift / (1 + doubt*doubt))
	// On a jittery link, a few buckets may lie in line by chance.
	fewest := fewestToSettle + int(m.lags[0].share*mostToSettle/3)
	m.settled = m.settled || len(m.points) >= mostToSettle || len(m.points) >= fewest && likely < settledError
}

// lean sets the line to the highest one of a given slope that lies under every point.
func (m *ClockMap) lean(drift float64) {
	m.drift, m.offset = drift, math.Inf(1)
	for _, p := range m.hull {
		m.offset = min(m.offset, p.delay-drift*p.stamp)
	}
}

// likelyError leaves out the newest bucket, which is not full. Two of the others may lie on the line by construction.
func (m *ClockMap) likelyError() float64 {
	full, heights := m.points[:len(m.points)-1], 0.0
	for _, p := range full {
		heights += min(m.height(p), fineStep)
	}
	return errorFactor * heights / math.Pow(max(1, float64(len(full)-2)), 2)
}

// onHull returns the hull's point at a stamp within its span.
func onHull(hull []point, stamp float64) point {
	i := max(1, slices.IndexFunc(hull, func(p point) bool { return p.stamp >= stamp }))
	return point{stamp, hull[i].delay + slope(hull[i-1], hull[i])*(stamp-hull[i].stamp)}
}

func slope(a, b point) float64 { return (b.delay - a.delay) / (b.stamp - a.stamp) }
