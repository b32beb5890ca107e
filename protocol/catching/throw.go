package catching

import (
	"math"
	"time"

	"handeye/display"
	"handeye/model/flight"
	"handeye/protocol"
	"handeye/units"
)

// The stretches of a flight.
const (
	preBlank = iota
	inBlank
	postBlank
	stretches
)

const (
	// lateSamples is how long after the flight its score waits for the trackers.
	lateSamples = 300 * time.Millisecond
	// longestGuess is how far the paddle's last pose is trusted for drawing a catch that is not yet measured.
	longestGuess = 100 * time.Millisecond
	// timerScore ends a throw whose frames have stopped.
	timerScore = 0
)

// throw is one ball, from its offer to the end of its trial.
type throw struct {
	planned
	path     flight.Path
	arrival  units.Vec3
	released bool
	launched units.Time

	stretch int
	// starts are when each stretch should begin, rounded to refreshes, and onsets when each was seen to.
	starts       [stretches]time.Duration
	onsets       [stretches]units.Time
	onsetPending bool
	missedFrames int
	// stalled is when a headset's picture first stood still for longer than a gap, or 0.
	stalled units.Time

	paddle paddleView
	// measured is the approach as far as the paddle is known. drawn goes on to the frame being made, which lies
	// ahead of any tracker: without it the ball would be seen to pass through the paddle and jump back.
	measured, drawn flight.Approach
	ball            units.Vec3
	bounces         int
	prediction      prediction
}

func (t *task) newThrow(p planned) throw {
	random := t.plan.Random(p.stream())
	from, to := t.layout.launch.draw(random), t.layout.arrival.draw(random)
	low, high := t.layout.ballBounds(t.Ball.Radius)
	parabola := flight.Solve(from, to, (p.pre + t.Timing.Blank + p.post).Duration().Seconds(), t.Room.Gravity)
	w := throw{planned: p, path: flight.Bounce(parabola, low, high, t.Room.Bounce), arrival: to, ball: from, measured: flight.NoApproach()}
	w.starts = t.starts(p.pre, t.setup.Display.Period)
	return w
}

// starts returns when each stretch of a flight begins, on the nearest refresh.
func (s *settings) starts(pre units.Milliseconds, period time.Duration) (starts [stretches]time.Duration) {
	starts[inBlank] = time.Duration(protocol.Frames(pre.Duration(), period)) * period
	starts[postBlank] = time.Duration(protocol.Frames((pre+s.Timing.Blank).Duration(), period)) * period
	return starts
}

func (t *task) sizes() flight.Sizes {
	return flight.Sizes{BallRadius: t.Ball.Radius, PaddleRadius: t.Paddle.Radius, PaddleThickness: t.Paddle.Thickness}
}

func (t *task) launch(stage protocol.Stage) {
	w := &t.throw
	w.launched, w.onsetPending, w.paddle = t.now, true, paddleView{streams: &t.streams, launch: t.now}
	t.scene.Trigger = byte(t.Triggers.Launch)
	t.enter(flying, "")
	stage.SetTimer(timerScore, w.scoreTime().Add(time.Second))
}

func (w *throw) scoreTime() units.Time {
	return w.launched.Add(inSeconds(w.path.FirstBounce()) + lateSamples)
}

// advanceThrow places the ball for the frame being made.
func (t *task) advanceThrow(stage protocol.Stage) {
	w := &t.throw
	elapsed := t.now.Sub(w.launched)
	if t.phase == flying {
		for w.stretch < postBlank && elapsed >= w.starts[w.stretch+1]-t.setup.Display.Period/2 {
			w.stretch++
			w.onsetPending = true
			t.scene.Trigger = byte([stretches]int{inBlank: t.Triggers.BlankOn, postBlank: t.Triggers.BlankOff}[w.stretch])
		}
		t.sweep(stage)
		t.predict(stage)
		if t.now >= w.scoreTime() {
			t.score(stage)
		}
	}
	if w.drawn.Touched {
		paddle, _ := t.streams.paddle.Guess(t.now)
		w.ball = paddle.Apply(w.drawn.Local)
		return
	}
	var bounces int
	if w.ball, bounces = w.path.At(elapsed.Seconds()); bounces > w.bounces {
		w.bounces = bounces
		stage.Play(display.SoundBounce)
	}
}

func (t *task) sweep(stage protocol.Stage) {
	w := &t.throw
	if w.measured.Touched {
		return
	}
	known := t.streams.paddleKnownUntil(t.now)
	w.measured = t.sweepOn(w.measured, known, false)
	w.drawn = t.sweepOn(w.measured, min(t.now, known.Add(t.worthGuessing(known))), true)
	if w.measured.Touched {
		stage.Play(display.SoundCatch)
		if t.Triggers.Catch != 0 {
			stage.Mark(display.Marker{Code: byte(t.Triggers.Catch), Name: "catch", Time: w.launched.Add(inSeconds(w.measured.Time))})
		}
	}
}

// worthGuessing returns how far past the paddle's last sample a touch is looked for. While the paddle is held there and
// the ball is out of reach, that is only the step in which the sample falls.
func (t *task) worthGuessing(known units.Time) time.Duration {
	w, paddle := &t.throw, t.streams.paddle
	pose, _ := paddle.Guess(known)
	ball, since, ahead := w.path.Throw(), known.Sub(w.launched).Seconds(), longestGuess.Seconds()
	reach := (ball.VelocityAt(since).Len()+ball.Gravity*ahead)*ahead + t.Ball.Radius + t.Paddle.Radius + t.Paddle.Thickness
	if t.streams.hasPaddle && paddle.Latest(math.MaxInt64) == known && ball.At(since).Sub(pose.Position).Len() > reach {
		return inSeconds(flight.Step)
	}
	return longestGuess
}

// sweepOn stops at the first bounce, after which a touch is no catch.
func (t *task) sweepOn(from flight.Approach, until units.Time, guess bool) flight.Approach {
	w := &t.throw
	w.paddle.guess = guess
	return from.Sweep(w.path.Throw(), &w.paddle, t.sizes(), min(until.Sub(w.launched).Seconds(), w.path.FirstBounce()))
}

func (w *throw) shown(onset units.Time, missed int) {
	if w.onsetPending {
		w.onsets[w.stretch], w.onsetPending = onset, false
	}
	if onset.Sub(w.launched).Seconds() <= w.path.FirstBounce() && onset > w.onsets[preBlank] {
		w.missedFrames += missed
	}
}

// onTime reports whether the launch and both ends of the blank each came on its nearest refresh.
func (w *throw) onTime(period time.Duration) bool {
	for stretch, onset := range w.onsets {
		if onset.Sub(w.launched.Add(w.starts[stretch])).Abs() >= period/2 {
			return false
		}
	}
	return true
}

// shownFor returns how long a stretch was seen.
func (w *throw) shownFor(stretch int) units.Milliseconds {
	if w.onsets[stretch] == 0 || w.onsets[stretch+1] == 0 {
		return protocol.Unknown[units.Milliseconds]()
	}
	return units.InMilliseconds(w.onsets[stretch+1].Sub(w.onsets[stretch]))
}
