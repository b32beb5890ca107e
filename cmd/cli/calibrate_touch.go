package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"handeye/internal/tomlfile"
	"handeye/protocol/calibration"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/units"
)

type calibrateTouchCommand struct {
	rigFlags
	Tolerance units.Degrees `default:"1" help:"How far, in degrees, a validation touch may land from its cross."`
}

func (c *calibrateTouchCommand) Run(ctx context.Context) error {
	r, err := c.load()
	if err != nil {
		return err
	}
	switch _, measured := r.Geometry(); {
	case !(c.Tolerance > 0 && c.Tolerance <= 20):
		return errors.New("--tolerance must be above 0 and at most 20 degrees")
	case r.Source.Path == "":
		return errors.New("there is no rig file to save the calibration in: write one with `handeye new rig`, or name yours with --rig")
	case !measured:
		return unmeasured(r)
	case r.UsesPointer():
		return errors.New("the pointer is calibrated by the desktop: set touch.device in the rig file to a string from `handeye devices`")
	}
	task := calibration.NewTouchTask(c.Tolerance)
	stopped := perform(ctx, r.Bare(), station.Needs{Uncalibrated: true, Overrides: []string{station.OverrideSync}}, task)
	if !task.Finished() {
		return stopped
	}
	return saveTouchCalibration(r, task, time.Now().Truncate(time.Second))
}

func unmeasured(r *rig.Rig) error {
	return fmt.Errorf("%s does not give the screen's size: fill in width_cm, height_cm and distance_cm under [screen]", r.Source.Path)
}

// saveTouchCalibration keeps the picture of a failure too, since that is what shows the cause.
func saveTouchCalibration(r *rig.Rig, task *calibration.TouchTask, now time.Time) error {
	path := r.Source.Path
	picture, pictureErr := task.PNG(r.Touch.Spec + ", " + now.Format(time.DateTime))
	if picture != nil {
		name := strings.TrimSuffix(path, filepath.Ext(path)) + now.Format(".calibration-20060102-150405.png")
		if pictureErr = os.WriteFile(name, picture, 0o666); pictureErr == nil {
			fmt.Println("The picture is", name)
		}
	}
	result, err := task.Result()
	if err != nil {
		return fmt.Errorf("%w\n%s is unchanged", err, path)
	}
	result.Date, result.Device = now, r.Touch.Spec
	if err = tomlfile.ReplaceTable(path, "touch.calibration", result); err == nil {
		fmt.Printf("%s\nSaved in %s\n", task.Summary(), path)
	}
	return cmp.Or(err, pictureErr)
}
