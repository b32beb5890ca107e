package sessions

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"handeye/sessions/journal"
	"handeye/sessions/station"
)

func TestARememberedTouchDeviceYieldsToAChangedRigFile(t *testing.T) {
	const then = "touch.device = 'elo:/dev/a'"
	path := filepath.Join(t.TempDir(), "rig.toml")
	s := &Session{Record: Record{Sittings: []*Sitting{{Sitting: journal.Sitting{Rig: journal.Rig{Path: path, Text: then, Touch: "pointer"}}}}}}
	for _, c := range []struct{ now, flag, want string }{
		{then + " # edited", "", "pointer"}, {"touch.device = 'elo:/dev/b'", "", "elo:/dev/b"}, {then, "elo:/dev/c", "elo:/dev/c"},
	} {
		if err := os.WriteFile(path, []byte(c.now), 0o666); err != nil {
			t.Fatal(err)
		}
		var said strings.Builder
		r, err := s.nextRig("", c.flag, &said)
		if err != nil || r.Touch.Spec != c.want || strings.Contains(said.String(), "--touch") != (c.want == "pointer") {
			t.Errorf("%+v: got %+v, %v; said %q", c, r, err, &said)
		}
	}
}

func TestAFailureBeforeTheFirstSittingIsReported(t *testing.T) {
	failure := errors.New("the disk is full")
	if err := (&Lab{Results: io.Discard, Messages: io.Discard}).conclude(&Session{}, failure); !errors.Is(err, failure) {
		t.Error(err)
	}
}

func TestASittingWhoseTableCannotBeMendedRunsNoTrialAndRecordsWhy(t *testing.T) {
	s, setup := openSession(t, 5, &allocationWatch{})
	if err := os.Mkdir(filepath.Join(s.Dir, TrialsFile), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := s.sit(t.Context(), station.Virtual(setup), nil, io.Discard); err == nil || !strings.Contains(err.Error(), "cannot begin") {
		t.Fatalf("got %v", err)
	}
	if _, err := readSummary(s.Dir); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("session.json was written: %v", err)
	}
	if record, err := Read(s.Dir); err != nil || len(record.Trials) > 0 || !strings.Contains(record.Sittings[0].Ending.Reason, TrialsFile) {
		t.Errorf("a trial was run, or the reason not recorded: %v", err)
	}
}
