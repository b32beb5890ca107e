package catching

import (
	"slices"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/input/simulated/catcher"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/units"
)

// bench stands in for the loop and a display, so that tests can script any stream and any fault.
type bench struct {
	testing.TB
	task    *task
	setup   protocol.Setup
	sitting *protocol.Setup
	person  protocol.Participant
	now     units.Time
	pending []input.Event
	// tamper, if set, may change or drop each event that the person makes.
	tamper func(e *input.Event) (keep bool)
	// handle passes an event to the task.
	handle func(input.Event)

	scene    display.Scene
	timer    units.Time
	trials   []trial
	unsaved  int
	sounds   []display.Sound
	markers  []display.Marker
	told     []string
	computed []float32
	note     any
	complete bool
}

func load(t testing.TB, text string) *settings {
	t.Helper()
	p, err := Load(&tomlfile.File{Name: "test.toml", Text: []byte(text)})
	if err != nil {
		t.Fatal(err)
	}
	return p.(*settings)
}

func rig(rate units.Hertz, streams ...string) protocol.Setup {
	return protocol.Setup{
		Screen: units.Screen{WidthCM: 48, HeightCM: 27, DistanceCM: 50}, Display: display.Info{Period: rate.Period()},
		Touch: input.FractionMap(), Streams: streams, StartKey: input.KeySpace,
	}
}

func newBench(t testing.TB, text string, plan protocol.Plan, setup protocol.Setup) *bench {
	b := &bench{TB: t, task: load(t, text).NewTask(plan).(*task), setup: setup, now: units.Time(time.Hour)}
	b.sounds, b.markers = make([]display.Sound, 0, 64), make([]display.Marker, 0, 64)
	b.handle = func(e input.Event) { b.task.Handle(e, b) }
	b.begin()
	return b
}

// simulated returns a bench with a simulated catcher at 75 Hz.
func simulated(t testing.TB, text string, plan protocol.Plan) *bench {
	b := newBench(t, text, plan, rig(75, input.Head, input.Paddle, input.Gaze))
	b.person = catcher.New(plan.Random(protocol.ParticipantStream), input.KeySpace)
	return b
}

// begin opens a sitting, and goOn ends a pause.
func (b *bench) begin() {
	sitting := b.setup
	b.sitting = &sitting
	b.goOn()
}

func (b *bench) goOn() {
	b.pending, b.timer = b.pending[:0], 0
	b.task.Begin(b.now, b.sitting, b)
}

func (b *bench) Show(scene *display.Scene, _ units.Time) { b.scene.CopyFrom(scene) }
func (b *bench) DrawAhead(*display.Scene)                {}
func (b *bench) Animate(bool)                            {}
func (b *bench) SetTimer(_ int, at units.Time)           { b.timer = at }
func (b *bench) CancelTimer(int)                         { b.timer = 0 }
func (b *bench) Record(row any)                          { b.trials, b.unsaved = append(b.trials, *row.(*trial)), b.unsaved+1 }
func (b *bench) Computed() []float32                     { return b.computed }
func (b *bench) AwaitSaved()                             { b.unsaved = 0 }
func (b *bench) Note(_ string, value any)                { b.note = value }
func (b *bench) Tell(line string, _ bool)                { b.told = append(b.told, line) }
func (b *bench) Mark(marker display.Marker)              { b.markers = append(b.markers, marker) }
func (b *bench) Play(sound display.Sound)                { b.sounds = append(b.sounds, sound) }
func (b *bench) End(complete bool, _ string)             { b.complete = complete }

func (b *bench) Compute(f protocol.Function, arguments []float32) {
	b.computed = f.Apply(b.computed[:0], arguments)
	b.pending = append(b.pending, input.Event{Kind: input.Computed, Time: b.now, Arrived: b.now + 1})
}

func (b *bench) act(e input.Event) {
	if b.tamper == nil || b.tamper(&e) {
		b.pending = append(b.pending, e)
	}
}

// frame delivers what has arrived, and makes the next frame, which appears late by so many refreshes.
func (b *bench) frame(late int) {
	b.pending = slices.DeleteFunc(b.pending, func(e input.Event) bool {
		if e.Arrived <= b.now {
			b.handle(e)
		}
		return e.Arrived <= b.now
	})
	period := b.setup.Display.Period
	b.handle(input.Event{Kind: input.Frame, Time: b.now.Add(period)})
	b.now = b.now.Add(time.Duration(1+late) * period)
	b.handle(input.Event{Kind: input.Shown, Time: b.now, ID: late})
	if b.scene.Name == string(ready) && b.unsaved > 0 {
		b.Fatal("a throw was offered before the last was saved")
	}
	if b.person != nil {
		b.person.See(&b.scene, b.now, b.act)
	}
}

func (b *bench) runUntil(done func() bool) {
	b.Helper()
	for start := b.now; !done(); b.frame(0) {
		if b.now.Sub(start) > 3*time.Hour {
			b.Fatalf("stuck in scene %q", b.scene.Name)
		}
	}
}

func (b *bench) runTo(name phase) {
	b.Helper()
	b.runUntil(func() bool { return b.scene.Name == string(name) })
}
func (b *bench) runToEnd() { b.Helper(); b.runUntil(func() bool { return b.complete }) }

func (b *bench) runFor(d time.Duration) {
	end := b.now.Add(d)
	b.runUntil(func() bool { return b.now >= end })
}

func (b *bench) key(kind input.Kind) {
	b.handle(input.Event{Kind: kind, Name: input.KeySpace, Time: b.now, Arrived: b.now})
}

// hold presses the key for a while.
func (b *bench) hold(d time.Duration) {
	b.frame(0)
	b.key(input.KeyDown)
	b.runFor(d)
	b.key(input.KeyUp)
	b.frame(0)
}

func (b *bench) solid(name string) (display.Solid, bool) {
	for _, solid := range b.scene.World.Solids {
		if solid.Name == name {
			return solid, true
		}
	}
	return display.Solid{}, false
}

func (b *bench) message() string { return b.scene.Items[len(b.scene.Items)-1].Text }
