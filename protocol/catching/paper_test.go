package catching

import (
	"flag"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"handeye/protocol"
)

var people = flag.Int("people", 10, "how many simulated catchers are compared with the paper")

func TestSimulatedCatchersMatchThePaper(t *testing.T) {
	t.Parallel()
	var caught, ratios, gains, speeds []float64
	displacements := map[condition][]float64{}
	for seed := range *people {
		b := simulated(t, "plan.practice = 0", protocol.Plan{Seed: uint64(seed) + 1})
		b.runToEnd()
		var own [3][]float64
		for _, row := range b.trials {
			if row.TrackingOK {
				if row.Error > 10 {
					t.Errorf("person %d lost the ball: %+v", seed, row)
				}
				own = [3][]float64{append(own[0], row.Caught), append(own[1], row.DisplacementRatio), append(own[2], row.PursuitGain)}
				c := condition{row.PreBlank, row.PostBlank}
				displacements[c], speeds = append(displacements[c], float64(row.BallDisplacement)), append(speeds, row.BallSpeed)
			}
		}
		if len(own[0]) != 135 {
			t.Errorf("person %d made %d good throws", seed, len(own[0]))
		}
		caught, ratios, gains = append(caught, meanOfKnown(own[0])), append(ratios, meanOfKnown(own[1])), append(gains, meanOfKnown(own[2]))
	}
	near := func(name string, got, want, tolerance float64) {
		t.Logf("%s: %.3f (paper: %v)", name, got, want)
		if !(math.Abs(got-want) <= tolerance) {
			t.Errorf("%s is not within %.2g of the paper's", name, tolerance)
		}
	}
	var means []float64
	for _, c := range load(t, "").conditions() {
		means = append(means, stat.Mean(displacements[c], nil))
	}
	t.Logf("ball displacement by condition: %.2f", means)
	near("least ball displacement", slices.Min(means), 10.3, 0.3)
	near("greatest ball displacement", slices.Max(means), 12.6, 0.3)
	near("ball speed", stat.Mean(speeds, nil), 34.1, 1)
	// A group's mean may be out by 2.5 standard errors.
	for _, m := range []struct {
		name            string
		values          []float64
		mean, deviation float64
	}{{"share caught", caught, 0.67, 0.14}, {"displacement ratio", ratios, 0.95, 0.11}, {"pursuit gain", gains, 0.94, 0.11}} {
		near(m.name, stat.Mean(m.values, nil), m.mean, 2.5*m.deviation/math.Sqrt(float64(*people)))
		near(m.name+", SD between people", stat.StdDev(m.values, nil), m.deviation, m.deviation/2)
	}
}
