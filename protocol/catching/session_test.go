package catching

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

func rowsOf[T any](b *bench, name string) (rows []T) {
	for _, table := range b.task.Tables() {
		for row := range table.Rows {
			if cells := protocol.Cells(row); len(cells) != len(table.Columns) {
				b.Fatalf("%s has %d columns and a row of %d", table.Name, len(table.Columns), len(cells))
			}
			if table.Name == name {
				rows = append(rows, *row.(*T))
			}
		}
	}
	return rows
}

func TestAWholeSessionFollowsThePlan(t *testing.T) {
	b := simulated(t, "", protocol.Plan{Seed: 1})
	var screens []string
	last := ""
	b.runUntil(func() bool {
		if name := b.scene.Name; name != last && slices.Contains([]phase{instructing, calibrating, resting, finished}, phase(name)) {
			screens = append(screens, name, strings.Repeat("+", b.task.mainDone/45))
		}
		last = b.scene.Name
		return b.complete
	})
	if got := strings.Join(screens, ""); got != "instructionscalibrationrest+calibration+rest++calibration++calibration+++finished+++" {
		t.Errorf("the screens were %s", got)
	}
	practice, main := map[condition]int{}, map[condition]int{}
	for _, row := range b.trials {
		if c := (condition{row.PreBlank, row.PostBlank}); row.Practice {
			practice[c]++
		} else if row.TrackingOK {
			main[c]++
		}
	}
	for _, c := range b.task.conditions() {
		if practice[c] != 2 || main[c] != 15 {
			t.Errorf("%v came %d times in practice and %d after", c, practice[c], main[c])
		}
	}
	pilot := simulated(t, "", protocol.Plan{Seed: 1, Trials: 3})
	pilot.runToEnd()
	if got, want := pilot.trials[2], b.trials[20]; got.Practice || got.LaunchX != want.LaunchX || got.PreBlank != want.PreBlank {
		t.Errorf("a pilot's third throw is %+v, want %+v", got, want)
	}
}

func TestTheLayoutSuitsTheHandHeightReachAndPlace(t *testing.T) {
	right := simulated(t, "", protocol.Plan{Seed: 2, Trials: 30})
	left := simulated(t, `participant = {hand = "left", eye_height_m = 1.1, reach_m = 0.47, stand_m = [2, 1]}`, protocol.Plan{Seed: 2, Trials: 30})
	mirror := load(t, `participant.hand = "left"`).layOut()
	right.runToEnd()
	left.runToEnd()
	r, l := right.trials[0], left.trials[0]
	got, want := units.Vec3{l.ArrivalX, l.ArrivalY, l.ArrivalZ}, units.Vec3{2 - 0.47, r.ArrivalY / 1.5, 1 + r.ArrivalZ/2}
	if got.Sub(want).Len() > 1e-9 || math.Abs(l.LaunchX-2+r.LaunchX+0.94) > 1e-9 || mirror.stand[0] != 0.94 || mirror.launch.centre[0] != 7.5 {
		t.Errorf("right: %+v\nleft: %+v\nmirror: %+v", r, l, mirror)
	}
	if caught, _ := left.task.tally(false); caught < 8 {
		t.Errorf("the left hand caught %d of 30", caught)
	}
}

func TestTheExperimenterIsToldOnceOfAHeadInTheWrongPlace(t *testing.T) {
	b := simulated(t, "", protocol.Plan{Seed: 2, Trials: 2})
	b.tamper = func(e *input.Event) bool {
		e.Pose.Position = e.Pose.Position.Add(units.Vec3{0.94, 0.3, 0})
		return true
	}
	b.runToEnd()
	told := strings.Join(b.told, "\n")
	if strings.Count(told, "--set participant.eye_height_m=1.9") != 1 || strings.Count(told, "participant.stand_m=") != 1 {
		t.Errorf("told %s", told)
	}
}

func TestLostTrackingInFlightRepeatsTheThrowLater(t *testing.T) {
	for _, source := range []string{input.Head, input.Paddle, input.Gaze} {
		for name, spoil := range map[string]func(*input.Event) bool{
			"invalid": func(e *input.Event) bool { e.Invalid = true; return true },
			"silent":  func(*input.Event) bool { return false },
			"not a number": func(e *input.Event) bool {
				e.Pose.Position[0], e.Vector[0] = math.NaN(), math.NaN()
				return true
			},
		} {
			b := simulated(t, "", protocol.Plan{Seed: 4, Trials: 4})
			b.tamper = func(e *input.Event) bool {
				since := e.Time.Sub(b.task.throw.launched)
				return e.Source != source || len(b.trials) > 0 || since < 200*time.Millisecond || since > 300*time.Millisecond || spoil(e)
			}
			b.runToEnd()
			first := b.trials[0]
			again := slices.IndexFunc(b.trials, func(row trial) bool { return row.Planned == 1 && row.Attempt == 2 })
			if len(b.trials) != 5 || first.TrackingOK || first.Lost != source || !first.Repeated || again < 2 {
				t.Fatalf("%s %s: got %+v", source, name, b.trials)
			}
			if repeat := b.trials[again]; !repeat.TrackingOK || repeat.PreBlank != first.PreBlank || repeat.PostBlank != first.PostBlank || repeat.LaunchX == first.LaunchX {
				t.Errorf("%s %s: the repeat is %+v", source, name, repeat)
			}
			for _, f := range rowsOf[frameRow](b, "frames")[:40] {
				value := map[string]float64{input.Head: f.HeadQW, input.Paddle: f.PaddleY, input.Gaze: f.EyeX}[source]
				if inGap := f.Frame >= 16 && f.Frame <= 22; math.IsNaN(value) != inGap && f.Frame != 15 && f.Frame != 23 {
					t.Errorf("%s %s: frame %d has %v", source, name, f.Frame, value)
				}
			}
		}
	}
}

func TestRepeatsComeToAnEnd(t *testing.T) {
	b := simulated(t, "", protocol.Plan{Seed: 4, Trials: 1})
	b.tamper = func(e *input.Event) bool { return e.Source != input.Paddle || b.task.phase != flying }
	b.runToEnd()
	if last := b.trials[len(b.trials)-1]; len(b.trials) != 4 || last.Repeated || !math.IsNaN(last.Caught) || !math.IsNaN(last.MissDistance) {
		t.Errorf("%d throws, the last %+v", len(b.trials), last)
	}
}

func TestNoBallIsThrownAtAnUntrackedPaddle(t *testing.T) {
	b := simulated(t, "", protocol.Plan{Seed: 4, Trials: 1})
	b.tamper = func(e *input.Event) bool { return e.Source != input.Paddle }
	b.runTo(ready)
	b.runFor(20 * time.Second)
	if len(b.trials) != 0 || b.message() != "Waiting for the paddle's tracker." {
		t.Fatalf("%d throws, and the scene is %+v", len(b.trials), b.scene)
	}
	b.tamper = nil
	b.runToEnd()
}

func TestALostDeviceOrStoppedFramesEndTheThrowAndItIsRepeated(t *testing.T) {
	for _, kind := range []input.Kind{input.DeviceLost, input.Timer} {
		b := simulated(t, "", protocol.Plan{Seed: 4, Trials: 2})
		b.runTo(sceneBlank)
		if b.timer == 0 {
			t.Error("no timer guards the throw")
		}
		b.handle(input.Event{Kind: kind, Source: input.Paddle, Time: b.now})
		if b.task.InTrial() || b.trials[0].Lost != "interrupted" || !math.IsNaN(b.trials[0].Caught) {
			t.Fatalf("%s: got %+v", kind, b.trials)
		}
		b.begin()
		b.runToEnd()
		if _, throws := b.task.tally(false); throws != 2 || len(b.trials) != 3 {
			t.Errorf("%s: got %+v", kind, b.trials)
		}
	}
}

func TestANewSittingRecalibratesAndGoesOnAtTheUnfinishedThrow(t *testing.T) {
	plan := protocol.Plan{Seed: 4, Trials: 3}
	b := simulated(t, "", plan)
	b.runUntil(func() bool { return len(b.trials) == 1 && b.scene.Name == sceneBlank })
	b.now, b.person = units.Time(time.Second), simulated(t, "", plan).person // the machine was restarted
	b.begin()
	b.runToEnd()
	var got [][3]int
	for i, row := range rowsOf[finalScores](b, "final_scores") {
		got = append(got, [3]int{b.trials[i].Planned, row.Before, row.After})
	}
	if want := [][3]int{{1, 1, 0}, {2, 2, 3}, {3, 2, 3}}; !slices.Equal(got, want) {
		t.Errorf("throws and their calibrations are %v, want %v", got, want)
	}
}

func TestFinalScoresFollowSlippageAndRawGazeIsKept(t *testing.T) {
	run := func(degreesEachSecond float64) (live, final float64, b *bench) {
		b = simulated(t, "calibration.redo_above_deg = 9", protocol.Plan{Seed: 5, Trials: 45})
		start := b.now
		b.tamper = func(e *input.Event) bool {
			e.Vector = mgl64.Rotate3DY(units.Degrees(degreesEachSecond * e.Time.Sub(start).Seconds()).Radians()).Mul3x1(e.Vector)
			return true
		}
		b.runToEnd()
		var lives, finals []float64
		for i, row := range rowsOf[finalScores](b, "final_scores") {
			lives, finals = append(lives, float64(b.trials[i].Error)), append(finals, float64(row.Error))
		}
		return meanOfKnown(lives), meanOfKnown(finals), b
	}
	_, steady, _ := run(0)
	live, final, b := run(0.04)
	t.Logf("gaze error at reappearance: %.2f° with a steady headset; with a slipping one, %.2f° live and %.2f° final", steady, live, final)
	if live < steady+1.5 || math.Abs(final-steady) > 0.2 {
		t.Error("the interpolated calibration does not follow the slippage")
	}
	frames := rowsOf[frameRow](b, "frames")
	last := frames[len(frames)-40]
	if off := units.AngleBetween(units.Vec3{last.RawX, last.RawY, last.RawZ}, units.Vec3{last.EyeX, last.EyeY, last.EyeZ}); !(off > 3) {
		t.Errorf("raw and corrected gaze are %v° apart", off)
	}
	if closing := rowsOf[calibration](b, "calibrations")[1]; !(closing.Slipped > 4 && closing.Centre < 1) {
		t.Errorf("the closing calibration is %+v", closing)
	}
}

func TestAPoorCalibrationIsOfferedAgain(t *testing.T) {
	start := func() *bench {
		b := simulated(t, "", protocol.Plan{Seed: 6, Trials: 1})
		b.tamper = func(e *input.Event) bool {
			if c := &b.task.calibrator; len(c.all) == 0 {
				e.Vector = e.Vector.Add(units.Vec3{math.Sin(float64(7 * len(c.targets))), math.Cos(float64(3 * len(c.targets))), 0}.Mul(0.06))
			}
			return true
		}
		b.runTo(askingRedo)
		return b
	}
	b := start()
	b.runToEnd()
	if all := rowsOf[calibration](b, "calibrations"); all[0].Used || all[0].Centre < 1.5 || !all[1].Used || b.trials[0].Calibration != 2 {
		t.Errorf("after a redo: %+v", all)
	}
	b = start()
	b.tamper = func(e *input.Event) bool { return e.IsSample() }
	b.hold(2 * time.Second)
	if b.scene.Name != string(ready) || b.task.calibrator.current != 1 {
		t.Errorf("after declining: scene %q and calibration %d", b.scene.Name, b.task.calibrator.current)
	}
}

func TestWithNoCalibrationGazeStaysRawAndSaysSo(t *testing.T) {
	b := simulated(t, "", protocol.Plan{Seed: 6, Trials: 1})
	b.tamper = func(e *input.Event) bool { return e.Source != input.Gaze || b.task.phase != calibrating }
	b.runToEnd()
	if row := b.trials[0]; row.Calibration != 0 || math.IsNaN(row.DisplacementRatio) || len(b.task.calibrator.all) != 6 || !strings.Contains(b.told[0], "failed with 0 targets") {
		t.Errorf("got %+v after %q", row, b.told)
	}
}

func TestAPauseRecalibratesOnlyIfTheHeadsetMayHaveMoved(t *testing.T) {
	for name, c := range map[string]struct {
		pauseAt      phase
		forget       bool
		calibrations [2]int
	}{
		"between throws":   {afterwards, false, [2]int{1, 1}},
		"on request":       {afterwards, true, [2]int{1, 2}},
		"in a calibration": {calibrating, false, [2]int{1, 1}},
		"just before one":  {announcing, false, [2]int{1, 1}},
	} {
		b := simulated(t, "calibration.redo_above_deg = 9", protocol.Plan{Seed: 4, Trials: 2})
		b.runTo(c.pauseAt)
		if c.forget {
			b.task.ForgetGaze()
		}
		b.goOn()
		b.runToEnd()
		if got := [2]int{b.trials[0].Calibration, b.trials[len(b.trials)-1].Calibration}; got != c.calibrations {
			t.Errorf("%s: the throws have the calibrations %v, want %v", name, got, c.calibrations)
		}
	}
}

func TestARetractionOrAStallInFlightRepeatsTheThrow(t *testing.T) {
	for _, c := range []struct {
		event input.Event
		lost  string
	}{
		{input.Event{Kind: input.Retraction, Source: input.Head}, "head"},
		{input.Event{Kind: input.Retraction, Source: input.Gaze}, "gaze"},
		{input.Event{Kind: input.Retraction, Source: "wrist"}, ""},
		{input.Event{Kind: input.Stall, ID: 120}, "interrupted"},
		{input.Event{Kind: input.Stall, ID: 40}, ""},
	} {
		b := simulated(t, "", protocol.Plan{Seed: 4, Trials: 1})
		b.runTo(sceneBlank)
		c.event.Time = b.now
		b.runFor(150 * time.Millisecond)
		b.handle(c.event)
		if b.runTo(afterwards); b.trials[0].Lost != c.lost || b.trials[0].Repeated != (c.lost != "") {
			t.Errorf("after %+v the throw lost %q", c.event, b.trials[0].Lost)
		}
	}
}

func TestTheSummaryCountsThrowsThatAllLostThePaddle(t *testing.T) {
	b := simulated(t, "", protocol.Plan{Seed: 4, Trials: 1})
	b.runTo(sceneBlank)
	b.handle(input.Event{Kind: input.DeviceLost, Source: input.Paddle, Time: b.now})
	if got := b.task.Summary(); !strings.Contains(got, "lost tracking: 1") {
		t.Error(got)
	}
}
