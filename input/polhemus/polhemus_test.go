//go:build unix

package polhemus

import (
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/serialline"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/internal/ptytest"
	"handeye/units"
)

func models() map[string]Model { return map[string]Model{"fastrak": Fastrak, "liberty": Liberty} }

func decode(model Model, pieces ...[]byte) (out tracking.Batch) {
	stream := serialline.NewStream(&Decoder{Model: model, Out: &out}, time.Microsecond)
	for i, piece := range pieces {
		stream.Feed(piece, units.Time(i+1)*1e9, nil)
	}
	return out
}

func TestCapturesDecodeHoweverTheyAreCutAndWhereverTheyAreJoined(t *testing.T) {
	for name, model := range models() {
		name = "polhemus_" + name + "_synthetic"
		data, all := trackingtest.Capture(t, name+".bin"), trackingtest.Table(t, name+".expected.csv")
		rapid.Check(t, func(t *rapid.T) {
			missed := rapid.IntRange(0, 200).Draw(t, "missed")
			first := (missed + model.recordSize() - 1) / model.recordSize()
			got, rows := decode(model, trackingtest.Cut(t, data[missed:])...).Samples, all[first:]
			if len(got) != len(rows) {
				t.Fatalf("%s: %d of %d samples", name, len(got), len(rows))
			}
			for i, row := range rows {
				s := got[i]
				s.Pose.Position = s.Pose.Position.Mul(metresPerInch)
				if s.Body != row["station"] || s.Invalid || !trackingtest.Near(trackingtest.Flat(s.Pose), row.Numbers("x_m y_m z_m qx qy qz qw"), 1e-7) ||
					model == Liberty && s.Stamp != int64(math.Round(float64((first+i)/2)*1000/60))*1e6 {
					t.Fatalf("%s: got %+v, want %v", name, s, row)
				}
			}
		})
	}
}

func TestARecordThatLosesAByteCostsNoOther(t *testing.T) {
	for name, model := range models() {
		data := encode(model, standin.Script{Bodies: 3}, standin.Tick{Number: 40})
		for at := range model.recordSize() {
			got := decode(model, slices.Delete(slices.Clone(data), model.recordSize()+at, model.recordSize()+at+1))
			if len(got.Samples) != 2 || got.Samples[1].Body != "3" {
				t.Errorf("%s without byte %d gave %+v", name, at, got)
			}
		}
	}
}

func TestALibertysErrorIsInvalidAndItsClockUnwraps(t *testing.T) {
	script := standin.Script{Bodies: 1, Pose: func(_ int, tick standin.Tick) (units.Pose, bool) { return standin.Circling(0, tick), tick.Number == 0 }}
	wrap := (1 << 32) * time.Millisecond
	got := decode(Liberty, encode(Liberty, script, standin.Tick{Stamp: wrap - 2e6}), encode(Liberty, script, standin.Tick{Number: 1, Stamp: wrap + 2e6})).Samples
	if got[0].Invalid || !got[1].Invalid || got[1].Stamp-got[0].Stamp != 4e6 {
		t.Errorf("got %+v", got)
	}
}

func TestAFastraksErrorIsToldOnceAndCostsNoSample(t *testing.T) {
	var out tracking.Batch
	stream, record := serialline.NewStream(&Decoder{Model: Fastrak, Out: &out}, time.Microsecond), encode(Fastrak, standin.Script{Bodies: 1}, standin.Tick{})
	for i, code := range []byte(" kk") {
		out.Reset()
		record[2] = code
		stream.Feed(record, units.Time(i+1), nil)
		if len(out.Samples) != 1 || out.Samples[0].Invalid || strings.Contains(out.Notice, "'k' for station 1: its signal was too weak") != (i == 1) {
			t.Errorf("record %d gave %+v", i, out)
		}
	}
}

func TestEachModelIsSetUpAndStreamsUntilUnplugged(t *testing.T) {
	for name, model := range models() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cable := ptytest.New(t, func(far *os.File) { StandIn(far, model, standin.Script{Rate: 120, Bodies: 2}) })
			settings := trackingtest.Patient(input.Tracker{
				Device: name + ":" + cable.Path, Finger: &input.Stream{Body: "2"}, Axes: input.Axes{"right", "up", "back"}, Hemisphere: []float64{0, 0, 1},
			})
			driver := tracking.NewDriver(&Source{Model: model, Settings: settings}, settings, units.Screen{})
			inputtest.Open(t, driver)
			trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Finger, 20), 1)
			cable.Unplug()
			_ = inputtest.ReadUntilError(t, driver)
		})
	}
}

func FuzzDecoder(f *testing.F) {
	for _, model := range models() {
		f.Add(model == Liberty, encode(model, standin.Script{Bodies: 2}, standin.Tick{}))
	}
	f.Fuzz(func(t *testing.T, liberty bool, data []byte) {
		model := map[bool]Model{true: Liberty, false: Fastrak}[liberty]
		whole, cut := decode(model, data).Samples, decode(model, slices.Collect(slices.Chunk(data, 5))...).Samples
		if len(whole) != len(cut) || slices.ContainsFunc(whole, func(s tracking.Sample) bool { return !s.Invalid && !isSound(s.Pose) }) {
			t.Fatalf("whole: %+v, cut: %+v", whole, cut)
		}
	})
}
