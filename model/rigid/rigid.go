// Package rigid finds the rotation and shift that carry one set of points onto another.
package rigid

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/gonum/mat"

	"handeye/units"
)

// Ways in which points fail to settle a fit.
var (
	ErrCollinear = errors.New("the points lie on or near one line, which leaves the turn about it unknown")
	ErrUnturned  = errors.New("the poses are turned too much alike to show where on the body the point is")
)

// leastBreadth is the least spread of points across their longest direction, as a share of that along it.
const leastBreadth = 0.1

// Fit is a transform, and how well it does.
type Fit struct {
	Transform units.Pose
	// Residual is the root mean square distance that remains, and Errors the distance at each point.
	Residual float64
	Errors   []float64
	// Scale is the size of the first set over that of the second. Far from 1, it shows a wrong unit.
	Scale float64
}

// Kabsch returns the transform T with the least sum of |T from[i] - to[i]|². With U S Vᵀ the singular value
// decomposition of the two sets' covariance, the rotation is V diag(1, 1, det V Uᵀ) Uᵀ, which is never a mirror.
func Kabsch(from, to []units.Vec3) (Fit, error) {
	fromCentre, toCentre := Mean(from), Mean(to)
	var covariance mgl64.Mat3
	var fromSize, toSize float64
	for i := range from {
		a, b := from[i].Sub(fromCentre), to[i].Sub(toCentre)
		covariance = covariance.Add(a.OuterProd3(b))
		fromSize, toSize = fromSize+a.LenSqr(), toSize+b.LenSqr()
	}
	u, spread, v := decompose(covariance)
	if !(spread[1] > leastBreadth*leastBreadth*spread[0]) {
		return Fit{}, ErrCollinear
	}
	turn := v.Mul3(mgl64.Diag3(units.Vec3{1, 1, math.Copysign(1, v.Det()*u.Det())})).Mul3(u.Transpose())
	fit := Fit{
		Transform: units.Pose{Position: toCentre.Sub(turn.Mul3x1(fromCentre)), Orientation: mgl64.Mat4ToQuat(turn.Mat4()).Normalize()},
		Scale:     math.Sqrt(fromSize / toSize),
	}
	for i := range from {
		distance := fit.Transform.Apply(from[i]).Sub(to[i]).Len()
		fit.Errors, fit.Residual = append(fit.Errors, distance), fit.Residual+distance*distance
	}
	fit.Residual = math.Sqrt(fit.Residual / float64(len(from)))
	return fit, nil
}

// decompose returns U, the falling singular values, and V. All are zero if the matrix is not finite.
func decompose(m mgl64.Mat3) (u mgl64.Mat3, values [3]float64, v mgl64.Mat3) {
	var svd mat.SVD
	dense := mat.NewDense(3, 3, m[:]).T() // mgl64 stores columns, and gonum rows
	if sum := mat.Sum(dense); math.IsNaN(sum) || math.IsInf(sum, 0) || !svd.Factorize(dense, mat.SVDFull) {
		return u, values, v
	}
	svd.UTo(mat.NewDense(3, 3, u[:]))
	svd.VTo(mat.NewDense(3, 3, v[:]))
	svd.Values(values[:])
	return u.Transpose(), values, v.Transpose()
}

// Mean returns the centre of some points.
func Mean(points []units.Vec3) (centre units.Vec3) {
	for _, point := range points {
		centre = centre.Add(point.Mul(1 / float64(len(points))))
	}
	return centre
}

// Carried is Kabsch for a tracked point that is fixed somewhere on a body whose poses are known, as markers are on
// a headset. It also returns that place, in the body's frame. It solves for the place and the transform in turn,
// each exactly, so the residual never rises.
func Carried(from []units.Vec3, bodies []units.Pose) (Fit, units.Vec3, error) {
	// With the shift taken out, the place p enters as (R[i] - mean R) p.
	var meanTurn, normal mgl64.Mat3
	turns := make([]mgl64.Mat3, len(bodies))
	for i, body := range bodies {
		turns[i] = body.Orientation.Mat4().Mat3()
		meanTurn = meanTurn.Add(turns[i].Mul(1 / float64(len(bodies))))
	}
	for i := range turns {
		turns[i] = turns[i].Sub(meanTurn)
		normal = normal.Add(turns[i].Transpose().Mul3(turns[i]))
	}
	const leastTurn = 0.1 // radians, as a root mean square about the weakest axis
	if _, spread, _ := decompose(normal); !(spread[2] > leastTurn*leastTurn*float64(len(bodies))) {
		return Fit{}, units.Vec3{}, ErrUnturned
	}
	const mostRounds, closeEnough = 2000, 1e-9
	var place units.Vec3
	to := make([]units.Vec3, len(bodies))
	for round := 0; ; round++ {
		for i, body := range bodies {
			to[i] = body.Apply(place)
		}
		fit, err := Kabsch(from, to)
		var pull units.Vec3
		for i := range from {
			pull = pull.Add(turns[i].Transpose().Mul3x1(fit.Transform.Apply(from[i]).Sub(to[i])))
		}
		step := normal.Inv().Mul3x1(pull)
		if err != nil || step.Len() < closeEnough || round == mostRounds {
			return fit, place, err
		}
		place = place.Add(step)
	}
}

// MeanRotation returns the mean of rotations that are close together.
func MeanRotation(rotations []units.Rotation) (mean units.Rotation) {
	for _, r := range rotations {
		mean = mean.Add(r.Scale(math.Copysign(1, r.Dot(rotations[0])))) // r and -r are the same rotation
	}
	return mean.Normalize()
}
