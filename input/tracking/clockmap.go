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
	// driftTrust is the span at which half of the fitted drift is believed. Over less, jitter swamps it.
	driftTrust = 2.0

	// A clock has jumped if readings leave the line by a step: a rough one at first, a fine one once settled.
	roughStep       = 0.020
	fineStep        = 0.002
	settledSpan     = 5.0
	settledReadings = 200
	// restartStep back is beyond any reordering on a network.
	restartStep = 500 * time.Millisecond
	// lagPatience outlasts a stall, after which a backlog drains at once and readings are prompt again.
	lagPatience = 2 * time.Second
)

// ClockMap maps a device's clock to ours, from the times at which its stamps were seen here.
//
// Delays only ever add, so the true mapping is a line under all the points (stamp, seen less stamp). ClockMap keeps
// the lowest point of each quarter second for a minute, and takes the edge of their lower convex hull that spans
// their middle: of all lines under the points, that one lies closest to them. The least delay remains unknown.
type ClockMap struct {
	originStamp int64
	originSeen  units.Time
	newest      int64
	readings    int

	points, hull  []point
	bucketStart   float64
	offset, drift float64

	// lagSince is when readings began to lie above the line without a break, and lagLeast their least height.
	lagSince    units.Time
	lagLeast    float64
	lagReadings int
}

type point struct{ stamp, delay float64 }

// Observe takes a stamp that was seen here no sooner than it was made. It reports whether the device's clock has
// jumped, in which case the mapping starts afresh.
func (m *ClockMap) Observe(stamp int64, seen units.Time) (jumped bool) {
	p := m.pointOf(stamp, seen)
	height := m.height(p)
	if m.readings == 0 || m.hasJumped(stamp, seen, height) {
		// The backlog that a connection may open with looks like a jump, but is none.
		jumped = m.readings > 0 && (stamp < m.newest || seen.Sub(m.originSeen) > time.Second)
		m.restart(stamp, seen)
		return jumped
	}
	m.readings++
	m.newest = max(m.newest, stamp)
	last := &m.points[len(m.points)-1]
	switch {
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
	return false
}

// Map returns a stamp's time on our clock. It means nothing before the first Observe.
func (m *ClockMap) Map(stamp int64) units.Time {
	elapsed := time.Duration(stamp - m.originStamp)
	return m.originSeen.Add(elapsed + time.Duration(math.Round((m.offset+m.drift*elapsed.Seconds())*1e9)))
}

// DriftPPM is how much faster the device's clock runs than ours.
func (m *ClockMap) DriftPPM() float64 { return (1/(1+m.drift) - 1) * 1e6 }

// Forget makes the next reading the first.
func (m *ClockMap) Forget() { m.readings = 0 }

func (m *ClockMap) pointOf(stamp int64, seen units.Time) point {
	elapsed := time.Duration(stamp - m.originStamp)
	return point{elapsed.Seconds(), (seen.Sub(m.originSeen) - elapsed).Seconds()}
}

func (m *ClockMap) height(p point) float64 { return p.delay - m.offset - m.drift*p.stamp }

func (m *ClockMap) hasJumped(stamp int64, seen units.Time, height float64) bool {
	step := roughStep
	if m.readings >= settledReadings && m.span() >= settledSpan {
		step = fineStep
	}
	if height < -step || time.Duration(m.newest-stamp) > restartStep {
		return true
	}
	if height <= step {
		m.lagReadings = 0
		return false
	}
	if m.lagReadings == 0 {
		m.lagSince, m.lagLeast = seen, height
	}
	m.lagReadings++
	m.lagLeast = min(m.lagLeast, height)
	// A few readings may all be slow by chance, unless they are very slow.
	sure := m.lagReadings >= settledReadings/2 || m.lagLeast > roughStep && m.lagReadings >= 10
	if !sure || seen.Sub(m.lagSince) < lagPatience {
		return false
	}
	// A clock that has stepped lags by a steady amount. A lag that grows is a backlog, whose times still hold.
	m.lagReadings = 0
	return height-m.lagLeast < roughStep
}

func (m *ClockMap) restart(stamp int64, seen units.Time) {
	if m.points == nil {
		m.points, m.hull = make([]point, 0, maxBuckets), make([]point, 0, maxBuckets)
	}
	*m = ClockMap{originStamp: stamp, originSeen: seen, newest: stamp, readings: 1, points: append(m.points[:0], point{}), hull: m.hull}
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
	span := m.span()
	m.drift = 0
	for i := 1; i < len(hull); i++ {
		if hull[i].stamp >= m.points[0].stamp+span/2 {
			// The slope's error falls with the square of the span, and so its variance with the fourth power.
			trust := 1 / (1 + math.Pow(driftTrust/span, 4))
			m.drift = trust * max(-maxDrift, min(slope(hull[i-1], hull[i]), maxDrift))
			break
		}
	}
	m.offset = math.Inf(1)
	for _, p := range hull {
		m.offset = min(m.offset, p.delay-m.drift*p.stamp)
	}
}

func slope(a, b point) float64 { return (b.delay - a.delay) / (b.stamp - a.stamp) }
