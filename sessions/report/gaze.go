package report

import (
	"handeye/model/resample"
	"handeye/protocol"
	"handeye/sessions/analysis"
	"handeye/units"
)

// pastBlank is how long, in ms, gaze is followed after the ball has come back.
const pastBlank = 100

// gazeCourse sums angles over throws, for each frame from the blank's onset.
type gazeCourse []struct {
	// ball and gaze are how far each has moved, and apart the angle between them.
	ball, gaze, apart float64
	throws            int
}

func frameStep() float64 { return float64(units.InMilliseconds(resample.FrameTime(1))) }

// followGaze takes the main throws that were tracked throughout.
func (s *session) followGaze() (course gazeCourse) {
	last, trial := (numberOf(s.settings["timing.blank_ms"])+pastBlank)/frameStep(), -1
	var firstBall, firstGaze units.Vec3
	frames, places := s.table("frames"), map[string]int{}
	for place, c := range frames.Columns {
		places[c.Name] = place
	}
	for one := range frames.Rows {
		values := protocol.Cells(one)
		number := func(name string) float64 { return numberOf(values[places[name]]) }
		if number("frame") == 0 {
			trial++
		}
		r := s.trials[trial]
		n := int(number("frame")) - int(r.number("pre_blank_ms")/frameStep()+0.5)
		if n < 0 || !(float64(n) <= last) || r.number("practice") == 1 || r.number("tracking_ok") != 1 {
			continue
		}
		vector := func(prefix string) units.Vec3 {
			return units.Vec3{number(prefix + "x"), number(prefix + "y"), number(prefix + "z")}
		}
		// Both are directions from the head, in the room's axes.
		ball, gaze := vector("ball_").Sub(vector("head_")), units.Rotation{W: number("head_qw"), V: vector("head_q")}.Rotate(vector("eye_"))
		if n == 0 {
			firstBall, firstGaze = ball, gaze
		}
		course.reach(n + 1)
		if at := &course[n]; isKnown(ball.Len() + gaze.Len() + firstBall.Len() + firstGaze.Len()) {
			at.ball += float64(units.AngleBetween(firstBall, ball))
			at.gaze += float64(units.AngleBetween(firstGaze, gaze))
			at.apart += float64(units.AngleBetween(gaze, ball))
			at.throws++
		}
	}
	return course
}

func (c *gazeCourse) reach(frames int) {
	*c = append(*c, make(gazeCourse, max(0, frames-len(*c)))...)
}

// gazeCharts shows the means over all throws.
func (g *group) gazeCharts() (travel, distance analysis.Chart) {
	var sum gazeCourse
	for _, s := range g.sessions {
		sum.reach(len(s.gaze))
		for n, own := range s.gaze {
			at := &sum[n]
			at.ball, at.gaze, at.apart, at.throws = at.ball+own.ball, at.gaze+own.gaze, at.apart+own.apart, at.throws+own.throws
		}
	}
	lines := []analysis.Series{{Name: "ball", Colour: 1, Style: analysis.Line}, {Name: "gaze", Style: analysis.Line}, {Style: analysis.Line}}
	for n, at := range sum {
		for i, total := range []float64{at.ball, at.gaze, at.apart} {
			lines[i].Points = append(lines[i].Points, analysis.Point{X: float64(n) * frameStep(), Y: total / float64(at.throws)})
		}
	}
	const across = "From the blank's onset (ms)"
	blank := []float64{numberOf(g.settings["timing.blank_ms"])}
	return analysis.Chart{Across: across, Up: "Displacement (°)", Marks: blank, Series: lines[:2]},
		analysis.Chart{Across: across, Up: "From gaze to the ball (°)", Guides: []float64{0}, Marks: blank, Series: lines[2:]}
}
