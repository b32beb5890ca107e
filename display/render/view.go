//go:build cgo

package render

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/units"
)

// nearest is the depth in metres within which nothing need be drawn.
const nearest = 0.005

// View is what one eye sees, and at what size.
type View struct {
	// Eye is this eye's pose in the room, and Head the pose that head-fixed solids follow.
	Eye, Head units.Pose
	// Left, Right, Down and Up are the tangents of the angles to the edges. Left and Down are normally below zero.
	Left, Right, Down, Up float64
	Size                  image.Point
}

// flatView is the view of a world on a screen.
func flatView(world *display.World, screen units.Screen, size image.Point) View {
	up := math.Tan(world.ViewAngle().Radians() / 2)
	right, eye := up*screen.WidthCM/screen.HeightCM, normalised(world.Eye)
	return View{Eye: eye, Head: eye, Left: -right, Right: right, Down: -up, Up: up, Size: size}
}

// normalised also makes an orientation that was left unset an unturned one.
func normalised(pose units.Pose) units.Pose {
	return units.Pose{Position: pose.Position, Orientation: pose.Orientation.Normalize()}
}

// pixel returns where the ray with the given tangents falls, from the bottom left.
func (v *View) pixel(across, up float64) mgl64.Vec2 {
	return mgl64.Vec2{(across - v.Left) / (v.Right - v.Left) * float64(v.Size.X), (up - v.Down) / (v.Up - v.Down) * float64(v.Size.Y)}
}

// bound returns pixels that surely hold a box in the room, given by its centre and three half-edges.
func (v *View) bound(centre units.Vec3, halfEdges [3]units.Vec3) image.Rectangle {
	toEye := v.Eye.Inverse()
	var reach units.Vec3
	for _, edge := range halfEdges {
		edge = toEye.Orientation.Rotate(edge)
		reach = reach.Add(units.Vec3{math.Abs(edge[0]), math.Abs(edge[1]), math.Abs(edge[2])})
	}
	centre = toEye.Apply(centre)
	low, high := centre.Sub(reach), centre.Add(reach)
	near, far := max(-high[2], nearest), -low[2]
	if !(far > nearest) {
		return image.Rectangle{}
	}
	blur := mgl64.Vec2{2, 2}
	return enclose(
		v.pixel(min(low[0]/near, low[0]/far), min(low[1]/near, low[1]/far)).Sub(blur),
		v.pixel(max(high[0]/near, high[0]/far), max(high[1]/near, high[1]/far)).Add(blur), v.Size)
}

// halfEdges returns those of a turned box.
func halfEdges(turn units.Rotation, x, y, z float64) [3]units.Vec3 {
	return [3]units.Vec3{turn.Rotate(units.Vec3{x, 0, 0}), turn.Rotate(units.Vec3{0, y, 0}), turn.Rotate(units.Vec3{0, 0, z})}
}
