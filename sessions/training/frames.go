package training

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"handeye/model/features"
	"handeye/model/gaze"
	"handeye/model/resample"
	"handeye/units"
)

const (
	paperBallRadius = 0.045
	// maxGap is the default of a catching protocol.
	maxGap = 50 * time.Millisecond
	// maxTrialSeconds catches times in milliseconds.
	maxTrialSeconds = 300
	maxTrialRows    = 1000 * maxTrialSeconds
)

// frame is one row of a per-frame table. What was not tracked has NaN in it.
type frame struct {
	row          int
	seconds      float64
	visible      bool
	ball, eye    units.Vec3
	head, paddle units.Pose
}

// recording turns the trials of a per-frame table into throws.
type recording struct {
	*columns
	ball, head, paddle *resample.Track[units.Pose]
	eye                *resample.Track[units.Vec3]
	// zAhead is set if the table's axes are left-handed.
	zAhead bool
}

// readFrames refuses more throws than there is room for.
func readFrames(path, sheet string, room int) (throws []Throw, err error) {
	c, err := readColumns(path, sheet)
	if err != nil {
		return nil, err
	}
	r := &recording{columns: c, ball: resample.NewPoses(maxGap), head: resample.NewPoses(maxGap), paddle: resample.NewPoses(maxGap), eye: resample.NewDirections(maxGap)}
	type trial struct {
		participant, session, number string
		practice, simulated          bool
	}
	var order []trial
	rows, unnamed := map[trial][]int{}, nameOf(path)
	for row := range c.Rows() {
		key := trial{c.text(c.participant, row, unnamed), c.text(c.session, row, filepath.Base(path)), c.text(c.trial, row, ""), c.flag(c.practice, row), c.flag(c.simulated, row)}
		if rows[key] == nil {
			if order = append(order, key); len(order) > room {
				return nil, c.trial.Errorf(row, "makes more than %d trials in all: is this the right column? Train on at most so many", maxThrows)
			}
		}
		if rows[key] = append(rows[key], row); len(rows[key]) > maxTrialRows {
			return nil, c.trial.Errorf(row, "gives one trial more than %d rows: is this the right column? Give each throw a number of its own", maxTrialRows)
		}
	}
	r.findAxes()
	for _, key := range order {
		example := features.Example{LeftOut: features.Practice}
		if c.err != nil {
			break
		} else if !key.practice {
			example = r.example(r.frames(rows[key]))
		}
		example.Participant, example.Trial = strings.Clone(key.participant), strings.Clone(key.number) // or they would keep the table in memory
		throws = append(throws, Throw{example, strings.Clone(key.session), key.simulated})
	}
	return throws, c.err
}

// nameOf stands in for a participant column. The folder is part of it, since every file may be called frames.csv.
func nameOf(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return filepath.Base(filepath.Dir(path)) + "/" + strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
}

// findAxes takes ahead to be where the ball mostly is as it vanishes.
func (r *recording) findAxes() {
	var toBall, up units.Vec3
	for row := 1; row < r.Rows(); row++ {
		if !r.flag(r.visible, row-1) || r.flag(r.visible, row) {
			continue
		}
		head := r.pose(r.columns.head, row-1)
		if direction := head.Inverse().Apply(r.vector(r.columns.ball, row-1)).Normalize(); !math.IsNaN(direction.Len()) {
			toBall, up = toBall.Add(direction), up.Add(head.Orientation.Rotate(units.Vec3{0, 1, 0}))
		}
	}
	if r.zAhead = toBall[2] > 0; math.Abs(toBall[2]) < toBall.Len()/2 || up[1] < up.Len()/2 {
		r.fail(fmt.Errorf("in %s the head does not stand upright and face the ball: give x rightward, y upward and z along the line of sight, and the quaternion that turns the head's axes into the room's", r.Name))
	}
}

func (r *recording) vectorOf(v units.Vec3) units.Vec3 {
	if r.zAhead {
		v[2] = -v[2]
	}
	return v
}

func (r *recording) poseOf(p units.Pose) units.Pose {
	if r.zAhead {
		// An axis of rotation reflects the other way from a place.
		p.Position, p.Orientation.V = r.vectorOf(p.Position), r.vectorOf(p.Orientation.V).Mul(-1)
	}
	return p
}

// frames returns a trial's rows in order of time, and in handeye's axes.
func (r *recording) frames(rows []int) []frame {
	c, frames := r.columns, make([]frame, len(rows))
	for i, row := range rows {
		f := frame{row: row, seconds: c.seconds(row), visible: c.flag(c.visible, row), ball: r.vectorOf(c.vector(c.ball, row)), head: r.poseOf(c.pose(c.head, row))}
		if c.paddle != nil {
			f.paddle = r.poseOf(c.pose(c.paddle, row))
		}
		if c.eye != nil {
			f.eye = r.vectorOf(c.vector(c.eye, row)).Normalize()
		}
		frames[i] = f
	}
	slices.SortStableFunc(frames, func(a, b frame) int { return cmp.Compare(a.seconds, b.seconds) })
	for i := 1; i < len(frames); i++ {
		if f := frames[i]; f.seconds == frames[i-1].seconds {
			c.fail(c.time.Errorf(f.row, "repeats a time of the same trial: give times to 0.1 ms or finer, and tell trials of one number apart with a participant or session column"))
		} else if f.seconds-frames[0].seconds > maxTrialSeconds {
			c.fail(c.time.Errorf(f.row, "is over %d s into its trial: give times in seconds", maxTrialSeconds))
		}
	}
	return frames
}

func isKnown(p units.Pose) bool {
	return !math.IsNaN(p.Position.Len() + p.Orientation.Dot(p.Orientation))
}

// next returns the first frame from the given one on in which the ball is visible or not, or len(frames).
func next(frames []frame, from int, visible bool) int {
	for from < len(frames) && frames[from].visible != visible {
		from++
	}
	return from
}

func (r *recording) example(frames []frame) features.Example {
	launch := next(frames, 0, true)
	blank := next(frames, launch, false)
	if r.err != nil || blank == len(frames) {
		return features.Example{LeftOut: "no blank"}
	}
	// A track's time of 0 means none.
	timeOf := func(i int) units.Time {
		return units.Time(time.Hour).Add(time.Duration(math.Round((frames[i].seconds - frames[0].seconds) * float64(time.Second))))
	}
	if end := next(frames, blank, true); end < len(frames) && !features.CoversDistances(timeOf(end).Sub(timeOf(blank))) {
		return features.Example{LeftOut: features.ShortBlank}
	}
	r.ball.Clear()
	r.head.Clear()
	r.paddle.Clear()
	r.eye.Clear()
	for i := launch; i < len(frames) && timeOf(i).Sub(timeOf(blank)) < time.Second; i++ {
		f, at := &frames[i], timeOf(i)
		r.ball.Add(at, units.PoseAt(f.ball), !math.IsNaN(f.ball.Len()))
		r.head.Add(at, f.head, isKnown(f.head))
		r.paddle.Add(at, f.paddle, isKnown(f.paddle))
		r.eye.Add(at, f.eye, !math.IsNaN(f.eye.Len()))
	}
	throw := features.Throw{
		Streams: features.Streams{Paddle: r.columns.paddle != nil, Gaze: r.columns.eye != nil}, HeadPoses: r.head, PaddlePoses: r.paddle, BallPoses: r.ball,
		Eye: r.eye, Correction: gaze.Uncorrected(), Launch: timeOf(launch), Blank: timeOf(blank), MaxGap: maxGap,
		BallRadius: r.ballRadius(frames[launch].row), LeftHand: r.isLeftHanded(frames[launch].row),
	}
	return throw.Example()
}
