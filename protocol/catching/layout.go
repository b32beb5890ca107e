package catching

import (
	"cmp"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/display"
	"handeye/units"
)

// fixedEyePitch centres the ball's arc, which is mostly above the horizon, on a flat screen.
const fixedEyePitch units.Degrees = 3

// layout is where things are for one participant.
type layout struct {
	stand           units.Vec3
	launch, arrival box
	room            display.Room
	// standingEye is where the head should be, facing the launch. fixedEye is the view with no head tracker.
	standingEye, fixedEye units.Pose
	// panel carries text in a headset.
	panel units.Pose
}

type box struct{ centre, size units.Vec3 }

func (b box) draw(random *rand.Rand) units.Vec3 {
	place := b.centre
	for axis := range place {
		place[axis] += b.size[axis] * (random.Float64() - 0.5)
	}
	return place
}

func (b box) within(low, high units.Vec3) bool {
	for axis, centre := range b.centre {
		if half := math.Abs(b.size[axis]) / 2; centre-half <= low[axis] || centre+half >= high[axis] {
			return false
		}
	}
	return true
}

func (s *settings) drawnReach() float64 { return math.Abs(s.Arrival.Centre[0] - s.Layout.Stand[0]) }

// layOut mirrors, scales and moves the protocol's layout to the participant.
func (s *settings) layOut() layout {
	side := 1.0
	if s.Participant.Hand == "left" {
		side = -1
	}
	drawnFor := units.Vec3{s.Layout.Stand[0], 0, s.Layout.Stand[1]}
	l := layout{stand: units.Vec3{side * drawnFor[0], 0, drawnFor[2]}}
	if len(s.Participant.Stand) > 0 {
		l.stand = units.Vec3{s.Participant.Stand[0], 0, s.Participant.Stand[1]}
	}
	eyes := units.Vec3{0, cmp.Or(s.Participant.EyeHeight, s.Layout.EyeHeight), 0}
	height, reach := eyes[1]/s.Layout.EyeHeight, 1.0
	if s.Participant.Reach != 0 {
		reach = s.Participant.Reach / s.drawnReach()
	}
	place := func(b boxSettings, across float64) box {
		scale := mgl64.Diag3(units.Vec3{side * across, height, across})
		return box{l.stand.Add(scale.Mul3x1(units.Vec3(b.Centre).Sub(drawnFor))), scale.Mul3x1(units.Vec3(b.Size))}
	}
	l.launch, l.arrival = place(s.Launch, 1), place(s.Arrival, reach)

	l.room.Max = units.Vec3{l.stand[0] - side*drawnFor[0] + s.Room.Size[0]/2, s.Room.Size[1], l.stand[2] + s.Room.Behind}
	l.room.Min = l.room.Max.Sub(units.Vec3(s.Room.Size))

	toLaunch := l.launch.centre.Sub(l.stand)
	l.standingEye = units.Pose{Position: l.stand.Add(eyes), Orientation: mgl64.QuatRotate(math.Atan2(-toLaunch[0], -toLaunch[2]), units.Vec3{0, 1, 0})}
	l.panel = l.standingEye.Compose(units.PoseAt(units.Vec3{0, 0, -display.PanelDistance}))
	l.fixedEye = units.Pose{
		Position:    units.Vec3{l.arrival.centre[0], eyes[1], l.arrival.centre[2] + s.FixedView.Behind},
		Orientation: mgl64.QuatRotate(fixedEyePitch.Radians(), units.Vec3{1, 0, 0}),
	}
	return l
}

// ballBounds returns the corners between which the ball's centre stays.
func (l *layout) ballBounds(radius float64) (low, high units.Vec3) {
	margin := units.Vec3{radius, radius, radius}
	return l.room.Min.Add(margin), l.room.Max.Sub(margin)
}

// focalLength returns the distance in centimetres from which the screen's shorter side fills the field of view.
func focalLength(screen units.Screen, field units.Degrees) float64 {
	return min(screen.WidthCM, screen.HeightCM) / 2 / math.Tan(field.Radians()/2)
}

// underPointer returns the paddle that the fixed eye sees at a place on the glass, in the plane of a given z.
func (l *layout) underPointer(at units.Point, focalCM, z float64) units.Pose {
	ray := l.fixedEye.Orientation.Rotate(units.Vec3{at.X, at.Y, -focalCM})
	return units.PoseAt(l.fixedEye.Position.Add(ray.Mul((z - l.fixedEye.Position[2]) / ray[2])))
}

// onGlass returns where the fixed eye sees a place in the room.
func (l *layout) onGlass(place units.Vec3, focalCM float64) units.Point {
	seen := l.fixedEye.Inverse().Apply(place)
	return units.Point{X: seen[0] * focalCM / -seen[2], Y: seen[1] * focalCM / -seen[2]}
}
