// Package resample reads an unevenly sampled stream at any moment, such as the ticks of the 75 Hz analysis clock.
// Positions are interpolated along a line and rotations along an arc. Gaps stay gaps.
package resample

import (
	"sort"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/units"
)

// Rate is how many analysis frames there are in a second.
const Rate = 75

// FrameTime returns the time from frame 0 to the given analysis frame.
func FrameTime(frame int) time.Duration { return time.Duration(frame) * time.Second / Rate }

// Capacity is how many samples a track keeps. The oldest make way.
const Capacity = 1 << 15

// Track holds the recent samples of one stream in order of time. It allocates nothing once made.
//
// A gap is a stretch between valid samples that is longer than the track's limit or, if the device reported losing
// track within it, longer than one analysis frame.
type Track[T any] struct {
	blend        func(from, to T, share float64) T
	maxGap       time.Duration
	ring         []sample[T]
	first, count int
}

type sample[T any] struct {
	time  units.Time
	value T
	valid bool
}

// NewPoses returns an empty track of poses.
func NewPoses(maxGap time.Duration) *Track[units.Pose] { return newTrack(maxGap, blendPoses) }

// NewDirections returns an empty track of unit vectors.
func NewDirections(maxGap time.Duration) *Track[units.Vec3] {
	return newTrack(maxGap, BlendDirections)
}

func newTrack[T any](maxGap time.Duration, blend func(from, to T, share float64) T) *Track[T] {
	return &Track[T]{blend: blend, maxGap: maxGap, ring: make([]sample[T], Capacity)}
}

// BlendPlaces returns the place a share of the way along the line between two.
func BlendPlaces(from, to units.Vec3, share float64) units.Vec3 {
	return from.Add(to.Sub(from).Mul(share))
}

// BlendDirections returns the unit vector a share of the way along the arc between two.
func BlendDirections(from, to units.Vec3, share float64) units.Vec3 {
	axis := from.Cross(to)
	if axis.Len() < 1e-12 {
		return from
	}
	return mgl64.QuatRotate(share*units.AngleBetween(from, to).Radians(), axis.Normalize()).Rotate(from)
}

func blendPoses(from, to units.Pose, share float64) units.Pose {
	return units.Pose{
		Position:    BlendPlaces(from.Position, to.Position, share),
		Orientation: mgl64.QuatSlerp(from.Orientation, to.Orientation, share),
	}
}

// Clear forgets every sample.
func (k *Track[T]) Clear() { k.first, k.count = 0, 0 }

// Add takes a sample, in any order. It replaces one of the same time.
func (k *Track[T]) Add(at units.Time, value T, valid bool) {
	place := k.after(at)
	if place > 0 && k.sample(place-1).time == at {
		*k.sample(place - 1) = sample[T]{at, value, valid}
		return
	}
	if k.count == Capacity {
		if place == 0 {
			return
		}
		k.first, k.count, place = (k.first+1)%Capacity, k.count-1, place-1
	}
	for i := k.count; i > place; i-- {
		*k.sample(i) = *k.sample(i - 1)
	}
	*k.sample(place) = sample[T]{at, value, valid}
	k.count++
}

// Retract makes a gap of all that it holds after a moment.
func (k *Track[T]) Retract(after units.Time) {
	for i := k.after(after); i < k.count; i++ {
		k.sample(i).valid = false
	}
}

// At returns the stream's value at a moment, or false in a gap, before the first sample or after the last.
func (k *Track[T]) At(at units.Time) (value T, known bool) {
	before, after := k.around(at)
	switch {
	case before < 0:
		return value, false
	case k.sample(before).time == at:
		return k.sample(before).value, true
	case after == k.count || k.isGap(before, after):
		return value, false
	}
	return k.between(before, after, at), true
}

// Guess is At for drawing: where At knows nothing, it holds the last valid sample. It is false only if there is none.
func (k *Track[T]) Guess(at units.Time) (value T, known bool) {
	before, after := k.around(at)
	switch {
	case before < 0:
		return value, false
	case after == k.count || k.isGap(before, after):
		return k.sample(before).value, true
	}
	return k.between(before, after, at), true
}

// Latest returns the time of the last valid sample up to a moment, or 0 if there is none.
func (k *Track[T]) Latest(at units.Time) units.Time {
	if before, _ := k.around(at); before >= 0 {
		return k.sample(before).time
	}
	return 0
}

// Covers reports whether At knows every moment from start to end.
func (k *Track[T]) Covers(start, end units.Time) bool {
	before, after := k.around(start)
	for before >= 0 && k.sample(before).time < end {
		if after == k.count || k.isGap(before, after) {
			return false
		}
		before, after = after, k.nextValid(after+1)
	}
	return before >= 0
}

func (k *Track[T]) sample(i int) *sample[T] { return &k.ring[(k.first+i)&(Capacity-1)] }

// after returns the index of the first sample later than at.
func (k *Track[T]) after(at units.Time) int {
	if k.count == 0 || k.sample(k.count-1).time <= at {
		return k.count
	}
	return sort.Search(k.count, func(i int) bool { return k.sample(i).time > at })
}

// around returns the valid samples on either side of at: -1 and count stand for none.
func (k *Track[T]) around(at units.Time) (before, after int) {
	after = k.after(at)
	before = after - 1
	for before >= 0 && !k.sample(before).valid {
		before--
	}
	return before, k.nextValid(after)
}

func (k *Track[T]) nextValid(i int) int {
	for i < k.count && !k.sample(i).valid {
		i++
	}
	return i
}

func (k *Track[T]) isGap(before, after int) bool {
	length := k.sample(after).time.Sub(k.sample(before).time)
	return length > k.maxGap || after > before+1 && length > FrameTime(1)
}

func (k *Track[T]) between(before, after int, at units.Time) T {
	from, to := k.sample(before), k.sample(after)
	return k.blend(from.value, to.value, float64(at-from.time)/float64(to.time-from.time))
}
