package sessions

import (
	"errors"
	"io"
	"runtime"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/units"
)

// allocationWatch plays trials, and counts what the whole program allocates from fixation to the target's end.
type allocationWatch struct {
	memory runtime.MemStats
	before uint64
	counts []uint64
}

func (w *allocationWatch) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	at := func(kind input.Kind, after time.Duration) {
		act(input.Event{Kind: kind, Name: input.KeySpace, Time: onset.Add(after), Arrived: onset.Add(after)})
	}
	switch scene.Name {
	case protocol.SceneInstructions:
		at(input.KeyDown, time.Second)
	case "fixation":
		at(input.KeyDown, time.Second)
		at(input.Hover, 1200*time.Millisecond)
		at(input.TouchDown, 1600*time.Millisecond)
		runtime.ReadMemStats(&w.memory)
		w.before = w.memory.Mallocs
	case "blank":
		runtime.ReadMemStats(&w.memory)
		w.counts = append(w.counts, w.memory.Mallocs-w.before)
	}
}

// openSession returns a new pointing session that is recorded as a real one is, and a rig for it.
func openSession(t testing.TB, trials int, person protocol.Participant) (*Session, protocol.Setup) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	design, err := LoadDesign("pointing", "", nil)
	must(err)
	description := design.Protocol.Describe()
	header := &journal.Session{
		Task: description.Task, Rules: description.Rules, Protocol: `task = "pointing"`, Columns: description.Columns,
		Plan: protocol.Plan{Participant: "P", Trials: trials}, Simulated: &journal.Simulation{},
	}
	dir, err := create(t.TempDir(), design.Name, header, description.Orders, false)
	must(err)
	s, err := open(t.Context(), dir, func(protocol.Task, *journal.Session) (protocol.Participant, error) { return person, nil }, io.Discard)
	must(err)
	t.Cleanup(s.close)
	return s, *VirtualSetup(description, &rig.Rig{}, 0)
}

func allocationsPerTrial(t testing.TB, trials int) []uint64 {
	watch := &allocationWatch{counts: make([]uint64, 0, trials)}
	s, setup := openSession(t, trials, watch)
	recorder, err := startRecorder(&s.Record, &Sitting{}, false, func(string) {}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	st := station.Virtual(setup)
	st.Ends.Tell, st.Ends.Recorder = func(loop.Line) {}, recorder
	_, err = s.loop.Run(st.Ends.Clock.Now(), &st.Setup, st.Ends)
	if err = errors.Join(err, recorder.finish(&journal.Ending{}, 0)); err != nil {
		t.Fatal(err)
	}
	return watch.counts
}

func TestATrialAllocatesNothing(t *testing.T) {
	counts := allocationsPerTrial(t, 20)
	clean := 0
	for _, count := range counts {
		if count == 0 {
			clean++
		}
	}
	// The count is the whole process's, and the runtime now and then allocates for itself.
	if clean < 16 {
		t.Errorf("allocations in each trial: %v", counts)
	}
}

func BenchmarkFramePath(b *testing.B) {
	var total, trials float64
	for b.Loop() {
		for _, count := range allocationsPerTrial(b, 300) {
			total, trials = total+float64(count), trials+1
		}
	}
	b.ReportMetric(total/trials, "allocations/trial")
}
