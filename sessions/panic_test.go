package sessions

import (
	"strings"
	"testing"

	"handeye/display"
	"handeye/input"
	"handeye/sessions/station"
	"handeye/units"
)

// brittle plays two trials, and panics in the third.
type brittle struct{ allocationWatch }

func (b *brittle) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	if b.allocationWatch.See(scene, onset, act); len(b.counts) == 3 {
		panic("a bug")
	}
}

func TestAPanicEndsTheSittingWithEveryTrialSaved(t *testing.T) {
	s, setup := openSession(t, 5, &brittle{})
	var said strings.Builder
	if err := s.sit(t.Context(), station.Virtual(setup), nil, &said); err == nil || !strings.Contains(said.String(), "brittle") {
		t.Fatalf("got %v, and no stack in:\n%s", err, &said)
	}
	if proof, err := verify(t.Context(), s.Dir); err != nil || !strings.Contains(proof, "Trials: 2;") {
		t.Fatalf("%s%v", proof, err)
	}
	if record, err := Read(s.Dir); err != nil || record.Sittings[0].Ending.Reason != "the task crashed: a bug" {
		t.Errorf("the reason was not recorded: %v", err)
	}
}
