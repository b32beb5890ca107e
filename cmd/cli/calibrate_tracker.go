package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"handeye/input"
	"handeye/internal/tomlfile"
	"handeye/protocol/calibration"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/units"
)

type calibrateTrackerCommand struct {
	Role string `arg:"" optional:"" help:"The role whose body you will move: finger, paddle, head or an extra. Its whole tracker is aligned."`
	rigFlags
	To          string     `enum:",screen,room,headset" default:"" placeholder:"screen|headset|room" help:"What to align to: screen (the default for a finger), headset (the default if the rig has one) or room."`
	Landmark    []landmark `sep:"none" placeholder:"X,Y,Z" help:"A known place in the room, in metres. Give four or more, as --landmark=-1,0,0. The default is a square metre of floor."`
	ToleranceMM float64    `name:"tolerance-mm" default:"10" help:"The largest residual that is saved."`
}

type landmark units.Vec3

func (l *landmark) UnmarshalText(text []byte) (err error) {
	parts := strings.Split(string(text), ",")
	for i := 0; i < len(l) && len(parts) == len(l) && err == nil; i++ {
		l[i], err = strconv.ParseFloat(strings.TrimSpace(parts[i]), 64)
	}
	if len(parts) != len(l) || err != nil || !(units.Vec3(*l).Len() < 1000) {
		return fmt.Errorf("%q is not a place: write x, y and z in metres, like 1,0,-0.5", text)
	}
	return nil
}

func (c *calibrateTrackerCommand) Run(ctx context.Context) error {
	r, err := c.load()
	if err != nil {
		return err
	}
	name, role, err := r.Trackers.Alignable(c.Role)
	if err != nil {
		return err
	}
	plan, err := c.plan(r, role)
	if err != nil {
		return err
	}
	needs := station.Needs{Spatial: plan.To == calibration.ToHeadset, Uncalibrated: true, Overrides: []string{station.OverrideSync}}
	if plan.To != calibration.ToScreen {
		needs.Overrides = append(needs.Overrides, station.OverrideGeometry)
	}
	bare := r.Bare()
	bare.Touch.Spec, bare.Trackers = rig.Pointer, input.Trackers{name: r.Trackers[name].Unaligned(role, calibration.AlignProbe)}

	task := calibration.NewAlignTask(plan)
	stopped := perform(ctx, bare, needs, task)
	alignment, err := task.Result()
	switch {
	case task.Finished() && err != nil:
		return fmt.Errorf("%w; %s is unchanged", err, r.Source.Path)
	case stopped != nil:
		return stopped
	}
	if err = tomlfile.ReplaceTable(r.Source.Path, "trackers."+name+".alignment", alignment); err == nil {
		fmt.Printf("%s\nSaved in %s\n", task.Summary(), r.Source.Path)
	}
	return err
}

func (c *calibrateTrackerCommand) plan(r *rig.Rig, role string) (calibration.AlignPlan, error) {
	plan := calibration.AlignPlan{To: c.To, Thing: role, ToleranceMM: c.ToleranceMM}
	for _, place := range c.Landmark {
		plan.Landmarks = append(plan.Landmarks, units.Vec3(place))
	}
	switch {
	case plan.To != "":
	case role == input.Finger && c.Landmark == nil:
		plan.To = calibration.ToScreen
	case r.Headset != nil && c.Landmark == nil:
		plan.To = calibration.ToHeadset
	default:
		plan.To = calibration.ToRoom
	}
	switch _, measured := r.Geometry(); {
	case !(c.ToleranceMM > 0):
		return plan, errors.New("--tolerance-mm must be above 0")
	case plan.To != calibration.ToRoom && c.Landmark != nil:
		return plan, errors.New("--landmark is only for --to room")
	case plan.To == calibration.ToHeadset && r.Headset == nil:
		return plan, fmt.Errorf("%s has no [headset] table: add one, or use --to room", r.Source.Path)
	case plan.To == calibration.ToScreen && !measured:
		return plan, unmeasured(r)
	case c.Landmark == nil:
		plan.Landmarks = calibration.FloorSquare()
	}
	return plan, plan.Check()
}
