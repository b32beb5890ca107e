// Package units holds the quantities that every part of handeye shares: times, places on a screen, angles and poses.
package units

import (
	"math"
	"time"
)

// Time is a moment on the one monotonic clock, in nanoseconds. Its origin is arbitrary, so times compare only
// within a sitting. Zero means "no time".
type Time int64

// Add returns the moment d after t.
func (t Time) Add(d time.Duration) Time { return t + Time(d) }

// Sub returns the time from u to t.
func (t Time) Sub(u Time) time.Duration { return time.Duration(t - u) }

// Seconds returns the time since the clock's origin.
func (t Time) Seconds() float64 { return time.Duration(t).Seconds() }

// Milliseconds is a duration as files and tables state it.
type Milliseconds float64

// InMilliseconds converts d without rounding.
func InMilliseconds(d time.Duration) Milliseconds {
	return Milliseconds(d) / Milliseconds(time.Millisecond)
}

// Duration rounds m to the nanosecond.
func (m Milliseconds) Duration() time.Duration {
	return time.Duration(math.Round(float64(m) * float64(time.Millisecond)))
}

// Hertz is a rate.
type Hertz float64

// RateOf returns the rate of something that recurs with the given period.
func RateOf(period time.Duration) Hertz { return Hertz(1 / period.Seconds()) }

// Period returns the time between two occurrences.
func (h Hertz) Period() time.Duration { return Milliseconds(1000 / h).Duration() }
