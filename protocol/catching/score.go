package catching

import (
	"fmt"
	"math"
	"strings"
	"time"

	"handeye/model/features"
	"handeye/model/flight"
	"handeye/model/gaze"
	"handeye/model/resample"
	"handeye/protocol"
	"handeye/units"
)

// How far, in metres, the head may be from where the layout expects it before the experimenter is told.
const (
	heightTolerance = 0.15
	placeTolerance  = 0.4
)

// result is a finished throw, with all that is needed to score its gaze again.
type result struct {
	trial
	launched units.Time
	ball     flight.Parabola
	frames   []frame
	// starts are the ends of the blank as they were rounded to refreshes.
	starts  [stretches]time.Duration
	example features.Example
}

// score ends the flight, early if a device is lost, and records it. It sweeps the flight afresh, so the outcome
// depends on neither the frames nor the order in which samples came.
func (t *task) score(stage protocol.Stage) {
	w := &t.throw
	stage.CancelTimer(timerScore)
	approach := t.sweepOn(flight.NoApproach(), t.now, false)
	w.drawn = approach
	end := inSeconds(w.path.FirstBounce())
	if approach.Touched {
		end = inSeconds(approach.Time)
	}
	// The gain looks one frame step beyond its window.
	gazeEnd := (w.pre + t.Timing.Blank + max(t.Pursuit.Window[1], 0)).Duration() + resample.FrameTime(2)
	lost, paddleLost := t.losses(end, gazeEnd)

	r := result{launched: w.launched, ball: w.path.Throw(), starts: w.starts, frames: t.streams.resample(w.launched, max(end, gazeEnd)+resample.FrameTime(1))}
	r.trial = t.newTrial(lost)
	r.describeOutcome(approach, paddleLost, &w.paddle)
	r.HeadX, r.HeadY, r.HeadZ = r.frames[0].head.Position.Elem()
	r.gazeScores = t.measure(&r, gaze.Slippage{Before: t.calibrator.correction()})
	r.modelScores, r.example = t.judgePrediction(stage), t.example(&r.trial)
	t.results = append(t.results, r)
	t.retire(r.Repeated)
	stage.Record(&r.trial)

	verdict := t.words.Missed
	if approach.Touched {
		verdict = t.words.Caught
	} else if paddleLost {
		verdict = t.words.Lost
	}
	t.enter(afterwards, joinLines(verdict, t.scoreLine(w.practice)))
	t.report(&r, stage)
}

// losses names the streams with a gap while they mattered: gaze until the pursuit window ends, since people blink
// as they catch, and the others until the flight ends.
func (t *task) losses(end, gazeEnd time.Duration) (names string, paddleLost bool) {
	s, start := &t.streams, t.throw.launched
	var lost []string
	if t.now < start.Add(end) || t.throw.stalled != 0 && t.throw.stalled < start.Add(end) {
		return "interrupted", true
	}
	if s.hasHead && !s.head.Covers(start, start.Add(max(end, gazeEnd))) {
		lost = append(lost, "head")
	}
	if paddleLost = s.hasPaddle && !s.paddle.Covers(start, start.Add(end)); paddleLost {
		lost = append(lost, "paddle")
	}
	if s.hasGaze && !s.eye.Covers(start, start.Add(gazeEnd)) {
		lost = append(lost, "gaze")
	}
	return strings.Join(lost, " "), paddleLost
}

func (t *task) newTrial(lost string) trial {
	w := &t.throw
	row := trial{
		identity: identity{Participant: t.plan.Participant, Practice: w.practice, Trial: 1},
		Planned:  w.number, Attempt: w.attempt, Hand: t.Participant.Hand,
		PreBlank: w.pre, Blank: t.Timing.Blank, PostBlank: w.post,
		TimingOK: w.onTime(t.setup.Display.Period), ShownPreBlank: w.shownFor(preBlank), ShownBlank: w.shownFor(inBlank), MissedFrames: w.missedFrames,
		TrackingOK: lost == "", Lost: lost, Repeated: lost != "" && !w.practice && w.attempt <= t.Tracking.MaxRepeats,
		Calibration: t.calibrator.current, LaunchTime: w.launched.Seconds(),
	}
	if n := len(t.results); n > 0 && t.results[n-1].Practice == w.practice {
		row.Trial = t.results[n-1].Trial + 1
	}
	row.LaunchX, row.LaunchY, row.LaunchZ = w.path.Throw().Start.Elem()
	row.ArrivalX, row.ArrivalY, row.ArrivalZ = w.arrival.Elem()
	return row
}

// describeOutcome leaves a miss unknown if the paddle was lost: it may have been a catch.
func (r *result) describeOutcome(approach flight.Approach, paddleLost bool, paddle flight.Paddle) {
	unknown := protocol.Unknown[float64]()
	r.Caught, r.MissDistance, r.NearestTime = unknown, unknown, protocol.Unknown[units.Milliseconds]()
	offset := gaze.Unknown()
	if approach.Touched || !paddleLost {
		r.Caught, r.MissDistance, r.NearestTime = 0, 100*approach.Gap, units.Milliseconds(1000*approach.Time)
		if pose, known := paddle.PoseAt(approach.Time); known {
			offset = r.ball.At(approach.Time).Sub(pose.Position).Mul(100)
		}
	}
	if approach.Touched {
		r.Caught = 1
	}
	r.OffsetX, r.OffsetY, r.OffsetZ = offset.Elem()
}

// measure uses the protocol's times, not the refreshes nearest them, so that scores compare across displays.
func (s *settings) measure(r *result, correction gaze.Slippage) gazeScores {
	frames := make([]gaze.Frame, len(r.frames))
	for i, f := range r.frames {
		frames[i] = gaze.Frame{
			Ball: r.ball.At(resample.FrameTime(i).Seconds()).Sub(f.head.Position).Normalize(),
			Gaze: f.head.Orientation.Rotate(correction.Apply(f.eye)),
		}
	}
	return gazeScores(gaze.Measure(frames, r.PreBlank.Duration(), (r.PreBlank + r.Blank).Duration(),
		gaze.Pursuit{From: s.Pursuit.Window[0].Duration(), To: s.Pursuit.Window[1].Duration(), SaccadeSpeed: s.Pursuit.SaccadeSpeed}))
}

// report keeps the experimenter informed.
func (t *task) report(r *result, stage protocol.Stage) {
	name := fmt.Sprintf("Throw %d", r.Trial)
	if r.Practice {
		name = fmt.Sprintf("Practice throw %d", r.Trial)
	}
	switch {
	case r.Repeated:
		stage.Tell(fmt.Sprintf("%s lost tracking (%s), and will be repeated later.", name, r.Lost), false)
	case !r.TrackingOK:
		stage.Tell(fmt.Sprintf("%s lost tracking (%s), and will not be repeated.", name, r.Lost), false)
	default:
		caught, throws := t.tally(r.Practice)
		stage.Tell(fmt.Sprintf("%s: %d of %d caught, %d to go", name, caught, throws, len(t.queue)), true)
	}
	if !t.streams.hasHead || t.placeChecked || math.IsNaN(r.HeadY) {
		return
	}
	t.placeChecked = true
	expected := t.layout.standingEye.Position
	if math.Abs(r.HeadY-expected[1]) > heightTolerance {
		stage.Tell(fmt.Sprintf("The eyes are at %.2f m, but the throws are laid out for %.2f m. To suit them, start again with --set participant.eye_height_m=%.2[1]f",
			r.HeadY, expected[1]), false)
	}
	if away := math.Hypot(r.HeadX-expected[0], r.HeadZ-expected[2]); away > placeTolerance {
		stage.Tell(fmt.Sprintf("The participant is %.2f m from the mark. Ask them to stand on it, or start again with --set \"participant.stand_m=[%.2f,%.2f]\"",
			away, r.HeadX, r.HeadZ), false)
	}
}

// tally counts the practice or main throws that stand and have a known outcome.
func (t *task) tally(practice bool) (caught, throws int) {
	for i := range t.results {
		if r := &t.results[i]; r.Practice == practice && !r.Repeated && !math.IsNaN(r.Caught) {
			caught, throws = caught+int(r.Caught), throws+1
		}
	}
	return caught, throws
}

// Summary implements protocol.Summarizer.
func (t *task) Summary() string {
	caught, throws := t.tally(false)
	var ratios, gains []float64
	lost, late := 0, 0
	for i := range t.results {
		r := &t.results[i]
		switch {
		case r.Practice:
			continue
		case !r.TrackingOK:
			lost++
			continue
		case !r.TimingOK:
			late++
		}
		ratios, gains = append(ratios, r.DisplacementRatio), append(gains, r.PursuitGain)
	}
	if throws == 0 && lost == 0 {
		return "No main throw was made.\n"
	} else if throws == 0 {
		return fmt.Sprintf("No main throw has an outcome. Throws that lost tracking: %d.\n", lost)
	}
	summary := fmt.Sprintf("Caught %d of %d (%.0f%%). Throws that lost tracking: %d; with spoiled timing: %d.\n", caught, throws, 100*float64(caught)/float64(throws), lost, late)
	if ratio := meanOfKnown(ratios); !math.IsNaN(ratio) {
		summary += fmt.Sprintf("Mean gaze displacement ratio %.2f, pursuit gain %.2f.\n", ratio, meanOfKnown(gains))
	}
	return summary
}

func meanOfKnown(values []float64) float64 {
	var sum, count float64
	for _, value := range values {
		if !math.IsNaN(value) {
			sum, count = sum+value, count+1
		}
	}
	return sum / count
}
