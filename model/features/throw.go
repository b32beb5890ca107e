package features

import (
	"math"
	"time"

	"handeye/model/gaze"
	"handeye/model/resample"
	"handeye/units"
)

const (
	// Distances is how many frames are predicted, from 13.3 to 493.3 ms after the window's last.
	Distances = 37
	// MaxFrames is the longest window, a second.
	MaxFrames = resample.Rate
	// rounding is how far apart two times of one moment can be, from a file or from a count of refreshes.
	rounding = 100 * time.Microsecond
)

// Distance returns how far ahead of the window's last frame a subnetwork predicts.
func Distance(subnetwork int) time.Duration { return resample.FrameTime(subnetwork + 1) }

// Stream is a track of samples, as package resample keeps them.
type Stream[T any] interface {
	At(at units.Time) (value T, known bool)
	Latest(at units.Time) units.Time
}

// Throw is what was recorded of one ball, in the room's axes.
type Throw struct {
	Streams
	HeadPoses, PaddlePoses, BallPoses Stream[units.Pose]
	// Eye is gaze in the head's frame, to which Correction is applied.
	Eye        Stream[units.Vec3]
	Correction gaze.Homography

	// Blank is when the ball vanishes. The window's last frame is one frame earlier.
	Launch, Blank units.Time
	BallRadius    float64
	LeftHand      bool
	// MaxGap is how long a sample stands in for one that came too late to be used.
	MaxGap time.Duration
}

// framesSeen returns the longest window that a ball seen for so long can fill. The first frame may precede the
// launch by less than a frame, since a display shows 600 ms as its nearest number of refreshes.
func framesSeen(preBlank time.Duration) int {
	return int((preBlank + resample.FrameTime(1) - rounding) * resample.Rate / time.Second)
}

// Fills reports whether a ball seen for so long fills a window. Rates need three frames, whatever the window.
func Fills(preBlank time.Duration, frames int) bool { return max(frames, 3) <= framesSeen(preBlank) }

// CoversDistances reports whether a blank lasts beyond the last frame that is predicted.
func CoversDistances(blank time.Duration) bool { return blank > resample.FrameTime(Distances-1) }

// Time returns that of a frame. The blank's first is 0, and the window's last -1.
func (t *Throw) Time(frame int) units.Time { return t.Blank.Add(resample.FrameTime(frame)) }

// Arrived reports whether every stream has a sample at or after the window's last frame.
func (t *Throw) Arrived() bool {
	has := func(latest units.Time) bool { return latest >= t.Time(-1) }
	return has(t.HeadPoses.Latest(math.MaxInt64)) && (!t.Paddle || has(t.PaddlePoses.Latest(math.MaxInt64))) && (!t.Gaze || has(t.Eye.Latest(math.MaxInt64)))
}

// before reads a stream as if it ended at a cutoff. Interpolating toward the next sample would let in the future.
func before[T any](s Stream[T], at, cutoff units.Time, maxGap time.Duration) (T, bool) {
	if latest := s.Latest(cutoff); latest < at && at.Sub(latest) <= maxGap {
		at = latest
	} else if latest < at {
		var nothing T
		return nothing, false
	}
	return s.At(at)
}

// motor fills in the paddle and gaze from samples up to a cutoff.
func (t *Throw) motor(r *Row, at, cutoff units.Time, maxGap time.Duration) (Body, bool) {
	head, known := before(t.HeadPoses, at, cutoff, maxGap)
	body := BodyOf(head, t.LeftHand)
	if t.Paddle {
		paddle, tracked := before(t.PaddlePoses, at, cutoff, maxGap)
		r[PaddleX], r[PaddleY], r[PaddleZ] = body.place(paddle.Position).Elem()
		r[PaddleRoll], r[PaddlePitch], r[PaddleYaw] = body.euler(paddle.Orientation)
		known = known && tracked
	}
	if t.Gaze {
		eye, tracked := before(t.Eye, at, cutoff, maxGap)
		r[GazeAzimuth], r[GazeElevation] = bearing(body.direction(head.Orientation.Rotate(t.Correction.Apply(eye))))
		known = known && tracked
	}
	return body, known
}

// seen returns a frame of the window, less its rates.
func (t *Throw) seen(frame int) (r Row, known bool) {
	at, cutoff := max(t.Time(frame), t.Launch), t.Blank.Add(-rounding)
	body, tracked := t.motor(&r, at, cutoff, t.MaxGap)
	ball, placed := before(t.BallPoses, at, cutoff, t.MaxGap)
	place := body.place(ball.Position)
	r[BallAzimuth], r[BallElevation] = bearing(place)
	r[BallDepth] = place.Len()
	r[BallSize] = 2 * degrees(t.BallRadius, r[BallDepth])
	return r, tracked && placed
}

// Window fills in the last frames before the blank, from samples that precede the blank. It is false if there is a
// gap, or if the ball was not seen for so long. It allocates nothing.
//
// Rates are differences from the frame before or, for the first frame of a flight, to the frame after.
func (t *Throw) Window(rows []Row) bool {
	if !Fills(t.Blank.Sub(t.Launch), len(rows)) {
		return false
	}
	current, known := t.seen(-1)
	for i := len(rows) - 1; i >= 0 && known; i-- {
		earlier := i - len(rows) - 1
		rows[i] = current
		current, known = t.seen(earlier)
		current.unwrap(&rows[i])
		if t.Time(earlier) < t.Launch.Add(-rounding) {
			rows[i].copyRates(&rows[i+1])
		} else {
			rows[i].differ(&current)
		}
	}
	return known
}

// rates pairs each rate with the feature that it is the rate of.
func rates() [4][2]int {
	return [...][2]int{{BallAzimuthRate, BallAzimuth}, {BallElevationRate, BallElevation}, {BallExpansion, BallSize}, {BallDepthRate, BallDepth}}
}

func (r *Row) differ(earlier *Row) {
	for _, pair := range rates() {
		r[pair[0]] = (r[pair[1]] - earlier[pair[1]]) * resample.Rate
	}
}

func (r *Row) copyRates(from *Row) {
	for _, pair := range rates() {
		r[pair[0]] = from[pair[0]]
	}
}

// InBlank returns the paddle and gaze at a frame of the blank, and the body's frame then. It is false in a gap.
func (t *Throw) InBlank(frame int) (r Row, body Body, known bool) {
	body, known = t.motor(&r, t.Time(frame), math.MaxInt64, 0)
	return r, body, known
}

// Example is one throw, ready for training. It is float32, since a study has up to 100,000.
type Example struct {
	Participant, Trial string
	Streams
	// Seen is every frame before the blank, up to MaxFrames of them. Any window is its tail.
	Seen [][Count]float32
	// Targets has a row for each distance, with angles unwrapped from the last of Seen.
	Targets [][MotorCount]float32
	// LeftOut, unless empty, says why the throw cannot be used.
	LeftOut string
}

// Reasons for leaving a throw out that both sessions and files give.
const (
	Practice   = "practice"
	Gap        = "a gap in tracking"
	ShortBlank = "a blank shorter than the prediction"
)

// Source is a task that keeps its throws as examples.
type Source interface {
	Examples() []Example
}

// Example reads a whole throw.
func (t *Throw) Example() Example {
	frames := min(framesSeen(t.Blank.Sub(t.Launch)), MaxFrames)
	if !Fills(t.Blank.Sub(t.Launch), frames) {
		return Example{LeftOut: "a ball seen for under 3 frames"}
	}
	var rows [MaxFrames]Row
	if !t.Window(rows[:frames]) {
		return Example{LeftOut: Gap}
	}
	e, last := Example{Streams: t.Streams, Seen: make([][Count]float32, frames), Targets: make([][MotorCount]float32, Distances)}, rows[frames-1]
	for frame := range e.Seen {
		rows[frame].narrow(e.Seen[frame][:])
	}
	for frame := range e.Targets {
		target, _, known := t.InBlank(frame)
		if !known {
			return Example{LeftOut: Gap}
		}
		target.unwrap(&last)
		target.narrow(e.Targets[frame][:])
		last = target
	}
	return e
}

func (r *Row) narrow(into []float32) {
	for feature := range into {
		into[feature] = float32(r[feature])
	}
}
