package export

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"handeye/display"
	"handeye/input"
	"handeye/sessions/journal"
	"handeye/sessions/sessiontest"
	"handeye/units"
)

func TestRetractedSamplesAreNotValid(t *testing.T) {
	data, at := t.TempDir(), sessiontest.At
	j := sessiontest.New(t, data, sessiontest.Header("P01"))
	j.Sit(journal.Sitting{})
	sample := func(source string, ms float64) input.Event {
		return input.Event{Kind: input.PoseSample, Source: source, Time: at(ms), Pose: units.PoseAt(units.Vec3{ms})}
	}
	j.Events(sample("head", 1), sample("head", 3), sample("paddle", 3))
	j.Events(input.Event{Kind: input.Retraction, Source: "head", Time: at(2)}, sample("head", 4))
	j.Close()
	out, _ := exported(t, Request{Data: data, Format: "csv"})
	wantTable(t, out, "own/samples_pose.csv", "source valid x_m", "head|1|1", "head|0|", "paddle|1|3", "head|1|4")
}

// The stream is long enough for the memory of its first steps to be used again while later ones are held back.
func TestALongStreamKeepsItsValuesAndItsRetractionsReachBack(t *testing.T) {
	data, at := t.TempDir(), sessiontest.At
	j := sessiontest.New(t, data, sessiontest.Header("P01"))
	j.Sit(journal.Sitting{})
	const samples, withdrawn = 200 * 512, reach - 1
	var want []string
	for first := 0; first < samples; first += 512 {
		var events []input.Event
		for i := first; i < first+512; i++ {
			events = append(events, input.Event{Kind: input.PoseSample, Source: "head", Time: at(float64(i)), Pose: units.PoseAt(units.Vec3{float64(i), math.Sin(float64(i))})})
			want = append(want, fmt.Sprint(i))
		}
		j.Events(events...)
	}
	j.Events(input.Event{Kind: input.Retraction, Source: "head", Time: at(samples - withdrawn - 0.5)})
	j.Close()
	clear(want[samples-withdrawn:])
	out, _ := exported(t, Request{Data: data, Format: "csv"})
	wantTable(t, out, "own/samples_pose.csv", "x_m", want...)
}

func TestDamageIsMarkedAndWhatFollowsIsKept(t *testing.T) {
	data, at := t.TempDir(), sessiontest.At
	j := sessiontest.New(t, data, sessiontest.Header("P01", "number"))
	j.Sit(journal.Sitting{})
	for i := range 3 {
		ms := 1000 * float64(i+1)
		j.Steps(journal.Step{Event: &input.Event{Kind: input.Shown, Time: at(ms)}, Scene: &display.Scene{Name: fmt.Sprint("scene", i)}},
			journal.Step{Event: &input.Event{Kind: input.Timer, Time: at(ms + 500)}, Trials: [][]any{{int64(i)}}})
	}
	j.End(journal.Ending{Complete: true})
	j.Close()
	records := strings.Split(string(content(t, j.Dir, "journal")), "\xffREC")
	records[5] = "spoilt"
	if err := os.WriteFile(filepath.Join(j.Dir, "journal"), []byte(strings.Join(records, "\xffREC")), 0o666); err != nil {
		t.Fatal(err)
	}
	out := t.TempDir()
	for _, format := range []string{"csv", "bids"} {
		if err := Export(t.Context(), Request{Data: data, Format: format, Out: filepath.Join(out, format)}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "damaged from byte") {
			t.Errorf("%s: %v", format, err)
		}
	}
	wantTable(t, out, "csv/own/trials.csv", "number past_damage", "0|0", "2|1")
	wantTable(t, out, "csv/own/events.csv", "kind time_s trial_index", "damage|101.500000000|2")
	wantTable(t, out, "csv/own/scenes.csv", "scene", "scene0", "scene2")
	wantTable(t, out, "bids/sub-P01/ses-own01/beh/sub-P01_ses-own01_task-own_run-1_events.tsv", "trial_type duration",
		"trial|1.500000000", "scene0|n/a", "trial|2.000000000", "damage|n/a", "scene2|n/a")
}

func TestTrialsThatWereLetGoAreReadAgain(t *testing.T) {
	data := t.TempDir()
	var want []string
	for _, code := range []string{"A", "B"} {
		j := sessiontest.New(t, data, sessiontest.Header(code, "code"))
		j.Sit(journal.Sitting{})
		step := journal.Step{Event: &input.Event{Kind: input.Timer}}
		for i := range mostHeld {
			step.Trials, want = append(step.Trials, []any{fmt.Sprint(code, i)}), append(want, fmt.Sprint(code, i))
		}
		j.Steps(step)
		j.Close()
	}
	out, _ := exported(t, Request{Data: data, Format: "csv"})
	wantTable(t, out, "own/trials.csv", "code", want...)
}

// BenchmarkExport has a minute of four 1 kHz streams.
func BenchmarkExport(b *testing.B) {
	const length = time.Minute
	data := b.TempDir()
	j := sessiontest.New(b, data, sessiontest.Header("P01", "hit"))
	j.Sit(journal.Sitting{})
	var events []input.Event
	for ms := range length.Milliseconds() {
		at, turn := sessiontest.At(float64(ms)), float64(ms)/997
		place := units.Vec3{math.Sin(turn), math.Cos(turn), -1 - math.Sin(turn/3)}
		for _, body := range []string{input.Head, input.Paddle, input.Finger} {
			events = append(events, input.Event{Kind: input.PoseSample, Source: body, Time: at, Arrived: at + 9e5, DeviceTime: ms * 1e6,
				Pose: units.Pose{Position: place.Mul(float64(len(events)%4 + 1)), Orientation: units.Rotation{W: 1, V: place}.Normalize()}})
		}
		if events = append(events, input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at, Arrived: at + 9e5, Vector: place.Normalize()}); len(events) == 512 {
			j.Events(events...)
			events = events[:0]
		}
		if ms%2000 == 0 {
			j.Trial(at, true)
		}
	}
	j.Close()
	for _, format := range []string{"csv", "parquet", "bids", "jsonl"} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if err := Export(b.Context(), Request{Data: data, Format: format, Out: b.TempDir()}, io.Discard, io.Discard); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(4*float64(length.Milliseconds())*float64(b.N)/b.Elapsed().Seconds(), "samples/s")
		})
	}
}
