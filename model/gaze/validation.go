package gaze

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"handeye/units"
)

// CentralField is the eccentricity that parts the centre from the periphery.
const CentralField units.Degrees = 10

// Steady returns the direction that samples of one fixation dwell on: their median, which ignores glances away.
func Steady(samples []units.Vec3) units.Vec3 {
	var middle units.Vec3
	parts := make([]float64, len(samples))
	for axis := range middle {
		for i, sample := range samples {
			parts[i] = sample[axis]
		}
		middle[axis] = median(parts)
	}
	return middle.Normalize()
}

// Accuracy is the mean angle between gaze and target. It is NaN for a field that had no target.
type Accuracy struct {
	Centre, Periphery units.Degrees
}

// Validate returns the accuracy of raw gaze, and that of corrected gaze on held-out targets: each is corrected by a
// fit to the fixations in other directions, so a fit is never marked on what it has seen.
func Validate(fixations []Fixation) (raw, heldOut Accuracy) {
	raw = accuracy(fixations, func(f Fixation) units.Vec3 { return f.Raw })
	heldOut = accuracy(fixations, func(f Fixation) units.Vec3 {
		h, _ := Fit(slices.DeleteFunc(slices.Clone(fixations), func(other Fixation) bool { // with no fit, gaze stays raw
			return units.AngleBetween(other.Target, f.Target) < 0.01
		}))
		return h.Apply(f.Raw)
	})
	return raw, heldOut
}

func accuracy(fixations []Fixation, gaze func(Fixation) units.Vec3) Accuracy {
	var centre, periphery []float64
	for _, f := range fixations {
		angle := float64(units.AngleBetween(gaze(f), f.Target))
		if units.AngleBetween(f.Target, units.Vec3{0, 0, -1}) < CentralField {
			centre = append(centre, angle)
		} else {
			periphery = append(periphery, angle)
		}
	}
	return Accuracy{mean(centre), mean(periphery)}
}

func mean(angles []float64) units.Degrees {
	if len(angles) == 0 {
		return units.Degrees(math.NaN())
	}
	return units.Degrees(stat.Mean(angles, nil))
}
