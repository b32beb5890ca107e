package reach

import (
	"math"
	"sort"
	"time"

	"handeye/units"
)

const (
	// A track keeps at least half its capacity, of samples at least closest apart: 3.7 s or more.
	capacity = 8192
	closest  = 900 * time.Microsecond
	// longestGap is the most time without a valid sample that a measure may span.
	longestGap = 50 * time.Millisecond
)

type sample struct {
	time  units.Time
	place units.Vec3
}

// track holds the latest valid samples of one stream, in order.
type track struct {
	store [capacity]sample
	count int
}

func (t *track) add(time units.Time, place units.Vec3) {
	if t.count > 0 && time.Sub(t.store[t.count-1].time) < closest {
		return
	}
	if t.count == capacity {
		t.count = copy(t.store[:], t.store[capacity/2:])
	}
	t.store[t.count] = sample{time, place}
	t.count++
}

// after returns the index of the first sample later than a time, or count.
func (t *track) after(time units.Time) int {
	return sort.Search(t.count, func(i int) bool { return t.store[i].time > time })
}

// covers reports whether there are samples from before one time to about another, with no long gap.
func (t *track) covers(from, to units.Time) bool {
	for i := t.after(from) - 1; i >= 0; i++ {
		if i+1 == t.count {
			return to.Sub(t.store[i].time) <= longestGap
		}
		if t.store[i].time >= to {
			return true
		}
		if t.store[i+1].time.Sub(t.store[i].time) > longestGap {
			return false
		}
	}
	return false
}

// fit returns the place and the velocity at a sample, from a straight line through those within a time of it, and
// through its neighbours in any case. Such a window is centred, so it delays nothing.
func (t *track) fit(i int, within time.Duration) (place, velocity units.Vec3) {
	centre := &t.store[i]
	first, last := max(i-1, 0), min(i+1, t.count-1)
	for first > 0 && centre.time.Sub(t.store[first-1].time) <= within {
		first--
	}
	for last+1 < t.count && t.store[last+1].time.Sub(centre.time) <= within {
		last++
	}
	// Plain numbers stay in registers, as vectors do not.
	var n, sumT, sumTT, sumX, sumY, sumZ, sumTX, sumTY, sumTZ float64
	for j := first; j <= last; j++ {
		s := &t.store[j]
		if since := s.time.Sub(centre.time); since.Abs() <= longestGap {
			seconds := float64(since) / 1e9
			x, y, z := s.place[0]-centre.place[0], s.place[1]-centre.place[1], s.place[2]-centre.place[2]
			n, sumT, sumTT = n+1, sumT+seconds, sumTT+seconds*seconds
			sumX, sumY, sumZ = sumX+x, sumY+y, sumZ+z
			sumTX, sumTY, sumTZ = sumTX+x*seconds, sumTY+y*seconds, sumTZ+z*seconds
		}
	}
	if n < 2 {
		return centre.place, velocity
	}
	sum, sumTP := units.Vec3{sumX, sumY, sumZ}, units.Vec3{sumTX, sumTY, sumTZ}
	velocity = sumTP.Mul(n).Sub(sum.Mul(sumT)).Mul(1 / (n*sumTT - sumT*sumT))
	return centre.place.Add(sum.Sub(velocity.Mul(sumT)).Mul(1 / n)), velocity
}

func (t *track) speed(i int, within time.Duration) float64 {
	_, velocity := t.fit(i, within)
	return velocity.Len()
}

// placeAt interpolates between the samples around a time, or carries on from the last: a trial can end before
// its last samples have arrived. The time is no earlier than the first sample.
func (t *track) placeAt(time units.Time, within time.Duration) units.Vec3 {
	next := t.after(time)
	before, velocity := t.fit(next-1, within)
	if next == t.count {
		return before.Add(velocity.Mul(time.Sub(t.store[next-1].time).Seconds()))
	}
	after, _ := t.fit(next, within)
	share := float64(time-t.store[next-1].time) / float64(t.store[next].time-t.store[next-1].time)
	return before.Add(after.Sub(before).Mul(share))
}

// onset walks back from a fast sample to where the speed rose through a threshold.
func (t *track) onset(fast int, threshold float64, within time.Duration) (units.Time, bool) {
	above := t.speed(fast, within)
	for i := fast - 1; i >= 0; i-- {
		speed := t.speed(i, within)
		if speed < threshold {
			step := float64(t.store[i+1].time - t.store[i].time)
			return t.store[i].time + units.Time(math.Round(step*(threshold-speed)/(above-speed))), true
		}
		above = speed
	}
	return 0, false
}
