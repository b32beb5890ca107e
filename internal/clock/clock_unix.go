//go:build unix

package clock

import (
	"golang.org/x/sys/unix"

	"handeye/units"
)

// Now reads CLOCK_MONOTONIC, which the kernel's input stamps and the graphics driver's swap stamps also use.
func Now() units.Time {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) // fails only for an unknown clock
	return units.Time(now.Nano())
}
