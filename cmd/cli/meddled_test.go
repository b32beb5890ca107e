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
	"handeye/sessions/rig"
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

// FuzzMeddledSession checks that no order of events makes a task crash, lose a trial, or fail to replay.
func FuzzMeddledSession(f *testing.F) {
	examples, _ := filepath.Glob("../../examples/*.toml")
	protocols := append([]string{"pointing", "catching"}, examples...)
	for which := range protocols {
		f.Add(uint8(which), uint64(which))
	}
	f.Fuzz(func(t *testing.T, which uint8, seed uint64) {
		const trials = 4
		design, err := sessions.LoadDesign(protocols[int(which)%len(protocols)], "", nil)
		if err != nil {
			t.Fatal(err)
		}
		left, data := 0, t.TempDir()
		lab := newLab(nil)
		lab.Report, lab.Results, lab.Messages = nil, io.Discard, io.Discard
		lab.Cast = func(task protocol.Task, header *journal.Session) (protocol.Participant, error) {
			person, err := cast(task, header)
			return meddler{person, rand.New(rand.NewPCG(seed, uint64(left))), &left}, err
		}
		left = 30
		simulation := &journal.Simulation{Virtual: sessions.VirtualSetup(design.Protocol.Describe(), &rig.Rig{}, 0)}
		err = lab.Run(t.Context(), sessions.Request{Design: design, Data: data, Participant: "P", Seed: &seed, Trials: trials, Simulation: simulation})
		dir := filepath.Join(data, "P", design.Name+"-01")
		for range 10 {
			// A stray key can leave the simulated person waiting for a screen that has passed.
			if err != nil && !strings.Contains(err.Error(), "will never do") {
				t.Fatal(err)
			}
			if _, err := sessions.Verify(dir); err != nil {
				t.Fatal(err)
			}
			if record, _ := sessions.Read(dir); record.Complete() {
				if len(record.Trials) < trials {
					t.Fatalf("it ended with %d trials", len(record.Trials))
				}
				return
			}
			left /= 2
			err = lab.Resume(t.Context(), dir, "", "", nil)
		}
		t.Fatalf("it was never finished: %v", err)
	})
}
