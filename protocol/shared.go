package protocol

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// The limits of the built-in flat tasks and of studies from a file.
const (
	MaxTrials         = 200_000
	MaxBlocks         = 1000
	MaxPracticeTrials = 10_000
	MaxPoints         = 1_000_000
	// MaxTextLength is that of a text in a protocol file, in characters.
	MaxTextLength = 4000
)

const (
	// Settle is how long a response window stays open for a response that is still on its way, stamped within it.
	Settle = 60 * time.Millisecond
	// ClosingTime is how long the last screen stays unless a key ends it.
	ClosingTime = 4 * time.Second
)

// Pay returns what is owed, in units of 100 cents. A negative score costs the participant nothing.
func Pay(points int, centsPerPoint float64) string {
	return fmt.Sprintf("%.2f", math.Round(float64(max(points, 0))*centsPerPoint)/100)
}

// Median leaves out what is Unknown, and is Unknown if that is all.
func Median[T ~float64](values []T) T {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(values)), func(x T) bool { return math.IsNaN(float64(x)) })
	if len(sorted) == 0 {
		return Unknown[T]()
	}
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Silence counts the trials in a row that had no touch, as come from a dead panel that cannot say so.
type Silence int

// Add takes a finished trial. On every third without a touch it warns, and reports that the session should be held.
func (s *Silence) Add(touched bool, stage Stage) (hold bool) {
	const limit = 3
	if *s++; touched {
		*s = 0
	}
	if hold = !touched && *s%limit == 0; hold {
		stage.Tell(fmt.Sprintf("NO TOUCH in the last %d trials: check the touchscreen, and the participant.", *s), false)
	}
	return hold
}
