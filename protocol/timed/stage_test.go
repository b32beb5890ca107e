package timed

import (
	"fmt"
	"io/fs"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"handeye/display"
	"handeye/input"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/units"
)

type files map[string]string

func load(text string, named files) (*Study, error) {
	p, err := Load(&tomlfile.File{Name: "study.toml", Text: []byte(text)})
	if err != nil {
		return nil, err
	}
	s := p.(*Study)
	return s, s.ReadFiles(func(name string) ([]byte, error) {
		if content, ok := named[name]; ok {
			return []byte(content), nil
		}
		return nil, fs.ErrNotExist
	})
}

func setupAt(rate units.Hertz) *protocol.Setup {
	return &protocol.Setup{
		Screen: units.Screen{WidthCM: 40, HeightCM: 30, DistanceCM: 50}, Touch: input.FractionMap(), StartKey: "space", Streams: []string{input.Gaze},
		Display: display.Info{Period: rate.Period(), Onsets: display.OnsetsVirtual, WidthPx: 800, HeightPx: 600},
	}
}

// row is a trial, by column.
type row map[string]any

// bench plays a study on the real loop, with a virtual clock and a scripted person.
type bench struct {
	*loop.Virtual
	t     testing.TB
	study *Study
	setup *protocol.Setup
	plan  protocol.Plan
	task  *Task
	// on says what the person does as a scene of that name first appears. Texts are dismissed by default.
	on map[string]func(*actor)
	// person, if set, plays instead.
	person protocol.Participant
	// drops says whether the scene being presented comes a refresh late.
	drops func(*display.Scene) bool

	queue   *input.Queue
	drawn   display.Scene
	last    string
	rows    []row
	scenes  []display.Scene
	onsets  []units.Time
	markers []display.Marker
	sounds  []display.Sound
}

// newBench runs the study as it would be read back from a session.
func newBench(t testing.TB, text string, named files) *bench {
	t.Helper()
	written, err := load(text, named)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := toml.Marshal(written)
	if err != nil {
		t.Fatal(err)
	}
	study, err := load(string(stored), named)
	if err != nil {
		t.Fatalf("%v, in the stored form:\n%s", err, stored)
	}
	return &bench{t: t, study: study, setup: setupAt(100), plan: protocol.Plan{Seed: 1}, on: map[string]func(*actor){}, queue: input.NewQueue()}
}

func (b *bench) run() []row {
	b.t.Helper()
	if _, err := b.study.Suit(b.setup); err != nil {
		b.t.Fatal(err)
	}
	b.Virtual, b.task = loop.NewVirtual(b.setup.Display.Period), b.study.NewTask(b.plan).(*Task)
	_, err := loop.New(b.task, loop.Options{Participant: b}).Run(b.Now(), b.setup, loop.Ends{
		Clock: b, Surface: b, Queue: b.queue, Recorder: b, Speaker: b, Markers: []display.MarkerSink{b}, Tell: func(loop.Line) {},
	})
	if err != nil {
		b.t.Fatalf("after %d trials, at %q: %v", len(b.rows), b.last, err)
	}
	return b.rows
}

func (b *bench) Draw(scene *display.Scene) error {
	b.drawn.CopyFrom(scene)
	return nil
}

func (b *bench) Present() (units.Time, error) {
	if b.drops != nil && b.drops(&b.drawn) {
		_, _ = b.Virtual.Present()
	}
	return b.Virtual.Present()
}

func (b *bench) Add(step *journal.Step) {
	for _, cells := range step.Trials {
		r := row{}
		for i, c := range b.study.columns {
			r[c.Name] = cells[i]
		}
		b.rows = append(b.rows, r)
	}
}

func (*bench) Await() error               { return nil }
func (b *bench) Send(m display.Marker)    { b.markers = append(b.markers, m) }
func (b *bench) Play(sound display.Sound) { b.sounds = append(b.sounds, sound) }

func (b *bench) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	var kept display.Scene
	kept.CopyFrom(scene)
	b.scenes, b.onsets = append(b.scenes, kept), append(b.onsets, onset)
	a, fresh := &actor{b, onset, act}, scene.Name != b.last
	switch b.last = scene.Name; {
	case b.person != nil:
		b.person.See(scene, onset, act)
	case scene.Name == protocol.SceneInstructions:
		a.key("space", 100)
	case fresh && b.on[scene.Name] != nil:
		b.on[scene.Name](a)
	}
}

// named returns the scenes of that name, in order.
func (b *bench) named(name string) (scenes []display.Scene) {
	for _, scene := range b.scenes {
		if scene.Name == name {
			scenes = append(scenes, scene)
		}
	}
	return scenes
}

// actor acts so many milliseconds after a scene's onset.
type actor struct {
	*bench
	onset units.Time
	act   func(input.Event)
}

func (a *actor) do(e input.Event, after float64) {
	e.Time = a.onset.Add(time.Duration(after * float64(time.Millisecond)))
	e.Arrived = max(e.Arrived, e.Time)
	a.act(e)
}

func (a *actor) key(name string, after float64) {
	a.do(input.Event{Kind: input.KeyDown, Name: name}, after)
}

func (a *actor) finger(kind input.Kind, x, y, after float64) {
	e := input.Event{Kind: kind, Source: input.Touch}
	e.X, e.Y = a.setup.Screen.Fraction(units.Point{X: x, Y: y})
	a.do(e, after)
}

func (a *actor) tap(x, y, after float64) {
	a.finger(input.TouchDown, x, y, after)
	a.finger(input.TouchUp, x, y, after+1)
}

// look gives a gaze sample every 5 ms. At an x of NaN the eye is shut.
func (a *actor) look(x, from, to float64) {
	for at := from; at < to; at += 5 {
		a.do(input.Event{Kind: input.GazeSample, Source: input.Gaze, Vector: units.Vec3{x, 0, -50}, Invalid: math.IsNaN(x)}, at)
	}
}

// inTurn does the next of the acts each time.
func inTurn(acts ...func(*actor)) func(*actor) {
	done := 0
	return func(a *actor) {
		acts[min(done, len(acts)-1)](a)
		done++
	}
}

func nothing(*actor) {}

// goOn ends a pause, as the experimenter would.
func goOn(a *actor) {
	at := a.onset.Add(time.Second)
	a.queue.Push(input.Event{Kind: input.KeyDown, Name: "space", Time: at, Arrived: at})
	a.finger(input.Hover, 0, 0, 1001) // something for the virtual clock to wait for
}

// expect compares a column with its values, parted by spaces. Floats have up to six figures, and unknown is -.
func expect(t *testing.T, rows []row, name, want string) {
	t.Helper()
	var got []string
	for _, r := range rows {
		switch cell, has := r[name]; {
		case !has:
			t.Fatalf("there is no column %s", name)
		case cell == nil:
			got = append(got, "-")
		default:
			if x, isFloat := cell.(float64); isFloat {
				cell = fmt.Sprintf("%.6g", math.Round(x*1e6)/1e6+0)
			}
			got = append(got, fmt.Sprint(cell))
		}
	}
	if strings.Join(got, " ") != want {
		t.Errorf("%s is %s, want %s", name, strings.Join(got, " "), want)
	}
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.6g, want %.6g within %.2g", what, got, want, tolerance)
	}
}
