package units

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Vec3 is a place or a direction in the room, in metres: x right, y up, -z ahead, the floor at y = 0.
type Vec3 = mgl64.Vec3

// Rotation is a unit quaternion.
type Rotation = mgl64.Quat

// Pose is where a body is and how it is turned. Unturned, it faces -z.
type Pose struct {
	Position    Vec3     `json:"position"`
	Orientation Rotation `json:"orientation"`
}

// PoseAt returns an unturned pose.
func PoseAt(position Vec3) Pose { return Pose{position, mgl64.QuatIdent()} }

// Apply takes a place from the body's frame to its parent's.
func (p Pose) Apply(local Vec3) Vec3 { return p.Position.Add(p.Orientation.Rotate(local)) }

// Compose takes a pose from the body's frame to its parent's.
func (p Pose) Compose(local Pose) Pose {
	return Pose{p.Apply(local.Position), p.Orientation.Mul(local.Orientation)}
}

// Inverse returns the pose of the parent in the body's frame.
func (p Pose) Inverse() Pose {
	back := p.Orientation.Conjugate()
	return Pose{back.Rotate(p.Position).Mul(-1), back}
}

// AngleBetween returns the angle between two directions. Unlike an arc cosine, it stays exact near zero.
func AngleBetween(a, b Vec3) Degrees { return FromRadians(math.Atan2(a.Cross(b).Len(), a.Dot(b))) }
