package tracking

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/input"
	"handeye/units"
)

// space takes a device's measurements to metres and room axes.
type space struct {
	metres float64
	axes   mgl64.Mat3
	// spinAxes is for axes of rotation, which a mirror reverses.
	spinAxes  mgl64.Mat3
	alignment units.Pose

	// area is the size of the picture in which gaze is reported, and reach its size at a distance of 1.
	area, reach [2]float64
}

func newSpace(settings input.Tracker, device Device, screen units.Screen) space {
	s := space{metres: device.Metres, axes: settings.Axes.Matrix(), alignment: settings.Alignment.Pose(), area: [2]float64{1, 1}}
	if settings.Unit != "" {
		s.metres = input.MetresPer(settings.Unit)
	}
	if settings.Axes == nil && len(settings.Streams()) > 0 {
		s.axes = device.Axes.Matrix()
	}
	s.spinAxes = s.axes.Mul(s.axes.Det())
	copy(s.area[:], settings.AreaPx)
	if screen.DistanceCM > 0 {
		s.reach = [2]float64{screen.WidthCM / screen.DistanceCM, screen.HeightCM / screen.DistanceCM}
	}
	for i, angle := range settings.FieldOfView {
		s.reach[i] = 2 * math.Tan(angle.Radians()/2)
	}
	return s
}

// place fills in an event's values, and reports whether they are sound. The mount is the role's pose on its body.
func (s *space) place(e *input.Event, sample *Sample, mount units.Pose) bool {
	switch sample.Kind {
	case input.PoseSample:
		turn := sample.Pose.Orientation
		// The sum is not finite if any part is not. A device's own rounding stays far within this length.
		if !finite(sample.Pose.Position.LenSqr()) || !(math.Abs(turn.Len()-1) < 0.1) {
			return false
		}
		body := units.Pose{
			Position:    s.axes.Mul3x1(sample.Pose.Position).Mul(s.metres),
			Orientation: units.Rotation{W: turn.W, V: s.spinAxes.Mul3x1(turn.V)}.Normalize(),
		}
		e.Pose = s.alignment.Compose(body).Compose(mount)
	case input.GazeSample:
		x, y := sample.X/s.area[0], sample.Y/s.area[1]
		direction := s.axes.Mul3x1(sample.Vector)
		if sample.InPicture {
			direction = units.Vec3{(x - 0.5) * s.reach[0], (0.5 - y) * s.reach[1], -1}
		}
		if length := direction.Len(); length == 0 || !finite(length+x+y) {
			return false
		}
		e.X, e.Y = x, y
		if !sample.InPicture || s.reach[0] > 0 {
			e.Vector = mount.Orientation.Rotate(direction.Normalize())
		}
	case input.InertialSample:
		e.Vector, e.Spin = s.axes.Mul3x1(sample.Vector), s.spinAxes.Mul3x1(sample.Spin)
	}
	return true
}

func finite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }
