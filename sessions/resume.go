package sessions

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"handeye/sessions/journal"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/sessions/web/feed"
)

// Resume goes on with a session at its next trial. An empty rig path or touch device means that of the last sitting.
func (l *Lab) Resume(ctx context.Context, dir, rigPath, touch string, overrides []string) error {
	s, err := open(ctx, dir, l.Cast, l.Messages, l.Tasks...)
	if err != nil {
		return err
	}
	defer s.close()
	if err := s.acceptLoss(l.Messages); err != nil {
		return err
	}
	defer s.report(l.Report, l.Messages)
	if s.Complete() {
		fmt.Fprintln(l.Messages, "The session is already complete. Its tables are up to date.")
		return l.conclude(s, s.writeDerivedFiles(l.Messages))
	}
	bench := Bench{Overrides: overrides}
	if bench.Rig, err = s.nextRig(rigPath, touch, l.Messages); err != nil {
		return err
	}
	return l.withStation(s.protocol, &s.Header, bench, dir, func(st *station.Station, console *feed.Feed) error {
		if st.HasStandIn() && s.Header.Simulated == nil {
			return errors.New("a recording or a simulated device cannot go on with a real person's session: name real devices with --rig or --touch")
		}
		fmt.Fprintf(l.Messages, "Resuming %s after %d trials.\n", dir, len(s.Trials))
		return l.conclude(s, s.sit(ctx, st, console, l.Messages))
	})
}

// nextRig reads the last sitting's rig file again, since it may have been calibrated meanwhile.
func (s *Session) nextRig(path, touch string, messages io.Writer) (*rig.Rig, error) {
	last := s.lastSitting()
	if path != "" || last == nil {
		return rig.Load(path, touch)
	}
	then := journal.Rig{Path: last.Rig.Path, Text: last.Rig.Text}
	load := func(touch string) (*rig.Rig, error) { return rig.Load(then.Path, touch) }
	if _, err := os.Stat(then.Path); err != nil && then.Path != "" {
		fmt.Fprintf(messages, "%s is gone, so the journal's copy of it is used.\n", then.Path)
		load = func(touch string) (*rig.Rig, error) {
			return rig.Parse(journal.Rig{Path: then.Path, Text: then.Text, Touch: touch})
		}
	}
	if touch != "" || last.Rig.Touch == "" {
		return load(touch)
	}
	// The last sitting's --touch holds, unless the file has since been given another device.
	now, nowErr := load("")
	if before, err := rig.Parse(then); nowErr == nil && err == nil && before.Touch.Spec != now.Touch.Spec {
		return now, nil
	}
	fmt.Fprintf(messages, "The touch device is %s, as --touch said in the last sitting.\n", last.Rig.Touch)
	return load(last.Rig.Touch)
}
