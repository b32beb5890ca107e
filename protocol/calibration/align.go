package calibration

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/model/rigid"
	"handeye/protocol"
	"handeye/units"
)

const (
	// A place is the mean over alignHold, from alignWait after the key, whose press may shake the hand.
	alignWait = 200 * time.Millisecond
	alignHold = 500 * time.Millisecond
	// alignStraggle lets the last samples arrive.
	alignStraggle = 100 * time.Millisecond
	alignTimer    = 0
	// A hold needs so many valid samples, within this root mean square distance of their mean.
	alignSamples = 10
	alignSway    = 0.005
)

// AlignTask finds the rigid transform from a tracker's space to the screen, the room or the headset.
type AlignTask struct {
	plan  AlignPlan
	setup *protocol.Setup
	steps []alignStep
	shown *display.Scene

	// held and heads have an entry for each step that is done.
	held  []units.Vec3
	heads []units.Pose
	// from is when the hold began, or 0 between holds. The rest gather its samples.
	from               units.Time
	probes, headPlaces []units.Vec3
	headTurns          []units.Rotation

	fit     rigid.Fit
	problem error
}

// NewAlignTask returns the task for a plan that has passed its Check.
func NewAlignTask(plan AlignPlan) *AlignTask { return &AlignTask{plan: plan} }

// Begin implements protocol.Task. After a pause it goes on at the same step.
func (t *AlignTask) Begin(_ units.Time, setup *protocol.Setup, stage protocol.Stage) {
	t.setup, t.steps, t.from = setup, t.plan.steps(setup.Screen), 0
	stage.Animate(setup.Display.Headset) // a headset reports its pose and its button only with a frame
	t.show("", stage)
}

// InTrial implements protocol.Task.
func (*AlignTask) InTrial() bool { return false }

// Finished reports whether every step has been done.
func (t *AlignTask) Finished() bool { return t.steps != nil && len(t.held) == len(t.steps) }

// Handle implements protocol.Task.
func (t *AlignTask) Handle(e input.Event, stage protocol.Stage) {
	switch {
	case e.Kind == input.Frame:
		stage.Show(t.shown, e.Time)
	case t.from != 0 && e.Kind == input.Timer:
		t.from = 0
		t.show(t.endHold(), stage)
	case t.from != 0:
		t.gather(e)
	case e.IsPress(keyRepeat):
		t.held, t.heads = nil, nil
		t.show("", stage)
	case t.setup.GoesOn(e) && t.Finished():
		stage.End(t.problem == nil, t.Summary())
	case t.setup.GoesOn(e):
		t.from, t.probes, t.headPlaces, t.headTurns = e.Time.Add(alignWait), nil, nil, nil
		stage.SetTimer(alignTimer, t.from.Add(alignHold+alignStraggle))
		t.present("Keep still", stage)
	}
}

func (t *AlignTask) gather(e input.Event) {
	switch {
	case e.Kind != input.PoseSample || e.Invalid || e.Time < t.from || e.Time > t.from.Add(alignHold):
	case e.Source == AlignProbe:
		t.probes = append(t.probes, e.Pose.Position)
	case e.Source == input.Head:
		t.headPlaces, t.headTurns = append(t.headPlaces, e.Pose.Position), append(t.headTurns, e.Pose.Orientation)
	}
}

// endHold takes the hold, or says why it must be done again.
func (t *AlignTask) endHold() (complaint string) {
	place, sway := rigid.Mean(t.probes), 0.0
	for _, probe := range t.probes {
		sway += probe.Sub(place).LenSqr() / float64(len(t.probes))
	}
	switch {
	case len(t.probes) < alignSamples:
		return "The tracker did not see the " + t.plan.Thing + "."
	case t.plan.To == ToHeadset && len(t.headPlaces) == 0:
		return "The headset lost its own tracking."
	case math.Sqrt(sway) > alignSway && t.steps[len(t.held)].away == units.Vec3{}:
		return fmt.Sprintf("It moved by %.0f mm. If it was still, check the tracker's unit.", 1000*math.Sqrt(sway))
	}
	t.held = append(t.held, place)
	t.heads = append(t.heads, units.Pose{Position: rigid.Mean(t.headPlaces), Orientation: rigid.MeanRotation(t.headTurns)})
	if t.Finished() {
		t.fit, t.problem = t.plan.solve(t.steps, t.held, t.heads)
	}
	return ""
}

// show tells the experimenter too, who may be across the room from the screen or outside the headset.
func (t *AlignTask) show(complaint string, stage protocol.Stage) {
	var words string
	switch {
	case !t.Finished():
		keys := "space"
		if t.setup.Display.Headset {
			keys += " or the controller's trigger"
		}
		words = fmt.Sprintf("Step %d of %d\n%s,\nthen press %s.", len(t.held)+1, len(t.steps), t.steps[len(t.held)].words, keys)
	case t.problem == nil:
		words = t.Summary() + "\nSpace saves. R starts again."
	default:
		words = t.Summary() + "\nSpace gives up. R starts again."
	}
	if complaint != "" {
		words = complaint + "\n" + words
	}
	stage.Tell(words, false)
	t.present(words, stage)
}

func (t *AlignTask) present(words string, stage protocol.Stage) {
	screen := t.setup.Screen
	text := caption(screen, 0.5, words)
	text.Size *= 1.5
	t.shown = &display.Scene{Name: "align", Items: []display.Item{text}}
	if t.plan.To == ToScreen && len(t.held) < len(t.steps)-1 {
		at := t.steps[len(t.held)].place.Mul(100)
		t.shown.Items = append(t.shown.Items, cross(screen, units.Point{X: at[0], Y: at[1]}, 1, display.White))
	}
	stage.Show(t.shown, protocol.Soonest)
}

// Summary puts a finished alignment into words.
func (t *AlignTask) Summary() (summary string) {
	if misses := t.fit.Errors; misses != nil {
		worst := slices.Max(misses)
		summary = fmt.Sprintf("Residual %.1f mm over %d places; the worst is %.1f mm, at step %d.",
			1000*t.fit.Residual, len(misses), 1000*worst, 1+slices.Index(misses, worst))
	}
	if t.problem != nil {
		summary += "\nNot aligned: " + t.problem.Error() + "."
	}
	return strings.TrimSpace(summary)
}

// Result returns the alignment, or says why there is none.
func (t *AlignTask) Result() (input.Alignment, error) {
	if !t.Finished() {
		return input.Alignment{}, errors.New("the alignment was stopped before its end")
	}
	if t.problem != nil {
		return input.Alignment{}, t.problem
	}
	return alignmentOf(t.fit), nil
}
