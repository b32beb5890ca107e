// Package dk2 reads the inertial sensors of an Oculus Rift DK2 through hidraw, and fuses them into an orientation.
package dk2

import (
	"encoding/binary"
	"time"

	"handeye/input"
	"handeye/input/tracking"
	"handeye/units"
)

// Inertial is the body of the raw samples. That of the fused orientation is input.Head.
const Inertial = "imu"

const (
	sensorReport = 0x0B
	reportSize   = 64
	samplePeriod = time.Millisecond
	// sensorUnit takes readings to m/s² and rad/s.
	sensorUnit = 1e-4
)

// Decoder reads sensor reports. Each gives one or two inertial samples, and a head pose for each.
type Decoder struct {
	microseconds tracking.Counter[uint32]
	fusion       fusion
}

// Decode acts on one report.
func (d *Decoder) Decode(report []byte, out *tracking.Batch) {
	if len(report) == 0 || report[0] != sensorReport {
		return
	}
	if len(report) != reportSize {
		out.Garbled++
		return
	}
	// The report's time is that of its last sample. It may count more samples than the two that it has room for.
	count := min(int(report[3]), 2)
	last := d.microseconds.Unwrap(binary.LittleEndian.Uint32(report[8:])) * int64(time.Microsecond)
	for i := range count {
		readings := report[12+16*i:]
		sample := tracking.Sample{
			Kind: input.InertialSample, Body: Inertial, Stamp: last - int64(count-1-i)*int64(samplePeriod),
			Vector: unpack(readings), Spin: unpack(readings[8:]),
		}
		out.Add(sample)
		turn, known := d.fusion.update(sample.Stamp, sample.Vector, sample.Spin)
		out.Add(tracking.Sample{Kind: input.PoseSample, Body: input.Head, Stamp: sample.Stamp, Pose: units.Pose{Orientation: turn}, Invalid: !known})
	}
}

// unpack reads three signed 21 bit values, most significant bit first.
func unpack(data []byte) (vector units.Vec3) {
	bits := int64(binary.BigEndian.Uint64(data))
	for i := range vector {
		vector[i] = float64(bits<<(21*i)>>43) * sensorUnit
	}
	return vector
}
