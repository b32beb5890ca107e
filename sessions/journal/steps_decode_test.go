package journal

import (
	"bytes"
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"handeye/display"
	"handeye/input"
	"handeye/units"
)

// agreesWithTheLibrary compares encodings, in which one NaN equals another.
func agreesWithTheLibrary(t interface{ Fatalf(string, ...any) }, payload []byte) (read bool) {
	// The decoder's memory has been used before, and must keep nothing of that.
	var decoder StepsDecoder
	earlier, _ := Encode(someSteps(3))
	decoder.decodeUsual(earlier)
	decoder.Reuse()
	got, read := decoder.decodeUsual(payload)
	if !read {
		return false
	}
	var want []Step
	if err := decoding.Unmarshal(payload, &want); err != nil {
		t.Fatalf("%x was read, and the library says: %v", payload, err)
	}
	gotBytes, _ := Encode(got)
	wantBytes, _ := Encode(want)
	if !reflect.DeepEqual(got, want) && !bytes.Equal(gotBytes, wantBytes) {
		t.Fatalf("%x gave %x, not %x", payload, gotBytes, wantBytes)
	}
	return true
}

func someSteps(count int) (steps []Step) {
	for i := range count {
		turn, at := float64(i)/997, units.Time(1e11+i*1e6)
		place := units.Vec3{math.Sin(turn), math.Cos(turn), -1}
		pose := units.Pose{Position: place, Orientation: units.Rotation{W: 1, V: place}.Normalize()}
		step := Step{Event: &input.Event{Kind: input.PoseSample, Source: input.Head, Time: at, Arrived: at, DeviceTime: -int64(at), Pose: pose}}
		if i%44 == 0 {
			step.Scene = &display.Scene{Name: "flight", Trigger: 200, World: display.World{Eye: pose, Solids: []display.Solid{{Name: "ball", Pose: pose, Color: display.Red}}}}
		}
		steps = append(steps, step)
	}
	return append(steps, Step{Trials: [][]any{{"hit", true, false, nil, int64(-3), 0.1, math.NaN()}}, Notes: []Note{{"note", []byte{1}}}})
}

// Every field is drawn, so that one which is added to an event or a scene cannot send its records the slow way.
func TestWhatIsWrittenIsReadQuicklyAndAsTheLibraryReadsIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		steps := someSteps(rapid.IntRange(0, 50).Draw(t, "samples"))
		for range 3 {
			steps = append(steps, Step{Event: new(rapid.Make[input.Event]().Draw(t, "event")), Scene: rapid.Make[*display.Scene]().Draw(t, "scene"),
				Due: units.Time(rapid.Int64().Draw(t, "due")), Values: rapid.SliceOf(rapid.Float32()).Draw(t, "values")})
		}
		if payload, err := Encode(steps); err != nil || !agreesWithTheLibrary(t, payload) {
			t.Fatalf("%x was left to the library (%v)", payload, err)
		}
	})
}

func FuzzSteps(f *testing.F) {
	seed, _ := Encode(someSteps(2))
	f.Add(seed)
	f.Fuzz(func(t *testing.T, payload []byte) { agreesWithTheLibrary(t, payload) })
}

func BenchmarkDecodeSteps(b *testing.B) {
	payload, _ := Encode(someSteps(511))
	var decoder StepsDecoder
	for name, decode := range map[string]func() error{
		"own": func() error {
			decoder.Reuse()
			_, err := decoder.decode(payload)
			return err
		},
		"library": func() error { return Decode(payload, new([]Step)) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if err := decode(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
