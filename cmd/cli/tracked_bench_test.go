package cli

import (
	"cmp"
	"io"
	"math"
	"math/rand/v2"
	"os"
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

// tracked is a simulated person with a tracker on the finger and one on the eye, each at 1 kHz. The samples are
// made up: they sway, with noise in every digit, so that the journal packs them no better than real ones.
type tracked struct {
	protocol.Participant
	random *rand.Rand
	next   units.Time
}

func (p *tracked) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	p.Participant.See(scene, onset, act)
	// The samples must last until the next scene.
	for p.next = cmp.Or(p.next, onset); p.next < onset.Add(2*time.Second); p.next = p.next.Add(time.Millisecond) {
		sway, noise := math.Sin(float64(p.next)/3e8), 1e-4*p.random.NormFloat64()
		place := units.Vec3{0.1*sway + noise, 0.05*sway - noise, -0.3 + 0.1*sway + noise}
		e := input.Event{Time: p.next, Arrived: p.next.Add(time.Millisecond + time.Duration(p.random.IntN(1e5))), DeviceTime: int64(p.next)}
		finger, gaze := e, e
		finger.Kind, finger.Source = input.PoseSample, input.Finger
		finger.Pose = units.Pose{Position: place, Orientation: units.Rotation{W: 1, V: place}.Normalize()}
		gaze.Kind, gaze.Source, gaze.Vector = input.GazeSample, input.Gaze, place.Normalize()
		act(finger)
		act(gaze)
	}
}

// BenchmarkTrackedSession records a pointing session with two 1 kHz streams, on a virtual clock. `make bench` keeps
// such sessions, to time the commands that read them: HANDEYE_KEEP names the study, and HANDEYE_SET has its settings.
func BenchmarkTrackedSession(b *testing.B) {
	l := newLab(nil)
	l.Results, l.Messages, l.Report = io.Discard, io.Discard, nil
	l.Cast = func(task protocol.Task, header *journal.Session) (protocol.Participant, error) {
		person, err := cast(task, header)
		return &tracked{Participant: person, random: rand.New(rand.NewPCG(header.Plan.Seed, 0))}, err
	}
	settings := strings.Fields(cmp.Or(os.Getenv("HANDEYE_SET"), "design.blocks=1"))
	for b.Loop() {
		request, err := sessionFlags{Protocol: "pointing", Participant: "S", Data: cmp.Or(os.Getenv("HANDEYE_KEEP"), b.TempDir()), Set: settings}.request(nil)
		if err != nil {
			b.Fatal(err)
		}
		setup := sessions.VirtualSetup(request.Design.Protocol.Describe(), &rig.Rig{}, 0)
		setup.Streams = []string{input.Finger, input.Gaze}
		request.Simulation = &journal.Simulation{Virtual: setup}
		if err := l.Run(b.Context(), request); err != nil {
			b.Fatal(err)
		}
	}
}
