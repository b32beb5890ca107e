package cli

import (
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/rig"
	"handeye/sessions/station"
	"handeye/units"
)

// meddler adds to a simulated person every kind of event that a rig can send, at any moment.
type meddler struct {
	protocol.Participant
	*rand.Rand
	left *int
}

func pick[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func (m meddler) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	m.Participant.See(scene, onset, act)
	send := func(after time.Duration, e input.Event) {
		e.Arrived = onset.Add(after)
		e.Time = e.Arrived.Add(-pick(m.Rand, 0, 0, 10*time.Millisecond, 200*time.Millisecond))
		act(e)
	}
	if scene.Name == protocol.ScenePaused {
		send(time.Second, input.Event{Kind: input.GoOnAsked})
	}
	oneIn := 2
	if !scene.World.IsZero() {
		oneIn = 60 // such scenes come on every refresh
	}
	if *m.left == 0 || m.IntN(oneIn) > 0 {
		return
	}
	*m.left--
	after, e := time.Duration(m.Int64N(int64(time.Second))), m.event()
	send(after, e)
	if e.Kind == input.DeviceLost {
		send(after+time.Duration(m.Int64N(int64(2*time.Second))), input.Event{Kind: input.DeviceFound, Source: e.Source})
	}
}

func (m meddler) event() input.Event {
	number := func() float64 { return pick(m.Rand, m.Float64(), m.Float64(), 0, -1e9, math.MaxFloat32) }
	e := input.Event{
		Kind: pick(m.Rand, input.TouchDown, input.TouchDown, input.TouchMove, input.TouchUp, input.Hover, input.KeyDown, input.KeyDown, input.KeyUp,
			input.PoseSample, input.GazeSample, input.LightOn, input.DeviceLost, input.Overflow, input.Notice, input.Stop,
			input.PauseAsked, input.GoOnAsked, input.Remark),
		Source: pick(m.Rand, input.Touch, input.Keyboard, input.Buttons, input.Head, input.Paddle, input.Gaze, input.Finger, input.Display, input.Window),
		Name:   pick(m.Rand, input.KeySpace, input.KeyEscape, input.KeyEnter, input.KeyBackspace, "left", "f", "j", "1", "button1"),
		ID:     m.IntN(3), X: number(), Y: number(), Vector: units.Vec3{number(), number(), number()}, Invalid: m.IntN(4) == 0, Uncertain: m.IntN(4) == 0,
	}
	e.Pose.Position = e.Vector
	return e
}

const (
	meddledTrials   = 4
	meddledSittings = 10
)

// meddledDesigns returns every built-in task and example. Catching's idle stretches are cut short.
func meddledDesigns(t testing.TB) (designs []*sessions.Design) {
	examples, _ := filepath.Glob("../../examples/*.toml")
	changes := map[string][]string{"catching": {"timing.trial_ms=2400", "calibration.distance_m=[2]", "calibration.settle_ms=300", "calibration.sample_ms=100", "calibration.max_redos=1"}}
	for _, name := range append([]string{"pointing", "catching"}, examples...) {
		design, err := sessions.LoadDesign(name, "", changes[name])
		if err != nil {
			t.Fatal(err)
		}
		designs = append(designs, design)
	}
	return designs
}

func meddling(seed uint64, left *int) sessions.Cast {
	return func(task protocol.Task, header *journal.Session) (protocol.Participant, error) {
		person, err := cast(task, header)
		return meddler{person, rand.New(rand.NewPCG(seed, uint64(*left))), left}, err
	}
}

// mustGoOn allows that a stray key leaves the simulated person waiting for a screen that has passed.
func mustGoOn(t *testing.T, err error) {
	t.Helper()
	if err != nil && !strings.Contains(err.Error(), "will never do") {
		t.Fatal(err)
	}
}

func TestAMeddledSessionIsStoredWholeAndResumes(t *testing.T) {
	for i, design := range meddledDesigns(t) {
		left, seed, data := 30, uint64(i), t.TempDir()
		lab := newLab(nil)
		lab.Report, lab.Results, lab.Messages, lab.Cast = nil, io.Discard, io.Discard, meddling(seed, &left)
		simulation := &journal.Simulation{Virtual: sessions.VirtualSetup(design.Protocol.Describe(), &rig.Rig{}, 0)}
		mustGoOn(t, lab.Run(t.Context(), sessions.Request{Design: design, Data: data, Participant: "P", Seed: &seed, Trials: meddledTrials, Simulation: simulation}))
		dir := filepath.Join(data, "P", design.Name+"-01")
		for sitting := 1; ; sitting++ {
			if err := sessions.VerifyAll(t.Context(), dir, io.Discard, io.Discard); err != nil {
				t.Fatal(err)
			}
			if record, _ := sessions.Read(dir); record.Complete() && len(record.Trials) >= meddledTrials {
				break
			} else if record.Complete() || sitting == meddledSittings {
				t.Fatalf("%s has %d trials after %d sittings", design.Name, len(record.Trials), sitting)
			}
			left /= 2
			mustGoOn(t, lab.Resume(t.Context(), dir, "", "", nil))
		}
	}
}

// shadow is a recorder that at once replays each step through a second task.
type shadow struct {
	*loop.Loop
	sitting *journal.Sitting
	columns []protocol.Column
	trials  int
	err     error
}

func (s *shadow) Add(step *journal.Step) {
	if s.trials += len(step.Trials); s.err == nil {
		s.err = s.Replay(step, s.sitting, s.columns)
	}
	if step.Scene != nil && step.Event.Time.Sub(s.sitting.Clock) > 30*time.Minute {
		panic("the session is stuck at the scene " + step.Scene.Name) // an animated one would go on for ever
	}
}

func (*shadow) Await() error { return nil }

// FuzzMeddledSession checks that no order of events makes a task crash, lose a trial, or fail to replay. It keeps off
// the disk, which would take most of its time.
func FuzzMeddledSession(f *testing.F) {
	designs := meddledDesigns(f)
	for which := range designs {
		f.Add(uint8(which), uint64(which))
	}
	f.Add(uint8(1), uint64(3048915)) // a stray key holds the ball
	f.Fuzz(func(t *testing.T, which uint8, seed uint64) {
		p, left := designs[int(which)%len(designs)].Protocol, 30
		description := p.Describe()
		header := &journal.Session{Task: description.Task, Plan: protocol.Plan{Seed: seed, Trials: meddledTrials}, Simulated: &journal.Simulation{}}
		if len(description.Orders) > 0 {
			header.Plan.Order = description.Orders[0]
		}
		task := p.NewTask(header.Plan)
		person, err := meddling(seed, &left)(task, header)
		mustGoOn(t, err)
		live := loop.New(task, loop.Options{Participant: person})
		replayed := &shadow{Loop: loop.New(p.NewTask(header.Plan), loop.Options{}), columns: description.Columns}
		for range meddledSittings {
			st := station.Virtual(*sessions.VirtualSetup(description, &rig.Rig{}, 0))
			replayed.sitting = &journal.Sitting{Clock: st.Ends.Clock.Now(), Setup: st.Setup}
			outcome, err := st.Play(t.Context(), live, replayed.sitting.Clock, replayed, io.Discard)
			mustGoOn(t, replayed.err)
			if mustGoOn(t, err); outcome.Complete {
				if replayed.trials < meddledTrials {
					t.Fatalf("it ended with %d trials", replayed.trials)
				}
				return
			}
			left /= 2
		}
		t.Fatal("it was never finished")
	})
}
