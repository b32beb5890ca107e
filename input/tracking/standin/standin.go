// Package standin holds what the stand-in trackers share: a script, a clock and a server on loopback.
package standin

import (
	"context"
	"encoding/binary"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/internal/clock"
	"handeye/units"
)

// Script says what a stand-in measures, and when.
type Script struct {
	Rate units.Hertz
	// Bodies is how many bodies it tracks.
	Bodies int
	// Pose gives a body's pose in metres, and whether it is tracked. Bodies count from 0. Nil means Circling.
	Pose func(body int, tick Tick) (units.Pose, bool)
	// Gaze gives gaze in fractions of the picture from its top left corner, and whether the eye is open.
	// Nil means Scanning.
	Gaze func(tick Tick) (x, y float64, open bool)
	// Epoch is what its clock reads as each stream starts, and DriftPPM how fast that clock runs.
	Epoch    time.Duration
	DriftPPM float64
	// Mishaps may be nil.
	Mishaps *Mishaps
}

// Tick is one moment of measurement.
type Tick struct {
	// Number counts from 0 on each connection.
	Number int
	// Time is on our clock, and Stamp on the stand-in's.
	Time  units.Time
	Stamp time.Duration
}

// Circling is a pose that tells the body and the tick: y is the body, and z a millimetre a tick, up to a metre.
func Circling(body int, tick Tick) units.Pose {
	angle := float64(tick.Number) / 100
	return units.Pose{
		Position:    units.Vec3{0.3 * math.Sin(angle), float64(body), float64(tick.Number%1000) / 1000},
		Orientation: mgl64.QuatRotate(angle, units.Vec3{1, 2, 2}.Normalize()),
	}
}

// Scanning is a gaze that tells the tick.
func Scanning(tick Tick) (x, y float64) { return 0.25 + float64(tick.Number%1000)/2000, 0.25 }

// PoseAt applies Pose.
func (s Script) PoseAt(body int, tick Tick) (units.Pose, bool) {
	if s.Pose == nil {
		return Circling(body, tick), true
	}
	return s.Pose(body, tick)
}

// GazeAt applies Gaze.
func (s Script) GazeAt(tick Tick) (x, y float64, open bool) {
	if s.Gaze != nil {
		return s.Gaze(tick)
	}
	x, y = Scanning(tick)
	return x, y, true
}

// StampAt returns what the stand-in's clock reads so long after its stream started.
func (s Script) StampAt(elapsed time.Duration) time.Duration {
	return s.Epoch + s.Mishaps.now().Step + time.Duration(float64(elapsed)*(1+s.DriftPPM/1e6))
}

// Play calls send once for each tick, no sooner than it is due, until send fails or the context ends.
func (s Script) Play(ctx context.Context, send func(Tick) error) {
	start, ticks := clock.Now(), 0.0
	for number := 0; ctx.Err() == nil; number++ {
		elapsed := time.Duration(ticks / float64(s.Rate) * 1e9)
		time.Sleep(start.Add(elapsed).Sub(clock.Now()))
		mishap := s.Mishaps.now()
		if ticks += 1 / max(mishap.Haste, 1); !mishap.Silent && send(Tick{Number: number, Time: start.Add(elapsed), Stamp: s.StampAt(elapsed)}) != nil {
			return
		}
	}
}

// AppendFloats appends little-endian 32 bit floats.
func AppendFloats(data []byte, values ...float64) []byte {
	for _, value := range values {
		data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(value)))
	}
	return data
}

// AppendPose appends a pose as tracking.Pose32 reads it, in units of the given length.
func AppendPose(data []byte, pose units.Pose, metres float64) []byte {
	at, turn := pose.Position.Mul(1/metres), pose.Orientation
	return AppendFloats(data, at[0], at[1], at[2], turn.W, turn.V[0], turn.V[1], turn.V[2])
}
