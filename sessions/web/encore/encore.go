// Package encore shows a session's scenes again on a rig, with the real renderer.
package encore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"handeye/display"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/sessions/web/archive"
	"handeye/units"
)

// The slowest and the fastest speed.
const (
	slowest = 0.1
	fastest = 10
)

// Options say where and how a session is shown.
type Options struct {
	// At is the time in the session at which to begin.
	At, Speed float64
	Rig       *rig.Rig
	Hardware  station.Hardware
	Messages  io.Writer
}

// Show plays a session until its end, or until it is stopped. It records nothing, reads no device and sends no trigger.
func Show(ctx context.Context, session *archive.Archive, o Options) error {
	if !(o.Speed >= slowest && o.Speed <= fastest) {
		return fmt.Errorf("--speed must be from %v to %v", slowest, fastest)
	}
	overview := session.Overview()
	if len(overview.Sittings) == 0 {
		return errors.New("the session never began, so it has nothing to show")
	}
	r := *o.Rig
	r.Trigger, r.Markers.LSL = display.TriggerOptions{}, ""
	if _, stated := r.Geometry(); !stated {
		monitor, err := o.Hardware.Monitor(r.Screen.Monitor)
		if err != nil {
			return err
		}
		screen := enclosing(overview.Sittings[0].Setup.Screen, monitor)
		r.Screen.WidthCM, r.Screen.HeightCM, r.Screen.DistanceCM = screen.WidthCM, screen.HeightCM, screen.DistanceCM
	}
	description := session.Description
	st, err := station.Open(&r, station.Needs{
		Spatial: description.Spatial, Animated: true, Font: session.Header.Files[description.Font],
		Media: display.Media{Images: description.Media.Images}, Simulated: true, Overrides: []string{station.OverrideSync},
	}, o.Hardware)
	if err != nil {
		return err
	}
	defer st.Close()
	fmt.Fprintln(o.Messages, "Space holds, left and right go by trial, up and down change the speed, and Q ends.")
	p := newPlayer(session, overview, o.At, o.Speed)
	err = st.Perform(ctx, p, o.Messages)
	if p.failure == nil && ctx.Err() != nil {
		return nil
	}
	return cmp.Or(p.failure, err)
}

// enclosing returns a screen of the monitor's shape that just holds the recorded one.
func enclosing(recorded units.Screen, monitor display.Monitor) units.Screen {
	shape := float64(monitor.WidthPx) / float64(monitor.HeightPx)
	width := max(recorded.WidthCM, recorded.HeightCM*shape)
	return units.Screen{WidthCM: width, HeightCM: width / shape, DistanceCM: recorded.DistanceCM}
}
