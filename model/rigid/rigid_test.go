package rigid

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"gonum.org/v1/gonum/optimize"

	"handeye/units"
)

type chance struct{ *rand.Rand }

func (c chance) vector(size float64) units.Vec3 {
	return units.Vec3{c.NormFloat64(), c.NormFloat64(), c.NormFloat64()}.Mul(size)
}

func (c chance) pose() units.Pose {
	return units.Pose{Position: c.vector(1), Orientation: units.Rotation{W: c.NormFloat64(), V: c.vector(1)}.Normalize()}
}

func square() []units.Vec3 { return []units.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 0, -1}, {0, 0, -1}} }

func TestAnyTransformIsRecoveredFromAFlatSquare(t *testing.T) {
	random := chance{rand.New(rand.NewPCG(1, 1))}
	for range 500 {
		truth, probe := random.pose(), random.vector(1)
		var from []units.Vec3
		for _, corner := range square() {
			from = append(from, truth.Inverse().Apply(corner))
		}
		fit, err := Kabsch(from, square())
		if err != nil || fit.Residual > 1e-9 || math.Abs(fit.Scale-1) > 1e-9 || fit.Transform.Apply(probe).Sub(truth.Apply(probe)).Len() > 1e-9 {
			t.Fatalf("got %+v and %v, want %v", fit, err, truth)
		}
	}
}

func TestNoSearchFindsASmallerResidual(t *testing.T) {
	random := chance{rand.New(rand.NewPCG(2, 1))}
	truth := random.pose()
	var from, to []units.Vec3
	for i := range 9 {
		from = append(from, random.vector(0.5))
		to = append(to, truth.Apply(from[i]).Add(random.vector(0.02)))
	}
	search, err := optimize.Minimize(optimize.Problem{Func: func(x []float64) (sum float64) {
		trial := truth.Compose(units.Pose{Position: units.Vec3(x[:3]), Orientation: mgl64.AnglesToQuat(x[3], x[4], x[5], mgl64.XYZ)})
		for i := range from {
			sum += trial.Apply(from[i]).Sub(to[i]).LenSqr()
		}
		return math.Sqrt(sum / 9)
	}}, make([]float64, 6), nil, &optimize.NelderMead{})
	if fit, _ := Kabsch(from, to); err != nil || math.Abs(fit.Residual-search.F) > 1e-7 {
		t.Errorf("the residual is %v, and the search found %v, %v", fit.Residual, search.F, err)
	}
}

func TestPointsThatSettleNothingAreRefused(t *testing.T) {
	for _, points := range [][]units.Vec3{nil, {{}, {}, {}}, {{0, 0, 0}, {1, 0.01, 0}, {2, 0, 0}}, {{math.NaN()}, {1, 0, 0}, {0, 1, 0}}} {
		if _, err := Kabsch(points, points); !errors.Is(err, ErrCollinear) {
			t.Errorf("%v gave %v", points, err)
		}
	}
}

func TestMarkersOnAHeadsetAreFoundWithTheTransform(t *testing.T) {
	random := chance{rand.New(rand.NewPCG(3, 1))}
	for range 50 {
		truth, place := random.pose(), random.vector(0.1)
		var from []units.Vec3
		var heads []units.Pose
		for i := range 8 {
			turn := mgl64.AnglesToQuat(float64(i%3-1), 0.5*float64(i%2), 0, mgl64.YXZ)
			heads = append(heads, units.Pose{Position: random.vector(0.4), Orientation: turn})
			from = append(from, truth.Inverse().Apply(heads[i].Apply(place)))
		}
		fit, found, err := Carried(from, heads)
		if err != nil || found.Sub(place).Len() > 1e-6 || fit.Transform.Position.Sub(truth.Position).Len() > 1e-6 {
			t.Fatalf("got %+v, %v and %v, want %v and %v", fit, found, err, truth, place)
		}
		for i := range heads {
			heads[i].Orientation = mgl64.QuatRotate(float64(i), units.Vec3{0, 1, 0})
		}
		if _, _, err := Carried(from, heads); !errors.Is(err, ErrUnturned) {
			t.Fatalf("turning about one axis alone gave %v", err)
		}
	}
}
