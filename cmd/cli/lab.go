package cli

import (
	"context"
	"os"

	"handeye/display/typeset"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/report"
	"handeye/sessions/rig"
	"handeye/sessions/station"
)

func newLab(own ownTasks) *sessions.Lab {
	return &sessions.Lab{WithHardware: withHardware, Tasks: own, Cast: cast, Covers: typeset.Covers, Report: report.Session, Console: consoleAt(""), Results: os.Stdout, Messages: os.Stderr}
}

// perform opens a rig, and runs a task that belongs to no session, such as a calibration, to its end.
func perform(ctx context.Context, r *rig.Rig, needs station.Needs, task protocol.Task) error {
	return withHardware(func(hardware station.Hardware) error {
		st, err := station.Open(r, needs, hardware)
		if err != nil {
			return err
		}
		defer st.Close()
		return st.Perform(ctx, task, os.Stderr)
	})
}
