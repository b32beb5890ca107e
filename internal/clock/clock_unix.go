//go:build unix

package clock

import (
	_ "unsafe" // for go:linkname

	"handeye/units"
)

// Now reads CLOCK_MONOTONIC, which the kernel's input stamps and the graphics driver's swap stamps also use.
// It takes the runtime's reading, because a system call would wake the scheduler's monitor thread each time.
func Now() units.Time { return units.Time(nanotime()) }

//go:linkname nanotime runtime.nanotime
func nanotime() int64
