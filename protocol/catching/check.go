package catching

import (
	"slices"

	"handeye/internal/tomlfile"
	"handeye/model/flight"
	"handeye/model/gaze"
	"handeye/units"
)

const (
	maxThrows  = 10_000
	maxTargets = 125
	// maxFlight keeps a whole flight within a track at several thousand samples a second.
	maxFlight units.Milliseconds = 5000
)

// check notes each value that is wrong by itself and then, if there is none, those that do not go together.
func (s *settings) check(f *tomlfile.File) error {
	tomlfile.OneOf(f, "task", s.Task, taskName)
	s.checkProcedure(f)
	s.checkSpace(f)
	s.checkGaze(f)
	if f.Err() == nil {
		s.checkTogether(f)
	}
	return f.Err()
}

// list requires from fewest to most values, each from low to high.
func list[T ~float32 | ~float64](f *tomlfile.File, key string, values []T, fewest, most int, low, high T) {
	if fewest == most {
		f.Require(len(values) == most, key, "has %d values: give %d", len(values), most)
	} else {
		f.Require(len(values) >= fewest && len(values) <= most, key, "has %d values: give from %d to %d", len(values), fewest, most)
	}
	if i := slices.IndexFunc(values, func(value T) bool { return value < low || value > high }); i >= 0 {
		f.Require(false, key, "holds %v: use values from %v to %v", values[i], low, high)
	}
}

func (s *settings) checkProcedure(f *tomlfile.File) {
	tomlfile.Between(f, "plan.practice", s.Plan.Practice, 0, maxThrows)
	tomlfile.Between(f, "plan.repetitions", s.Plan.Repetitions, 1, maxThrows)
	tomlfile.Between(f, "plan.rest_every", s.Plan.RestEvery, 0, maxThrows)
	tomlfile.Between(f, "plan.rest_s", s.Plan.RestSeconds, 0, 3600)
	list(f, "timing.pre_blank_ms", s.Timing.PreBlank, 1, 100, 50, maxFlight)
	tomlfile.Between(f, "timing.blank_ms", s.Timing.Blank, 5, maxFlight)
	list(f, "timing.post_blank_ms", s.Timing.PostBlank, 1, 100, 5, maxFlight)
	tomlfile.Between(f, "timing.trial_ms", s.Timing.Trial, 100, 60_000)
	tomlfile.Between(f, "timing.min_hold_ms", s.Timing.MinHold, 0, 5000)
	tomlfile.Between(f, "automatic.ready_ms", s.Automatic.Ready, 0, 60_000)
	tomlfile.Between(f, "automatic.hold_ms", s.Automatic.Hold, 0, 60_000)
	tomlfile.Between(f, "automatic.reading_s", s.Automatic.ReadingSeconds, 0, 600)
	tomlfile.Between(f, "tracking.max_gap_ms", s.Tracking.MaxGap, 14, 1000) // any less, and a 75 Hz stream is all gaps
	tomlfile.Between(f, "tracking.max_repeats", s.Tracking.MaxRepeats, 0, maxRepeats)
	tomlfile.Between(f, "triggers.launch", s.Triggers.Launch, 0, 255)
	tomlfile.Between(f, "triggers.blank_on", s.Triggers.BlankOn, 0, 255)
	tomlfile.Between(f, "triggers.blank_off", s.Triggers.BlankOff, 0, 255)
	tomlfile.Between(f, "triggers.catch", s.Triggers.Catch, 0, 255)
}

func (s *settings) checkSpace(f *tomlfile.File) {
	tomlfile.OneOf(f, "participant.hand", s.Participant.Hand, "right", "left")
	if s.Participant.EyeHeight != 0 {
		tomlfile.Between(f, "participant.eye_height_m", s.Participant.EyeHeight, 0.5, 2.5)
	}
	if s.Participant.Reach != 0 {
		tomlfile.Between(f, "participant.reach_m", s.Participant.Reach, 0.1, 2)
	}
	if len(s.Participant.Stand) > 0 {
		list(f, "participant.stand_m", s.Participant.Stand, 2, 2, -50, 50)
	}
	list(f, "layout.stand_m", s.Layout.Stand, 2, 2, -50, 50)
	tomlfile.Between(f, "layout.eye_height_m", s.Layout.EyeHeight, 0.5, 2.5)
	list(f, "launch.centre_m", s.Launch.Centre, 3, 3, -200, 200)
	list(f, "launch.size_m", s.Launch.Size, 3, 3, 0, 200)
	list(f, "arrival.centre_m", s.Arrival.Centre, 3, 3, -200, 200)
	list(f, "arrival.size_m", s.Arrival.Size, 3, 3, 0, 200)
	list(f, "room.size_m", s.Room.Size, 3, 3, 1, 200)
	tomlfile.Between(f, "room.behind_m", s.Room.Behind, 0.5, 200)
	tomlfile.Between(f, "room.gravity_m_s2", s.Room.Gravity, 1, 30)
	tomlfile.Between(f, "room.bounce", s.Room.Bounce, 0, 1)
	tomlfile.Between(f, "ball.radius_m", s.Ball.Radius, 0.005, 0.5)
	list(f, "ball.color", s.Ball.Color, 4, 4, 0, 1)
	tomlfile.Between(f, "paddle.radius_m", s.Paddle.Radius, 0.01, 2)
	tomlfile.Between(f, "paddle.thickness_m", s.Paddle.Thickness, 0.001, 0.5)
	list(f, "paddle.color", s.Paddle.Color, 4, 4, 0, 1)
	tomlfile.Between(f, "fixed_view.behind_m", s.FixedView.Behind, 0.3, 50)
	tomlfile.Between(f, "fixed_view.field_of_view_deg", s.FixedView.FieldOfView, 10, 120)
}

func (s *settings) checkGaze(f *tomlfile.File) {
	c := &s.Calibration
	tomlfile.Between(f, "calibration.every", c.Every, 0, maxThrows)
	list(f, "calibration.x_m", c.X, 2, maxTargets, -10, 10)
	list(f, "calibration.y_m", c.Y, 2, maxTargets, -10, 10)
	list(f, "calibration.distance_m", c.Distance, 1, maxTargets, 0.3, 50)
	tomlfile.Between(f, "calibration.target_deg", c.Target, 0.1, 10)
	tomlfile.Between(f, "calibration.settle_ms", c.Settle, 0, 5000)
	tomlfile.Between(f, "calibration.sample_ms", c.Sample, 100, 5000)
	tomlfile.Between(f, "calibration.redo_above_deg", c.RedoAbove, 0.05, 90)
	tomlfile.Between(f, "calibration.max_redos", c.MaxRedos, 0, 20)
	list(f, "pursuit.window_ms", s.Pursuit.Window, 2, 2, -2000, 2000)
	tomlfile.Between(f, "pursuit.saccade_deg_s", s.Pursuit.SaccadeSpeed, 5, 1000)
}

func (s *settings) checkTogether(f *tomlfile.File) {
	throws := len(s.conditions()) * s.Plan.Repetitions
	f.Require(throws <= maxThrows, "plan.repetitions", "gives %d throws: use at most %d", throws, maxThrows)
	longest := slices.Max(s.Timing.PreBlank) + s.Timing.Blank + slices.Max(s.Timing.PostBlank)
	f.Require(longest <= maxFlight, "timing", "gives a flight of %v ms: keep it within %v", longest, maxFlight)
	f.Require(longest < s.Timing.Trial, "timing.trial_ms", "is %v: make it longer than the longest flight, %v", s.Timing.Trial, longest)

	from, to := s.Pursuit.Window[0], s.Pursuit.Window[1]
	f.Require(to-from >= 70, "pursuit.window_ms", "runs from %v to %v: make it end at least 70 ms after it starts", from, to)
	f.Require(to <= slices.Min(s.Timing.PostBlank), "pursuit.window_ms", "ends after the ball arrives: end it by %v, the shortest timing.post_blank_ms", slices.Min(s.Timing.PostBlank))
	f.Require(-from < slices.Min(s.Timing.PreBlank)+s.Timing.Blank, "pursuit.window_ms", "starts before the launch: start it later")

	if count := len(s.Calibration.X) * len(s.Calibration.Y) * len(s.Calibration.Distance); count <= gaze.MinFixations || count > maxTargets {
		f.Require(false, "calibration", "has %d targets: use from %d to %d", count, gaze.MinFixations+1, maxTargets)
	} else {
		f.Require(slices.ContainsFunc(s.targets(), gaze.IsCentral), "calibration", "has no target within %v° of straight ahead: add one", gaze.CentralField)
	}
	// No correction can be fitted to targets on one line, so every calibration would fail.
	f.Require(f.Stored || slices.Min(s.Calibration.X) < slices.Max(s.Calibration.X), "calibration.x_m", "has only one place: give two or more")
	f.Require(f.Stored || slices.Min(s.Calibration.Y) < slices.Max(s.Calibration.Y), "calibration.y_m", "has only one place: give two or more")

	if s.Participant.Reach != 0 && s.drawnReach() < 0.1 {
		f.Require(false, "participant.reach_m", "cannot scale an arrival that is straight in front of the body: set it to 0")
		return
	}
	l := s.layOut()
	low, high := l.ballBounds(s.Ball.Radius)
	f.Require(l.launch.within(low, high), "launch", "reaches outside the room or into the floor: move it, shrink it, or enlarge room.size_m")
	f.Require(l.arrival.within(low, high), "arrival", "reaches outside the room or into the floor: move it, shrink it, or enlarge room.size_m")
	f.Require(l.launch.centre[2]+l.launch.size[2]/2 < l.arrival.centre[2]-l.arrival.size[2]/2, "launch", "is not ahead of the arrival: give it a lower z")
	f.Require(l.fixedEye.Position[2] < l.room.Max[2], "fixed_view.behind_m", "puts the eye behind the back wall: lower it, or raise room.behind_m")
	top := func(b box) units.Vec3 { return b.centre.Add(b.size.Mul(0.5)) }
	apex := flight.Solve(top(l.launch), top(l.arrival), longest.Duration().Seconds(), s.Room.Gravity).Apex()
	f.Require(apex < high[1], "room.size_m", "is too low for the ball, which rises to %.1f m: raise its second value", apex)
}
