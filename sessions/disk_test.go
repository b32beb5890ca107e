package sessions

import (
	"strings"
	"testing"

	"handeye/sessions/journal"
)

func TestAFailedWriteStopsTheSessionBeforeTheNextTrial(t *testing.T) {
	watch := &allocationWatch{}
	s, st, recorder := startSitting(t, 5, watch)
	if err := recorder.journalFile.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := s.loop.Run(st.Ends.Clock.Now(), &st.Setup, st.Ends)
	if err == nil || !strings.Contains(err.Error(), "cannot be saved") || len(watch.counts) != 1 {
		t.Errorf("%d trials ran, and then: %v", len(watch.counts), err)
	}
	if recorder.finish(&journal.Ending{}, 0) == nil || len(s.Trials) > 0 {
		t.Errorf("%d trials were counted as saved", len(s.Trials))
	}
}
