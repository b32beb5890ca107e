package catching

import (
	"math"
	"slices"
	"time"

	"handeye/input"
	"handeye/model/gaze"
	"handeye/model/resample"
	"handeye/protocol"
	"handeye/units"
)

const (
	// trackedLately is how recent a stream's last valid sample must be for a throw to start. It outlasts a blink.
	trackedLately = 500 * time.Millisecond
	// pointerDelay is how far behind a frame's display time all that the pointer did is taken to be known.
	pointerDelay = 40 * time.Millisecond
)

// streams holds where head, paddle and eye have lately been.
type streams struct {
	head, paddle                *resample.Track[units.Pose]
	eye                         *resample.Track[units.Vec3]
	hasHead, hasPaddle, hasGaze bool
	fixedEye                    units.Pose
}

func newStreams(maxGap time.Duration, fixedEye units.Pose) streams {
	return streams{head: resample.NewPoses(maxGap), paddle: resample.NewPoses(maxGap), eye: resample.NewDirections(maxGap), fixedEye: fixedEye}
}

func (s *streams) reset(roles []string) {
	s.hasHead, s.hasPaddle, s.hasGaze = slices.Contains(roles, input.Head), slices.Contains(roles, input.Paddle), slices.Contains(roles, input.Gaze)
	s.head.Clear()
	s.paddle.Clear()
	s.eye.Clear()
}

func (s *streams) addPose(e input.Event) {
	valid := !e.Invalid && isUsable(e.Pose.Orientation.Len()) && isUsable(1+e.Pose.Position.Len())
	pose := units.Pose{Position: e.Pose.Position, Orientation: e.Pose.Orientation.Normalize()}
	switch {
	case e.Source == input.Head && s.hasHead:
		s.head.Add(e.Time, pose, valid)
	case e.Source == input.Paddle && s.hasPaddle:
		s.paddle.Add(e.Time, pose, valid)
	}
}

// addGaze takes a direction or, from a screen tracker, a place on the screen that the given focal length turns into one.
func (s *streams) addGaze(e input.Event, screen units.Screen, focalCM float64) {
	direction := e.Vector
	if direction == (units.Vec3{}) {
		at := screen.FromFraction(e.X, e.Y)
		direction = units.Vec3{at.X, at.Y, -focalCM}
	}
	if e.Source == input.Gaze && s.hasGaze {
		// No eye turns 80° in its head, and a homography has no answer for one that does.
		s.eye.Add(e.Time, direction.Normalize(), !e.Invalid && isUsable(direction.Len()) && direction.Normalize()[2] < -0.17)
	}
}

func (s *streams) retract(e input.Event) {
	switch e.Source {
	case input.Head:
		s.head.Retract(e.Time)
	case input.Paddle:
		s.paddle.Retract(e.Time)
	case input.Gaze:
		s.eye.Retract(e.Time)
	}
}

// isUsable is false for the length of a vector that is zero, infinite or not a number.
func isUsable(length float64) bool { return length > 1e-6 && !math.IsInf(length, 0) }

func (s *streams) headAt(at units.Time) (units.Pose, bool) {
	if !s.hasHead {
		return s.fixedEye, true
	}
	return s.head.At(at)
}

// paddleAt knows no gap in a pointer, which is silent only while it rests.
func (s *streams) paddleAt(at units.Time) (units.Pose, bool) {
	if !s.hasPaddle {
		return s.paddle.Guess(at)
	}
	return s.paddle.At(at)
}

// paddleKnownUntil returns the time up to which the paddle has been measured.
func (s *streams) paddleKnownUntil(now units.Time) units.Time {
	if !s.hasPaddle {
		return now.Add(-pointerDelay)
	}
	return s.paddle.Latest(now)
}

// untracked returns the words for the first stream that has had no valid sample lately, if any.
func (s *streams) untracked(now units.Time, words *texts) (string, bool) {
	stale := func(latest units.Time) bool { return latest == 0 || now.Sub(latest) > trackedLately }
	switch {
	case s.hasHead && stale(s.head.Latest(now)):
		return words.HeadUntracked, true
	case s.hasPaddle && stale(s.paddle.Latest(now)):
		return words.PaddleUntracked, true
	case s.hasGaze && stale(s.eye.Latest(now)):
		return words.GazeUntracked, true
	}
	return "", false
}

// frame is the three streams at one tick of the analysis clock. What falls in a gap is NaN.
type frame struct {
	head, paddle units.Pose
	// eye is the tracker's own output, in the head's frame.
	eye units.Vec3
}

// resample returns the frames from start that cover the given length.
func (s *streams) resample(start units.Time, length time.Duration) []frame {
	unknown := units.Pose{Position: gaze.Unknown(), Orientation: units.Rotation{W: protocol.Unknown[float64](), V: gaze.Unknown()}}
	frames := make([]frame, length*resample.Rate/time.Second+1)
	for i := range frames {
		at, f := start.Add(resample.FrameTime(i)), frame{unknown, unknown, gaze.Unknown()}
		if head, known := s.headAt(at); known {
			f.head = head
		}
		if paddle, known := s.paddleAt(at); known {
			f.paddle = paddle
		}
		if eye, known := s.eye.At(at); known {
			f.eye = eye
		}
		frames[i] = f
	}
	return frames
}

// paddleView is the paddle as a flight sees it, in seconds since the launch.
type paddleView struct {
	streams *streams
	launch  units.Time
	// guess holds the last pose where none is known.
	guess bool
}

func (v *paddleView) PoseAt(seconds float64) (units.Pose, bool) {
	at := v.launch.Add(inSeconds(seconds))
	if v.guess {
		return v.streams.paddle.Guess(at)
	}
	return v.streams.paddleAt(at)
}

func inSeconds(seconds float64) time.Duration { return units.Milliseconds(1000 * seconds).Duration() }
