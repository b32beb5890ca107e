package cli

import (
	"context"
	"errors"
	"fmt"

	"handeye/internal/tomlfile"
	"handeye/protocol/calibration"
	"handeye/sessions/rig"
	"handeye/sessions/station"
)

type gammaCommand struct {
	Rig string `placeholder:"FILE" help:"The rig file. The default is rig.toml, if there is one here."`
}

func (c *gammaCommand) Run(ctx context.Context) error {
	r, err := rigFlags{Rig: c.Rig, Touch: rig.Pointer}.load()
	if err != nil {
		return err
	}
	if r.Source.Path == "" {
		return errors.New("there is no rig file to save the readings in: write one with `handeye new rig`, or name it with --rig")
	}
	r.Screen.Gamma = calibration.Uncorrected()
	task := &calibration.GammaTask{}
	err = perform(ctx, r.Bare(), station.Needs{Overrides: []string{station.OverrideSync, station.OverrideGeometry}}, task)
	readings := task.Readings()
	fmt.Printf("levels     %v\nluminances %v\n", readings.Levels, readings.Luminances)
	if err != nil {
		return err
	}
	typed := &tomlfile.File{Name: "not saved", Generated: true}
	if readings.Check(typed, "screen.gamma"); typed.Err() != nil {
		return typed.Err()
	}
	if err = tomlfile.ReplaceTable(r.Source.Path, "screen.gamma", readings); err == nil {
		fmt.Println("Saved in", r.Source.Path)
	}
	return err
}
