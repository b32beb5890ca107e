package smi

import (
	"bytes"
	"math"
	"testing"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/units"
)

func TestRealLinesDecode(t *testing.T) {
	var got tracking.Batch
	NewDecoder(redLayout).Decode(trackingtest.Capture(t, "smi_et_spl.txt"), &got)
	want := [][3]float64{{100527788, 790, 255}, {100527796, 790, 253}, {100527805, 790, 252}, {100527813, 790, 251}, {100527821, 789, 250}}
	if len(got.Samples) != len(want) {
		t.Fatalf("got %+v", got)
	}
	for i, s := range got.Samples {
		if s.Invalid || [3]float64{float64(s.Stamp) / 1e6, s.X, s.Y} != want[i] {
			t.Errorf("got %+v, want %v", s, want[i])
		}
	}
}

func TestEyesAreAveragedUnlessLost(t *testing.T) {
	for line, want := range map[string][2]float64{
		"ET_SPL b 5000000000 100 200  10 30\r\n": {150, 20},
		"ET_SPL b 5000000000 0 200 0 30\n":       {200, 30},
		"ET_SPL r 5000000000 -4.5 7":             {-4.5, 7},
		"ET_SPL b 5000000000 0 0 0.0 0\n":        {},
	} {
		var got tracking.Batch
		NewDecoder(usualLayout).Decode([]byte(line), &got)
		if s := got.Samples[0]; [2]float64{s.X, s.Y} != want || s.Invalid != (want == [2]float64{}) || s.Stamp != 5e12 {
			t.Errorf("%q gave %+v", line, s)
		}
	}
}

func TestOtherLayoutsAreDropped(t *testing.T) {
	var got tracking.Batch
	NewDecoder(usualLayout).Decode([]byte("ET_SPL b 1 2 3\nET_SPL l 1 2 3 4\nET_SPL 1 2 3 4\nET_SPL l 1 x 3\nET_SPL\nET_PNG\n"), &got)
	if len(got.Samples) != 0 || got.Garbled != 5 {
		t.Errorf("got %+v", got)
	}
}

func TestPixelsBecomeFractionsAndDirections(t *testing.T) {
	blinking := func(tick standin.Tick) (float64, float64, bool) { return 0.75, 0.25, tick.Number%2 == 0 }
	settings := trackingtest.Patient(input.Tracker{
		Device: "smi:" + trackingtest.Serving(t)(StandIn(standin.AnyPort, standin.Script{Rate: 250, Gaze: blinking, Epoch: 1e9})),
		Gaze:   &input.Stream{}, AreaPx: []float64{StandInWidth, StandInHeight}, ListenPort: trackingtest.SparePort(t),
	})
	driver := tracking.NewDriver(&Source{Settings: settings}, settings, units.Screen{WidthCM: 40, HeightCM: 20, DistanceCM: 50})
	inputtest.Open(t, driver)
	samples, want := trackingtest.Samples(t, driver, input.Gaze, 20), units.Vec3{10, 5, -50}.Normalize()
	for i, e := range samples[1:] {
		if e.Invalid == samples[i].Invalid || !e.Invalid && (e.X != 0.75 || e.Y != 0.25 || math.Abs(e.Vector.Sub(want).Len()) > 1e-9) {
			t.Fatalf("got %+v after %+v", e, samples[i])
		}
	}
}

func TestDecodingAllocatesNothing(t *testing.T) {
	var out tracking.Batch
	decoder, line := NewDecoder(usualLayout), []byte("ET_SPL b 5000000000 100.25 200 10 30\n")
	inputtest.NoAllocation(t, func() { out.Reset(); decoder.Decode(line, &out) })
}

func FuzzDecoder(f *testing.F) {
	f.Add([]byte("ET_SPL b 5000000000 100 200  10 30\nET_SPL l 1 2 3"))
	f.Fuzz(func(t *testing.T, data []byte) {
		var got tracking.Batch
		if NewDecoder(usualLayout).Decode(data, &got); len(got.Samples) > bytes.Count(data, []byte("ET_SPL")) {
			t.Fatalf("got %+v", got)
		}
	})
}
