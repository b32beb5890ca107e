package tracking

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/units"
)

func TestSettingTheWallClockNeverMakesAPacketEarly(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const lead, came, read = int64(1.8e18), units.Time(100e9), units.Time(100e9 + 3e6)
		step, stamp := rapid.Int64Range(-2e9, 2e9).Draw(t, "step"), lead+int64(came)
		if rapid.Bool().Draw(t, "set before it came") {
			stamp += step
		}
		var w wallClock
		w.drained(lead+99e9, 99e9)
		if got := w.waited(stamp, lead+int64(read)+step, read); got < 0 || got > read.Sub(came) || step == 0 && got != 3*time.Millisecond {
			t.Fatalf("a packet that waited 3 ms is said to have waited %v", got)
		}
	})
}
