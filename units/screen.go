package units

import "math"

// Degrees is an angle.
type Degrees float64

// FromRadians converts an angle in radians.
func FromRadians(radians float64) Degrees { return Degrees(radians * 180 / math.Pi) }

// Radians converts d.
func (d Degrees) Radians() float64 { return float64(d) * math.Pi / 180 }

// Point is a place on the glass, in centimetres from the screen's centre: x right, y up.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Sub returns the offset from q to p.
func (p Point) Sub(q Point) Point { return Point{p.X - q.X, p.Y - q.Y} }

// Length returns the distance from the centre, in centimetres.
func (p Point) Length() float64 { return math.Hypot(p.X, p.Y) }

// Screen is a flat display, viewed from straight in front of its centre.
type Screen struct {
	WidthCM    float64 `json:"width_cm"`
	HeightCM   float64 `json:"height_cm"`
	DistanceCM float64 `json:"distance_cm"`
}

// At returns the place seen at an angle from the centre, in a direction counted clockwise from straight up.
func (s Screen) At(eccentricity, direction Degrees) Point {
	radius := s.DistanceCM * math.Tan(eccentricity.Radians())
	sin, cos := math.Sincos(direction.Radians())
	return Point{radius * sin, radius * cos}
}

// Polar is the inverse of At.
func (s Screen) Polar(p Point) (eccentricity, direction Degrees) {
	return FromRadians(math.Atan2(p.Length(), s.DistanceCM)), FromRadians(math.Atan2(p.X, p.Y))
}

// Size returns the width in centimetres of something that subtends the angle at the screen's centre.
func (s Screen) Size(angle Degrees) float64 { return 2 * s.DistanceCM * math.Tan(angle.Radians()/2) }

// Angle returns the angle at the eye between two places.
func (s Screen) Angle(p, q Point) Degrees {
	return AngleBetween(Vec3{p.X, p.Y, s.DistanceCM}, Vec3{q.X, q.Y, s.DistanceCM})
}

// Holds reports whether a disc of the given diameter lies wholly on the screen.
func (s Screen) Holds(centre Point, diameterCM float64) bool {
	return 2*math.Abs(centre.X)+diameterCM <= s.WidthCM && 2*math.Abs(centre.Y)+diameterCM <= s.HeightCM
}

// FromFraction returns the place at fractions of the width and height, counted from the top left corner.
func (s Screen) FromFraction(across, down float64) Point {
	return Point{(across - 0.5) * s.WidthCM, (0.5 - down) * s.HeightCM}
}

// Fraction is the inverse of FromFraction.
func (s Screen) Fraction(p Point) (across, down float64) {
	return 0.5 + p.X/s.WidthCM, 0.5 - p.Y/s.HeightCM
}
