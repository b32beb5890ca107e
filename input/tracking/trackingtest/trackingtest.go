// Package trackingtest helps to test tracker drivers.
package trackingtest

import (
	"encoding/csv"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/internal/shareddata"
	"handeye/units"
)

// Capture returns the bytes of a capture, or skips the test if it is absent.
func Capture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(shareddata.Path(t, "devices/streams/"+name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Row is one line of a capture's table, by column.
type Row map[string]string

// Number returns a cell's value, or 0 if it is empty.
func (r Row) Number(column string) float64 {
	value, _ := strconv.ParseFloat(r[column], 64)
	return value
}

// Numbers returns the values of columns that are separated by spaces.
func (r Row) Numbers(columns string) (values []float64) {
	for column := range strings.FieldsSeq(columns) {
		values = append(values, r.Number(column))
	}
	return values
}

// Table returns the rows of a capture's CSV file.
func Table(t testing.TB, name string) (rows []Row) {
	t.Helper()
	lines, err := csv.NewReader(strings.NewReader(string(Capture(t, name)))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range lines[1:] {
		row := Row{}
		for i, column := range lines[0] {
			row[column] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// Flat returns x, y and z, then the quaternion's x, y, z and w.
func Flat(pose units.Pose) []float64 {
	return append(append(pose.Position[:], pose.Orientation.V[:]...), pose.Orientation.W)
}

// Near reports whether each value is within a tolerance of its fellow, relative to it if that is over 1.
func Near(got, want []float64, tolerance float64) bool {
	return slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= tolerance*max(1, math.Abs(b)) })
}

// Cut splits data into pieces whose sizes follow a drawn pattern.
func Cut(t *rapid.T, data []byte) (pieces [][]byte) {
	sizes := rapid.SliceOfN(rapid.OneOf(rapid.IntRange(1, 8), rapid.IntRange(1, 5000)), 1, 20).Draw(t, "sizes")
	for i := 0; len(data) > 0; i++ {
		size := min(sizes[i%len(sizes)], len(data))
		pieces, data = append(pieces, data[:size]), data[size:]
	}
	return pieces
}

// Decode feeds pieces to a decoder until it fails.
func Decode(decoder tracking.Decoder, pieces ...[]byte) (out tracking.Batch, err error) {
	var splitter tracking.Splitter
	for i := 0; i < len(pieces) && err == nil; i++ {
		err = splitter.Feed(pieces[i], decoder, &out)
	}
	return out, err
}

// FuzzStream checks that a decoder survives any bytes, and gives as many samples however they are cut.
func FuzzStream(f *testing.F, seed []byte, newDecoder func() tracking.Decoder) {
	f.Add(seed, uint16(7))
	f.Fuzz(func(t *testing.T, data []byte, size uint16) {
		whole, wholeErr := Decode(newDecoder(), data)
		cut, cutErr := Decode(newDecoder(), slices.Collect(slices.Chunk(data, 1+int(size)))...)
		if len(whole.Samples) != len(cut.Samples) || whole.Garbled != cut.Garbled || (wholeErr == nil) != (cutErr == nil) {
			t.Fatalf("whole: %d samples, %v; cut: %d samples, %v", len(whole.Samples), wholeErr, len(cut.Samples), cutErr)
		}
	})
}

// Serving stops a stand-in at the end of a test, and returns its address.
func Serving(t testing.TB) func(*standin.Server, error) string {
	return func(server *standin.Server, err error) string {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(server.Close)
		return server.Address
	}
}

// Patient gives a tracker the time that a loaded machine needs.
func Patient(settings input.Tracker) input.Tracker {
	settings.Silence = 20_000
	return settings
}

// Good returns the valid samples that no later event has retracted.
func Good(events []input.Event) (good []input.Event) {
	retracted := map[string]units.Time{}
	for _, e := range slices.Backward(events) {
		after, found := retracted[e.Source]
		switch {
		case found && e.Time > after:
		case e.Kind == input.Retraction:
			retracted[e.Source] = e.Time
		case e.IsSample() && !e.Invalid:
			good = append(good, e)
		}
	}
	slices.Reverse(good)
	return good
}

// Samples reads until a source has had so many samples from its device, and returns those.
func Samples(t testing.TB, driver input.Driver, source string, count int) (samples []input.Event) {
	t.Helper()
	for read := 0; len(samples) < count; {
		events := inputtest.Read(t, driver, 1)
		if read += len(events); read > 10_000+100*count {
			t.Fatalf("%s has only %d samples among %d events", source, len(samples), read)
		}
		for _, e := range events {
			// On a loaded machine a stand-in may pause for long enough that its last sample expires.
			if e.Source == source && e.IsSample() && !isExpiry(e, samples) {
				// It may also be so late for a while that its times are doubted.
				e.Invalid = e.Invalid && !e.Uncertain
				samples = append(samples, e)
			}
		}
	}
	return samples[:count]
}

// isExpiry reports whether an event only says that the sample before it no longer holds.
func isExpiry(e input.Event, before []input.Event) bool {
	return e.Invalid && e.DeviceTime == 0 && (len(before) == 0 || e.Time == before[len(before)-1].Time+1)
}

// ExpectCircling requires an unbroken run of a body's standin.Circling poses, in order of time.
func ExpectCircling(t testing.TB, samples []input.Event, body int) {
	t.Helper()
	first := int(math.Round(samples[0].Pose.Position.Z() * 1000))
	for first < 100_000 && !Near(Flat(samples[0].Pose), Flat(standin.Circling(body, standin.Tick{Number: first})), 1e-5) {
		first += 1000
	}
	for i, e := range samples {
		want := standin.Circling(body, standin.Tick{Number: first + i})
		if e.Kind != input.PoseSample || e.Invalid || !Near(Flat(e.Pose), Flat(want), 1e-5) {
			t.Fatalf("sample %d is %+v, want %v", i, e, want)
		}
		if e.Time > e.Arrived.Add(20*time.Millisecond) || i > 0 && e.Time <= samples[i-1].Time {
			t.Fatalf("sample %d is out of time: %+v", i, e)
		}
	}
}
