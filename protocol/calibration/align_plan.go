package calibration

import (
	"errors"
	"fmt"
	"math"

	"handeye/input"
	"handeye/model/rigid"
	"handeye/units"
)

// AlignProbe is the source of the unaligned poses that an AlignTask reads.
const AlignProbe = "probe"

// What a tracker can be aligned to.
const (
	// ToScreen puts the origin at the screen's centre, with x right, y up and z towards the participant.
	ToScreen = "screen"
	// ToRoom uses landmarks whose places are known.
	ToRoom = "room"
	// ToHeadset uses the headset's own tracking, with the body fixed anywhere on the headset.
	ToHeadset = "headset"
)

// AlignPlan says how a tracker is to be aligned.
type AlignPlan struct {
	To string
	// Thing is what the instructions call the tracked body.
	Thing string
	// Landmarks are for ToRoom, in metres.
	Landmarks []units.Vec3
	// ToleranceMM is the largest residual that passes.
	ToleranceMM float64
}

// FloorSquare returns landmarks that a tape measure can lay out: a square metre of floor, right of and ahead of the origin.
func FloorSquare() []units.Vec3 { return []units.Vec3{{0, 0, 0}, {1, 0, 0}, {1, 0, -1}, {0, 0, -1}} }

// Check refuses landmarks that could not settle an alignment or show its error.
func (p AlignPlan) Check() error {
	const fewest, most = 4, 50
	if p.To != ToRoom {
		return nil
	}
	if _, err := rigid.Kabsch(p.Landmarks, p.Landmarks); err != nil || len(p.Landmarks) < fewest || len(p.Landmarks) > most {
		return fmt.Errorf("give from %d to %d landmarks that do not lie on one line", fewest, most)
	}
	return nil
}

// alignStep is one place at which the body is held still.
type alignStep struct {
	words string
	// place is where that is, unless the headset tells. In the last step of a flat plan it is where to start from.
	place units.Vec3
	// away is the direction in which that last step leaves the plane. A mirrored tracker fits a plane as well as a
	// sound one, and only this shows it up.
	away units.Vec3
}

func (p AlignPlan) steps(screen units.Screen) (steps []alignStep) {
	switch p.To {
	case ToScreen:
		for _, at := range lattice(screen, []float64{0.1, 0.5, 0.9}, []float64{0.12, 0.88}) {
			steps = append(steps, alignStep{words: "Hold the " + p.Thing + " on the centre of the cross", place: units.Vec3{at.X / 100, at.Y / 100, 0}})
		}
		return append(steps, alignStep{words: "Hold the " + p.Thing + " about 20 cm in front of the screen", away: units.Vec3{0, 0, 1}})
	case ToRoom:
		for _, at := range p.Landmarks {
			steps = append(steps, alignStep{words: fmt.Sprintf("Hold the %s on the mark at\nx %g m (right), y %g m (up), z %g m (back)", p.Thing, at[0], at[1], at[2]), place: at})
		}
		return append(steps, alignStep{words: "Hold the " + p.Thing + " about half a metre above the first mark", place: p.Landmarks[0], away: units.Vec3{0, 1, 0}})
	}
	for _, words := range []string{
		"Stand in the middle and look ahead", "Step to the left and look left", "Step forward and look up", "Crouch and look ahead",
		"Stand, step to the right and look right", "Step back and look down", "Crouch and look right", "Stand and tilt your head to one side",
	} {
		steps = append(steps, alignStep{words: "Keep the " + p.Thing + "'s sensor fixed to the headset.\n" + words})
	}
	return steps
}

// solve fits what was held at each step. The fit is returned with an error too, if there is one to show.
func (p AlignPlan) solve(steps []alignStep, held []units.Vec3, heads []units.Pose) (fit rigid.Fit, err error) {
	last := len(steps) - 1
	if p.To == ToHeadset {
		fit, _, err = rigid.Carried(held, heads)
	} else {
		var places []units.Vec3
		for _, step := range steps[:last] {
			places = append(places, step.place)
		}
		fit, err = rigid.Kabsch(held[:last], places)
	}
	const scaleTolerance, leastAway = 0.15, 0.03
	switch away := fit.Transform.Apply(held[last]).Sub(steps[last].place).Dot(steps[last].away); {
	case err != nil:
		return fit, fmt.Errorf("%w; follow each instruction, and check that the rig file names the body that was moved", err)
	case math.Abs(fit.Scale-1) > scaleTolerance:
		return fit, fmt.Errorf("the tracker's distances are %.3g times the true ones: check its unit, and the sizes that you measured", fit.Scale)
	case 1000*fit.Residual > p.ToleranceMM:
		return fit, fmt.Errorf("the residual is over %g mm: check each place, offset_m, axes and the tracker's own calibration", p.ToleranceMM)
	case p.To != ToHeadset && away < -leastAway:
		return fit, errors.New("the tracker's space is mirrored: reverse one of its axes in the rig file")
	case p.To != ToHeadset && away < leastAway:
		return fit, errors.New("the last place was not clear of the others: move well away in that step")
	}
	return fit, nil
}

func alignmentOf(fit rigid.Fit) input.Alignment {
	micro := func(values ...float64) []float64 {
		for i, value := range values {
			values[i] = math.Round(value*1e6)/1e6 + 0 // adding 0 makes -0 plain 0
		}
		return values
	}
	at, turn := fit.Transform.Position, fit.Transform.Orientation
	return input.Alignment{Position: micro(at[:]...), Rotation: micro(turn.V[0], turn.V[1], turn.V[2], turn.W), ResidualMM: hundredths(1000 * fit.Residual)}
}
