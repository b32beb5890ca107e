package catching

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"handeye/model/gaze"
	"handeye/model/resample"
	"handeye/protocol"
	"handeye/units"
)

// calibration is one pass through the targets, and a row of the calibrations table.
type calibration struct {
	Participant     string        `column:"participant" doc:"The participant's code"`
	Number          int           `column:"calibration" doc:"Counts passes through the targets from 1"`
	Throws          int           `column:"after_throws" doc:"How many throws came before it, practice included"`
	Used            bool          `column:"used" doc:"It corrected gaze: it could be fitted, and no redo was better"`
	Targets         int           `column:"targets_seen" doc:"Targets for which the tracker gave gaze at least half of the time"`
	RawCentre       units.Degrees `column:"raw_centre_deg" decimals:"3" doc:"Mean error of raw gaze at targets within 10° of straight ahead"`
	RawPeriphery    units.Degrees `column:"raw_periphery_deg" decimals:"3" doc:"The same at the other targets"`
	Centre          units.Degrees `column:"centre_deg" decimals:"3" doc:"Mean error of corrected gaze at central targets, each held out of the fit"`
	Periphery       units.Degrees `column:"periphery_deg" decimals:"3" doc:"The same at the other targets"`
	Slipped         units.Degrees `column:"slipped_centre_deg" decimals:"3" doc:"Mean error at central targets under the calibration that was in use"`
	TimeInSeconds   float64       `column:"time_s" decimals:"3" doc:"Its middle, on the sitting's clock"`
	HomographyByRow []float64     `column:"homography" decimals:"6" doc:"The matrix, row by row, that takes raw gaze to corrected gaze"`
}

type fitted struct {
	calibration
	homography gaze.Homography
	// next is the calibration that took over from it with the headset left in place, or 0.
	next int
}

// calibrator is the state of the eye tracker's calibration. Calibrations are named by their numbers, and 0 is none.
type calibrator struct {
	order   *rand.Rand
	all     []fitted
	current int
	// best is the best pass so far of the calibration under way.
	best, passes int
	announced    bool

	targets   []units.Vec3
	fixations []gaze.Fixation
	started   units.Time
}

func (c *calibrator) breakOff() { c.best, c.passes, c.announced = 0, 0, false }

func (c *calibrator) correction() gaze.Homography { return c.homography(c.current) }

func (c *calibrator) homography(number int) gaze.Homography {
	if number == 0 {
		return gaze.Uncorrected()
	}
	return c.all[number-1].homography
}

// interpolated returns the correction at a time after a calibration, and the calibration that it leans toward.
func (c *calibrator) interpolated(number int, at units.Time) (correction gaze.Slippage, next int) {
	if number == 0 || c.all[number-1].next == 0 {
		return gaze.Slippage{Before: c.homography(number)}, 0
	}
	before := &c.all[number-1]
	after := &c.all[before.next-1]
	share := (at.Seconds() - before.TimeInSeconds) / (after.TimeInSeconds - before.TimeInSeconds)
	return gaze.Slippage{Before: before.homography, After: after.homography, Share: share}, before.next
}

// targets returns the grid, in the head's frame.
func (s *settings) targets() (grid []units.Vec3) {
	for _, distance := range s.Calibration.Distance {
		for _, y := range s.Calibration.Y {
			for _, x := range s.Calibration.X {
				grid = append(grid, units.Vec3{x, y, -distance})
			}
		}
	}
	return grid
}

// startCalibration shuffles the targets, so that the eye does not leave one early for the next.
func (t *task) startCalibration() {
	c := &t.calibrator
	c.announced, c.targets, c.fixations, c.started = false, t.targets(), nil, t.now
	c.order.Shuffle(len(c.targets), func(i, j int) { c.targets[i], c.targets[j] = c.targets[j], c.targets[i] })
	t.enter(calibrating, "")
}

func (t *task) advanceCalibration(stage protocol.Stage) {
	c, settle, length := &t.calibrator, t.Calibration.Settle.Duration(), t.Calibration.Sample.Duration()
	if !t.lasted(settle + length) {
		return
	}
	frames := int(length * resample.Rate / time.Second)
	samples := make([]units.Vec3, 0, frames)
	for i := range frames {
		if eye, known := t.streams.eye.At(t.since.Add(settle + resample.FrameTime(i))); known {
			samples = append(samples, eye)
		}
	}
	if 2*len(samples) >= frames {
		c.fixations = append(c.fixations, gaze.Fixation{Target: c.targets[0].Normalize(), Raw: gaze.Steady(samples)})
	}
	if c.targets = c.targets[1:]; len(c.targets) > 0 {
		t.enter(calibrating, "")
		return
	}
	if good := t.fitCalibration(stage); good || c.passes > t.Calibration.MaxRedos {
		t.acceptCalibration(stage)
	} else {
		t.enter(askingRedo, joinLines(t.words.Redo, t.words.RedoChoice))
	}
}

// fitCalibration finishes a pass, and reports whether it needs no redo.
func (t *task) fitCalibration(stage protocol.Stage) bool {
	c := &t.calibrator
	homography, err := gaze.Fit(c.fixations)
	raw, heldOut := gaze.Validate(c.fixations)
	pass := fitted{homography: homography, calibration: calibration{
		Participant: t.plan.Participant, Number: len(c.all) + 1, Throws: len(t.results), Targets: len(c.fixations),
		RawCentre: raw.Centre, RawPeriphery: raw.Periphery, Centre: heldOut.Centre, Periphery: heldOut.Periphery,
		Slipped: protocol.Unknown[units.Degrees](), TimeInSeconds: (c.started.Seconds() + t.now.Seconds()) / 2, HomographyByRow: homography.ByRow(),
	}}
	if c.current != 0 {
		pass.Slipped = c.correction().Accuracy(c.fixations).Centre
	}
	c.all, c.passes = append(c.all, pass), c.passes+1
	stage.Note("calibration", calibrationNote{pass.Number, c.fixations, pass.HomographyByRow})
	if err != nil || math.IsNaN(float64(pass.Centre)) {
		stage.Tell(fmt.Sprintf("Calibration %d failed with %d targets seen: check that the eye tracker sees the eyes, and repeat it.", pass.Number, pass.Targets), false)
		return false
	}
	if c.best == 0 || pass.Centre < c.all[c.best-1].Centre {
		c.best = pass.Number
	}
	stage.Tell(fmt.Sprintf("Calibration %d, %d targets seen: %.2f° in the centre and %.2f° in the periphery (uncorrected, %.2f° and %.2f°).",
		pass.Number, pass.Targets, pass.Centre, pass.Periphery, pass.RawCentre, pass.RawPeriphery), false)
	return pass.Centre <= t.Calibration.RedoAbove
}

type calibrationNote struct {
	Number     int             `json:"number"`
	Fixations  []gaze.Fixation `json:"fixations"`
	Homography []float64       `json:"homography"`
}

// acceptCalibration puts the best pass to use. If none could be fitted, the correction stays as it was.
func (t *task) acceptCalibration(stage protocol.Stage) {
	c := &t.calibrator
	if c.best != 0 {
		if c.current != 0 {
			c.all[c.current-1].next = c.best
		}
		c.current = c.best
		c.all[c.best-1].Used = true
	}
	c.best, c.passes = 0, 0
	t.proceed(stage)
}
