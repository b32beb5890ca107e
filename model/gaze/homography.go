// Package gaze corrects an eye tracker's output, and measures how gaze follows a ball.
// Directions are unit vectors: x right, y up, -z ahead.
package gaze

import (
	"errors"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/gonum/mat"

	"handeye/model/resample"
	"handeye/units"
)

// Homography is a projective map of the plane one metre ahead of the eye.
type Homography mgl64.Mat3

// Uncorrected is the map that changes nothing.
func Uncorrected() Homography { return Homography(mgl64.Ident3()) }

// Apply corrects a direction in the head's frame.
func (h Homography) Apply(raw units.Vec3) units.Vec3 {
	return mgl64.Mat3(h).Mul3x1(raw).Normalize()
}

// ByRow returns the matrix that multiplies a raw direction, row by row.
func (h Homography) ByRow() []float64 {
	rows := mgl64.Mat3(h).Transpose()
	return rows[:]
}

// Slippage is the correction at a moment between two calibrations: Share of the way from Before to After.
type Slippage struct {
	Before, After Homography
	Share         float64
}

// Apply corrects a direction in the head's frame.
func (s Slippage) Apply(raw units.Vec3) units.Vec3 {
	if s.Share == 0 {
		return s.Before.Apply(raw)
	}
	return resample.BlendDirections(s.Before.Apply(raw), s.After.Apply(raw), s.Share)
}

// Fixation pairs a target's direction with what the tracker reported while it was looked at.
type Fixation struct {
	Target units.Vec3 `json:"target"`
	Raw    units.Vec3 `json:"raw"`
}

// MinFixations is the fewest from which a homography is fitted: twice what determines one, so that a wrong one shows.
const MinFixations = 8

const (
	fitRounds = 12
	// outlierFactor times the median error is where Tukey's weight reaches zero.
	outlierFactor = 4
	// leastCutoff, in metres on the plane, is about a degree: no smaller error marks a fixation as wrong.
	leastCutoff = 0.02
	// perspectivePull keeps the two perspective terms near zero where a narrow grid says little about them.
	// Left free they fit noise, and throw gaze beyond the grid far off.
	perspectivePull = 1e-2
)

// Fit finds the homography that takes raw directions to their targets. Fixations in which the person looked
// elsewhere are weighed out, by least squares reweighted with Tukey's biweight from a median shift and scale.
func Fit(fixations []Fixation) (Homography, error) {
	if len(fixations) < MinFixations {
		return Uncorrected(), errors.New("too few targets were seen by the eye tracker")
	}
	h := medianStart(fixations)
	errs, weights := make([]float64, len(fixations)), make([]float64, len(fixations))
	for range fitRounds {
		for i, f := range fixations {
			errs[i] = onPlane(h.Apply(f.Raw)).Sub(onPlane(f.Target)).Len()
		}
		cutoff := max(outlierFactor*median(slices.Clone(errs)), leastCutoff)
		for i, e := range errs {
			within := max(0, 1-e*e/(cutoff*cutoff))
			weights[i] = within * within
		}
		var ok bool
		if h, ok = solve(fixations, weights); !ok {
			return Uncorrected(), errors.New("the tracker's gaze did not move with the targets")
		}
	}
	return h, nil
}

func onPlane(direction units.Vec3) mgl64.Vec2 {
	return mgl64.Vec2{direction[0], direction[1]}.Mul(-1 / direction[2])
}

// medianStart shifts and scales each axis by Theil and Sen's estimate, which wrong fixations do not move.
func medianStart(fixations []Fixation) Homography {
	start := mgl64.Ident3()
	for axis := range 2 {
		var scales, shifts []float64
		for i, f := range fixations {
			for _, other := range fixations[:i] {
				wanted, got := onPlane(f.Target)[axis]-onPlane(other.Target)[axis], onPlane(f.Raw)[axis]-onPlane(other.Raw)[axis]
				if math.Abs(wanted) > leastCutoff && got != 0 {
					scales = append(scales, wanted/got)
				}
			}
		}
		scale := 1.0
		if len(scales) > 0 {
			scale = median(scales)
		}
		for _, f := range fixations {
			shifts = append(shifts, onPlane(f.Target)[axis]-scale*onPlane(f.Raw)[axis])
		}
		start.Set(axis, axis, scale)
		start.Set(axis, 2, -median(shifts))
	}
	return Homography(start)
}

// solve is the weighted direct linear transform: u = (ax + by + c) / (gx + hy + 1), and v likewise with d, e and f.
func solve(fixations []Fixation, weights []float64) (Homography, bool) {
	const terms, worstCondition = 8, 1e7
	var normal [terms * terms]float64
	var right [terms]float64
	add := func(row [terms]float64, wanted, weight float64) {
		for i, a := range row {
			right[i] += weight * a * wanted
			for j := i; j < terms; j++ {
				normal[i*terms+j] += weight * a * row[j]
			}
		}
	}
	for i, f := range fixations {
		x, y := onPlane(f.Raw).Elem()
		u, v := onPlane(f.Target).Elem()
		add([terms]float64{x, y, 1, 0, 0, 0, -u * x, -u * y}, u, weights[i])
		add([terms]float64{0, 0, 0, x, y, 1, -v * x, -v * y}, v, weights[i])
	}
	add([terms]float64{6: 1}, 0, perspectivePull)
	add([terms]float64{7: 1}, 0, perspectivePull)

	var factors mat.Cholesky
	var p [terms]float64
	if !factors.Factorize(mat.NewSymDense(terms, normal[:])) || !(factors.Cond() < worstCondition) ||
		factors.SolveVecTo(mat.NewVecDense(terms, p[:]), mat.NewVecDense(terms, right[:])) != nil {
		return Homography{}, false
	}
	// The signs turn the plane's 1 into a direction's -z.
	return Homography(mgl64.Mat3FromRows(
		units.Vec3{p[0], p[1], -p[2]}, units.Vec3{p[3], p[4], -p[5]}, units.Vec3{-p[6], -p[7], 1})), true
}

// median sorts values, and returns their middle or NaN if there are none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
