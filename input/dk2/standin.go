package dk2

import (
	"context"
	"encoding/binary"
	"math"

	"handeye/input/tracking/standin"
	"handeye/units"
)

// StandIn sends the reports of a DK2 that turns as the script's body 0 does, until the context ends. Each holds one
// sample, so the script's rate should be 1000 Hz.
func StandIn(ctx context.Context, script standin.Script, send func(report []byte)) {
	var before units.Rotation
	script.Play(ctx, func(tick standin.Tick) error {
		pose, _ := script.PoseAt(0, tick)
		spin := before.Conjugate().Mul(pose.Orientation).V.Mul(2 * float64(script.Rate))
		before = pose.Orientation
		send(script.Mishaps.Garble(encode(uint32(tick.Stamp.Microseconds()), before.Conjugate().Rotate(units.Vec3{0, gravity, 0}), spin)))
		return nil
	})
}

// encode returns a report of the given vectors: an acceleration and a spin for each sample.
func encode(microseconds uint32, vectors ...units.Vec3) []byte {
	report := make([]byte, reportSize)
	report[0], report[3] = sensorReport, byte(len(vectors)/2)
	binary.LittleEndian.PutUint32(report[8:], microseconds)
	for i, vector := range vectors {
		var bits uint64
		for _, value := range vector {
			bits = bits<<21 | uint64(int64(math.Round(value/sensorUnit)))&(1<<21-1)
		}
		binary.BigEndian.PutUint64(report[12+8*i:], bits<<1)
	}
	return report
}
