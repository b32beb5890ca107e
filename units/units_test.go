package units

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"
)

func TestDegreesUseTangents(t *testing.T) {
	screen := Screen{WidthCM: 100, HeightCM: 100, DistanceCM: 40}
	if p := screen.At(45, 90); math.Abs(p.X-40) > 1e-12 || math.Abs(p.Y) > 1e-12 {
		t.Errorf("45° to the right at 40 cm is %v", p)
	}
	if size := screen.Size(90); math.Abs(size-80) > 1e-12 {
		t.Errorf("90° at 40 cm spans %v cm", size)
	}
}

func TestPlacesAndAnglesAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		screen := Screen{53, 30, rapid.Float64Range(10, 300).Draw(t, "distance")}
		angle, direction := Degrees(rapid.Float64Range(0.01, 70).Draw(t, "angle")), Degrees(rapid.Float64Range(-179, 179).Draw(t, "direction"))
		p := screen.FromFraction(screen.Fraction(screen.At(angle, direction)))
		gotAngle, gotDirection := screen.Polar(p)
		for _, difference := range []Degrees{gotAngle - angle, gotDirection - direction, screen.Angle(Point{}, p) - angle} {
			if math.Abs(float64(difference)) > 1e-8 {
				t.Fatalf("off by %v", difference)
			}
		}
	})
}

func TestAPoseUndoesItsInverse(t *testing.T) {
	pose, place := Pose{Vec3{1, 2, 3}, mgl64.QuatRotate(math.Pi/2, Vec3{0, 1, 0})}, Vec3{0, 0, -1}
	if got := pose.Apply(place); got.Sub(Vec3{0, 2, 3}).Len() > 1e-12 {
		t.Errorf("a metre ahead of a body turned left is %v", got)
	}
	if got := pose.Inverse().Compose(pose).Apply(place); got.Sub(place).Len() > 1e-12 {
		t.Errorf("came back to %v", got)
	}
}
