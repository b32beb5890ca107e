package main

import (
	"flag"
	"hash/fnv"
	"math/rand/v2"
	"testing"
)

// The fault suite is every test named TestFault..., in the files named faults_*. `make faults` runs it at length.
var (
	faultSeed  = flag.Uint64("faults.seed", 1, "the source of the fault suite's chance")
	faultsLong = flag.Bool("faults.long", false, "run the fault suite at full length")
)

// faults is a lab with its own share of the suite's chance.
type faults struct {
	*lab
	*rand.Rand
}

func newFaults(t *testing.T) faults {
	name := fnv.New64()
	name.Write([]byte(t.Name()))
	return faults{newTestLab(t), rand.New(rand.NewPCG(*faultSeed, name.Sum64()))}
}

// try injects a fault a few times, or many in a long run, and logs the count that `make faults` adds up.
func (f faults) try(what string, quick, long int, inject func(round int)) {
	f.t.Helper()
	rounds := quick
	if *faultsLong {
		rounds = long
	}
	for round := range rounds {
		inject(round)
		if f.t.Failed() {
			f.t.Fatalf("%s: round %d failed with -faults.seed %d", what, round, *faultSeed)
		}
	}
	if rounds > 0 {
		f.t.Logf("survived %d: %s", rounds, what)
	}
}
