package pointing_test

import (
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/protocol/pointing"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/units"
)

const ms = time.Millisecond

// bench runs the task on the real loop and a virtual display, with a scripted person.
type bench struct {
	*loop.Virtual
	setup    protocol.Setup
	settings string
	plan     protocol.Plan
	// respond is called as each key is planned, with where its target will be. By default it hits after 600 ms.
	respond func(attempt int, key units.Time, target units.Point)
	// held lists the scenes to hold back by a refresh, by name and attempt.
	held map[string]int

	act      func(input.Event)
	targets  []units.Point
	attempts int
	drawn    string
	scenes   []string
	onsets   []units.Time
	markers  []display.Marker
	rows     []map[string]any
	columns  []protocol.Column
}

func newBench(hz units.Hertz, trials int) *bench {
	b := &bench{Virtual: loop.NewVirtual(hz.Period()), plan: protocol.Plan{Participant: "P", Seed: 7, Order: "sequential,independent", Trials: trials}}
	b.setup = protocol.Setup{
		Screen: units.Screen{WidthCM: 30.5, HeightCM: 22.9, DistanceCM: 40}, Touch: input.FractionMap(), StartKey: input.KeySpace,
		Display: display.Info{Period: hz.Period(), Onsets: display.OnsetsVirtual},
	}
	b.respond = func(_ int, key units.Time, target units.Point) { b.touch(key.Add(600*ms), 0, target) }
	return b
}

func load(t testing.TB, settings string) protocol.Protocol {
	t.Helper()
	p, err := pointing.Load(&tomlfile.File{Name: "test", Text: []byte(settings)})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (b *bench) run(t testing.TB) loop.Outcome {
	t.Helper()
	// A first run with the same seed tells the script where each target will be.
	if b.targets == nil {
		scout := newBench(100, b.plan.Trials)
		scout.settings, scout.plan, scout.targets = b.settings, b.plan, []units.Point{}
		scout.run(t)
		for _, row := range scout.rows {
			b.targets = append(b.targets, units.Point{X: row["target_x_cm"].(float64), Y: row["target_y_cm"].(float64)})
		}
	}
	p := load(t, b.settings)
	b.columns = p.Describe().Columns
	ends := loop.Ends{Clock: b.Virtual, Surface: b, Queue: input.NewQueue(), Recorder: b, Tell: func(loop.Line) {}, Markers: []display.MarkerSink{b}}
	outcome, err := loop.New(p.NewTask(b.plan), loop.Options{Participant: b}).Run(b.Now(), &b.setup, ends)
	if err != nil {
		t.Fatalf("%v, after the scenes %v", err, b.scenes)
	}
	return outcome
}

func (b *bench) Draw(scene *display.Scene) error {
	b.drawn = scene.Name
	return nil
}

func (b *bench) Present() (units.Time, error) {
	if attempt, ok := b.held[b.drawn]; ok && attempt == b.attempts-1 {
		_, _ = b.Virtual.Present()
	}
	return b.Virtual.Present()
}

func (b *bench) See(scene *display.Scene, onset units.Time, act func(input.Event)) {
	b.act, b.scenes, b.onsets = act, append(b.scenes, scene.Name), append(b.onsets, onset)
	switch scene.Name {
	case protocol.SceneInstructions:
		b.key(onset.Add(100*ms), 0, input.KeySpace)
	case "fixation":
		key := onset.Add(303 * ms)
		b.key(key, 0, input.KeySpace)
		var target units.Point
		if len(b.targets) > 0 {
			target = b.targets[len(b.rows)]
		}
		b.attempts++
		b.respond(b.attempts-1, key, target)
	}
}

func (b *bench) key(at units.Time, delay time.Duration, name string) {
	b.act(input.Event{Kind: input.KeyDown, Source: input.Keyboard, Name: name, Time: at, Arrived: at.Add(delay)})
}

func (b *bench) touch(at units.Time, delay time.Duration, place units.Point) {
	x, y := b.setup.Screen.Fraction(place)
	b.act(input.Event{Kind: input.TouchDown, Source: input.Touch, Time: at, Arrived: at.Add(delay), X: x, Y: y})
}

func (b *bench) Send(marker display.Marker) { b.markers = append(b.markers, marker) }

func (b *bench) Await() error { return nil }

func (b *bench) Add(step *journal.Step) {
	for _, cells := range step.Trials {
		row := map[string]any{}
		for i, column := range b.columns {
			row[column.Name] = cells[i]
		}
		b.rows = append(b.rows, row)
	}
}
