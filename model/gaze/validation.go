package gaze

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"handeye/units"
)

// CentralField is the eccentricity that parts the centre from the periphery.
const CentralField units.Degrees = 10

// IsCentral reports whether a direction in the head's frame lies within the central field.
func IsCentral(direction units.Vec3) bool {
	return units.AngleBetween(direction, units.Vec3{0, 0, -1}) < CentralField
}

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
	raw = Uncorrected().Accuracy(fixations)
	heldOut = accuracy(fixations, func(f Fixation) units.Vec3 {
		h, _ := Fit(slices.DeleteFunc(slices.Clone(fixations), func(other Fixation) bool { // with no fit, gaze stays raw
			return units.AngleBetween(other.Target, f.Target) < 0.01
		}))
		return h.Apply(f.Raw)
	})
	return raw, heldOut
}

// Accuracy returns how well h corrects the fixations.
func (h Homography) Accuracy(fixations []Fixation) Accuracy {
	return accuracy(fixations, func(f Fixation) units.Vec3 { return h.Apply(f.Raw) })
}

func accuracy(fixations []Fixation, gaze func(Fixation) units.Vec3) Accuracy {
	var centre, periphery []float64
	for _, f := range fixations {
		angle := float64(units.AngleBetween(gaze(f), f.Target))
		if IsCentral(f.Target) {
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
