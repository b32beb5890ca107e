// Package features turns a throw into the inputs and outputs of the catching model, for training and live use alike.
//
// All are in the body's frame: centred on the head, with y up along gravity and -z along the head's heading. A
// left-hander's throw is mirrored, so that one model serves both hands.
package features

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/units"
)

// The features, as indexes of a Row. The first MotorCount are the outputs too.
const (
	PaddleX = iota
	PaddleY
	PaddleZ
	PaddleRoll
	PaddlePitch
	PaddleYaw
	GazeAzimuth
	GazeElevation
	BallAzimuth
	BallElevation
	BallAzimuthRate
	BallElevationRate
	BallDepth
	BallSize
	BallExpansion
	BallDepthRate
	Count

	MotorCount = BallAzimuth
)

// Row is the features at one moment. Those of a stream that was not recorded are 0.
type Row [Count]float64

// Name returns a feature's, with its unit.
func Name(feature int) string {
	return [Count]string{
		"paddle_x_m", "paddle_y_m", "paddle_z_m", "paddle_roll_deg", "paddle_pitch_deg", "paddle_yaw_deg", "gaze_azimuth_deg", "gaze_elevation_deg",
		"ball_azimuth_deg", "ball_elevation_deg", "ball_azimuth_deg_s", "ball_elevation_deg_s", "ball_depth_m", "ball_size_deg", "ball_expansion_deg_s", "ball_depth_m_s",
	}[feature]
}

// Wraps reports whether a feature is an angle that can go all the way round.
func Wraps(feature int) bool {
	return feature == PaddleRoll || feature == PaddleYaw || feature == GazeAzimuth || feature == BallAzimuth
}

// Turns returns the whole turns, in degrees, that bring an angle nearest to another.
func Turns(angle, near float64) float64 { return 360 * math.Round((near-angle)/360) }

// unwrap brings each angle within half a turn of the same angle in another row.
func (r *Row) unwrap(near *Row) {
	for feature := range r {
		if Wraps(feature) {
			r[feature] += Turns(r[feature], near[feature])
		}
	}
}

// Streams says what was recorded besides the head and the ball.
type Streams struct{ Paddle, Gaze bool }

// Outputs lists the features that can be predicted from such a recording.
func (s Streams) Outputs() (features []int) {
	for feature := range MotorCount {
		if isGaze := feature >= GazeAzimuth; isGaze && s.Gaze || !isGaze && s.Paddle {
			features = append(features, feature)
		}
	}
	return features
}

// Inputs lists the outputs, and then the ball's features.
func (s Streams) Inputs() []int {
	features := s.Outputs()
	for feature := MotorCount; feature < Count; feature++ {
		features = append(features, feature)
	}
	return features
}

func (s Streams) String() string {
	switch {
	case s.Paddle && s.Gaze:
		return "gaze and paddle"
	case s.Gaze:
		return "gaze"
	}
	return "paddle"
}

// Body is the frame of the features at one moment.
type Body struct {
	origin   units.Vec3
	toRoom   units.Rotation
	mirrored bool
}

// BodyOf returns the frame of a head.
func BodyOf(head units.Pose, leftHand bool) Body {
	// The line through the ears gives the heading even when the head looks straight up.
	right := head.Orientation.Rotate(units.Vec3{1, 0, 0})
	return Body{head.Position, mgl64.QuatRotate(math.Atan2(-right[2], right[0]), units.Vec3{0, 1, 0}), leftHand}
}

func (b Body) mirror(v units.Vec3) units.Vec3 {
	if b.mirrored {
		v[0] = -v[0]
	}
	return v
}

func (b Body) direction(inRoom units.Vec3) units.Vec3 {
	return b.mirror(b.toRoom.Conjugate().Rotate(inRoom))
}

func (b Body) place(inRoom units.Vec3) units.Vec3 { return b.direction(inRoom.Sub(b.origin)) }

// euler returns the yaw about y, then the pitch about x, then the roll about z, that give an orientation.
func (b Body) euler(inRoom units.Rotation) (roll, pitch, yaw float64) {
	x, y, z := b.direction(inRoom.Rotate(b.mirror(units.Vec3{1, 0, 0}))), b.direction(inRoom.Rotate(units.Vec3{0, 1, 0})), b.direction(inRoom.Rotate(units.Vec3{0, 0, 1}))
	return degrees(x[1], y[1]), degrees(-z[1], math.Hypot(z[0], z[2])), degrees(z[0], z[2])
}

// PaddleInRoom returns a row's paddle as a place in the room.
func (b Body) PaddleInRoom(r *Row) units.Vec3 {
	return b.origin.Add(b.toRoom.Rotate(b.mirror(r.paddle())))
}

// GazeInRoom returns a row's gaze as a direction in the room.
func (b Body) GazeInRoom(r *Row) units.Vec3 { return b.toRoom.Rotate(b.mirror(r.gaze())) }

func degrees(opposite, adjacent float64) float64 {
	return float64(units.FromRadians(math.Atan2(opposite, adjacent)))
}

// bearing is positive rightward and upward.
func bearing(v units.Vec3) (azimuth, elevation float64) {
	return degrees(v[0], -v[2]), degrees(v[1], math.Hypot(v[0], v[2]))
}

func (r *Row) paddle() units.Vec3 { return units.Vec3{r[PaddleX], r[PaddleY], r[PaddleZ]} }

func (r *Row) gaze() units.Vec3 {
	right, ahead := math.Sincos(units.Degrees(r[GazeAzimuth]).Radians())
	up, level := math.Sincos(units.Degrees(r[GazeElevation]).Radians())
	return units.Vec3{right * level, up, -ahead * level}
}

// Departure returns the angle between two rows' gazes, and the distance between their paddles.
func Departure(a, b *Row) (gazeDegrees, paddleCM float64) {
	return float64(units.AngleBetween(a.gaze(), b.gaze())), 100 * a.paddle().Sub(b.paddle()).Len()
}
