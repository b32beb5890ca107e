package cli

import (
	"math"
	"runtime/debug"
)

// collectSooner keeps the largest analysis under 2 GB, which garbage would otherwise double. GOMEMLIMIT overrides it.
func collectSooner() {
	if debug.SetMemoryLimit(-1) == math.MaxInt64 {
		debug.SetMemoryLimit(1300 << 20)
	}
}
