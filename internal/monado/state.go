//go:build linux

package monado

import (
	"image"

	"handeye/units"
)

// State is the 376-byte packet of Monado 25's remote driver.
type State struct {
	Magic [8]byte
	// Views are the left and the right eye, and count if UseViews is set.
	Views       [2]View
	Head        Pose
	UseViews    bool
	_           [3]byte
	Left, Right Controller
}

// View is an eye's angles in radians, and its pose in the head's frame.
type View struct {
	Left, Right, Up, Down float32
	Pose                  Pose
	_                     [4]byte
}

// Controller is one hand's.
type Controller struct {
	Pose    Pose
	_       [44]byte
	Trigger float32
	_       [29]byte
	Active  bool
	_       [14]byte
}

// Pose is a quaternion's x, y, z and w, then a position.
type Pose [7]float32

// PoseOf converts a pose.
func PoseOf(p units.Pose) Pose {
	q, at := p.Orientation, p.Position
	return Pose{float32(q.V[0]), float32(q.V[1]), float32(q.V[2]), float32(q.W), float32(at[0]), float32(at[1]), float32(at[2])}
}

// Spot returns the centre of the pixels that pass a test, from the picture's top left corner, and their number.
func Spot(picture *image.RGBA, test func(red, green, blue int) bool) (x, y float64, count int) {
	for row := range picture.Rect.Dy() {
		for column := range picture.Rect.Dx() {
			if p := picture.Pix[row*picture.Stride+4*column:]; test(int(p[0]), int(p[1]), int(p[2])) {
				x, y, count = x+float64(column)+0.5, y+float64(row)+0.5, count+1
			}
		}
	}
	return x / float64(count), y / float64(count), count
}

// IsRed is a test for Spot that finds the ball and the paddle, and nothing in the room.
func IsRed(red, green, blue int) bool { return red > green+40 && red > blue+40 }

// Project returns where the compositor shows a place in the head's frame to the left (0) or right (1) eye, for
// the remote headset's own views: 85° wide and 63 mm apart.
func Project(place units.Vec3, eye int) (x, y float64) {
	const halfWidth, halfHeight = 0.91633, 0.98682 // tangents
	across, up := (place[0]-(float64(eye)-0.5)*0.063)/-place[2], place[1]/-place[2]
	return (1 + across/halfWidth) * EyeWidth / 2, (1 - up/halfHeight) * EyeHeight / 2
}
