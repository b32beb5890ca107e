package tracking

import (
	"encoding/binary"
	"math"

	"handeye/units"
)

// Float32 reads the little-endian float that data begins with.
func Float32(data []byte) float64 {
	return float64(math.Float32frombits(binary.LittleEndian.Uint32(data)))
}

// Vector32 reads three little-endian floats.
func Vector32(data []byte) units.Vec3 {
	return units.Vec3{Float32(data), Float32(data[4:]), Float32(data[8:])}
}

// Pose32 reads seven little-endian floats: x, y and z, then a quaternion's w, x, y and z.
func Pose32(data []byte) units.Pose {
	return units.Pose{Position: Vector32(data), Orientation: units.Rotation{W: Float32(data[12:]), V: Vector32(data[16:])}}
}

// Nanoseconds converts ticks of a clock without losing the precision of a large count.
func Nanoseconds(ticks, perSecond int64) int64 {
	return ticks/perSecond*1e9 + int64(float64(ticks%perSecond)*1e9/float64(perSecond))
}
