package calibration

import (
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"handeye/input"
	"handeye/units"
)

const (
	// A slip is further out than slipScatters times the scatter of the best touches, and than leastSlipCM.
	slipScatters, leastSlipCM = 4, 0.2
	// mostScatter, as a share of the screen's shorter side, is far beyond any honest aim.
	mostScatter = 0.04
)

// rawTouch is what the device reported for a cross.
type rawTouch struct {
	aim  units.Point
	x, y float64
}

func (r rawTouch) landing(screen units.Screen, mapping input.TouchMap) units.Point {
	return screen.FromFraction(mapping.Apply(r.x, r.y))
}

func (r rawTouch) miss(screen units.Screen, mapping input.TouchMap) float64 {
	return r.landing(screen, mapping).Sub(r.aim).Length()
}

// fitTouchMap fits an affine map that ignores slips on up to a quarter of the crosses, and returns their indices.
// It is least trimmed squares (Rousseeuw 1984), solved exactly by trying every subset, then least squares on all
// the touches that agree with that.
func fitTouchMap(screen units.Screen, touches []rawTouch) (mapping input.TouchMap, slips []int, fits bool) {
	scatter := math.Inf(1)
	for _, subset := range combin.Combinations(len(touches), len(touches)-len(touches)/4) {
		candidate, solved := solveTouchMap(screen, touches, subset)
		squares := 0.0
		for _, i := range subset {
			miss := touches[i].miss(screen, candidate)
			squares += miss * miss
		}
		if rms := math.Sqrt(squares / float64(len(subset))); solved && rms < scatter {
			mapping, scatter = candidate, rms
		}
	}
	if scatter > mostScatter*extent(screen) {
		return input.TouchMap{}, nil, false
	}
	var sound []int
	for i, touch := range touches {
		if touch.miss(screen, mapping) > max(slipScatters*scatter, leastSlipCM) {
			slips = append(slips, i)
		} else {
			sound = append(sound, i)
		}
	}
	mapping, fits = solveTouchMap(screen, touches, sound)
	return mapping, slips, fits
}

// solveTouchMap is least squares on a subset. It fails if their raw positions lie on one line.
func solveTouchMap(screen units.Screen, touches []rawTouch, subset []int) (input.TouchMap, bool) {
	raw, fractions := mat.NewDense(len(subset), 3, nil), mat.NewDense(len(subset), 2, nil)
	for row, i := range subset {
		across, down := screen.Fraction(touches[i].aim)
		raw.SetRow(row, []float64{touches[i].x, touches[i].y, 1})
		fractions.SetRow(row, []float64{across, down})
	}
	var solution mat.Dense
	if solution.Solve(raw, fractions) != nil {
		return input.TouchMap{}, false
	}
	return input.TouchMap{Across: [3]float64(mat.Col(nil, 0, &solution)), Down: [3]float64(mat.Col(nil, 1, &solution))}, true
}
