package export

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
	"pgregory.net/rapid"

	"handeye/display"
	"handeye/input"
	"handeye/protocol"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/sessiontest"
	"handeye/units"
)

const formula = "=HYPERLINK(\"x\")\tand,\na line"

// lively writes a crashed sitting and a finished one, with every kind of stream and a rig that has latencies.
func lively(t *testing.T, data, participant string) string {
	t.Helper()
	at := sessiontest.At
	j := sessiontest.New(t, data, sessiontest.Header(participant, "condition", "duration", "reaction_time_ms", "key_clock_s"))
	j.Sit(journal.Sitting{Overrides: []string{"sync"}, Setup: protocol.Setup{Latency: protocol.Latency{Display: 8 * time.Millisecond, Touch: 20 * time.Millisecond, Key: 2 * time.Millisecond}}})
	pose := func(ms, x float64, invalid bool) input.Event {
		return input.Event{Kind: input.PoseSample, Source: input.Finger, Time: at(ms), Arrived: at(ms + 3), DeviceTime: 1<<60 + 1, Pose: units.PoseAt(units.Vec3{x, 1, -2}), Invalid: invalid}
	}
	j.Events(input.Event{Kind: input.KeyDown, Name: "space", Time: at(1000)}, pose(1001, 0.1234567890123, false), pose(1003, 9, true), pose(1005, 0.3, false),
		input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at(1002), Invalid: true}, input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at(1006), X: 0.75, Y: 0.5},
		input.Event{Kind: input.InertialSample, Source: input.Finger, Time: at(1001)}, input.Event{Kind: input.InertialSample, Source: input.Finger, Time: at(1002)},
		input.Event{Kind: input.ValueSample, Source: "eeg", Time: at(1002), ID: 2, X: 7})
	j.Steps(journal.Step{Event: &input.Event{Kind: input.Shown, Time: at(1010)}, Scene: &display.Scene{Name: "target", Items: []display.Item{{Shape: display.Text, Text: formula}}}})
	j.Events(input.Event{Kind: input.TouchDown, Source: input.Touch, Time: at(1400), X: 0.75, Y: 0.5})
	j.Trial(at(1500), formula, int64(3), 362.0, 101.0)
	j.Note(at(1500), loop.RemarkTopic, loop.Remark{Time: at(1200), Text: formula})
	mirrored := input.RangeMap(1, 0, 0, 1)
	j.Note(at(1600), loop.TouchCalibrationTopic, loop.TouchCalibration{Map: &mirrored})
	j.Events(input.Event{Kind: input.TouchDown, Source: input.Touch, Time: at(1700), X: 0.75, Y: 0.5})
	j.Sit(journal.Sitting{})
	j.Events(input.Event{Kind: input.TouchDown, Source: input.Touch, Time: at(300), X: 0.75, Y: 0.5},
		input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at(10), Vector: units.Vec3{1, 0, -1}}, input.Event{Kind: input.GazeSample, Source: input.Gaze, Time: at(20), Vector: units.Vec3{0, 1, -1}})
	j.Trial(at(500), "plain", 2.5, nil, nil)
	j.End(journal.Ending{Complete: true})
	j.Close()
	return j.Dir
}

// exported returns the new folder, and what was said.
func exported(t *testing.T, request Request) (string, string) {
	t.Helper()
	request.Out = filepath.Join(t.TempDir(), "out")
	var said strings.Builder
	if err := Export(t.Context(), request, &said, &said); err != nil {
		t.Fatal(err)
	}
	return request.Out, said.String()
}

func content(t *testing.T, path ...string) []byte {
	t.Helper()
	all, err := os.ReadFile(filepath.Join(path...))
	if err == nil && strings.HasSuffix(path[len(path)-1], ".gz") {
		var plain io.Reader
		if plain, err = gzip.NewReader(bytes.NewReader(all)); err == nil {
			all, err = io.ReadAll(plain)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// wantTable compares some columns of a file, with a bar between cells.
func wantTable(t *testing.T, out, name, columns string, want ...string) {
	t.Helper()
	reader := csv.NewReader(bytes.NewReader(content(t, out, name)))
	if strings.HasSuffix(name, ".tsv") {
		reader.Comma = '\t'
	}
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, row := range rows[1:] {
		var cells []string
		for column := range strings.FieldsSeq(columns) {
			if !slices.Contains(rows[0], column) {
				t.Fatalf("%s lacks %s: %v", name, column, rows[0])
			}
			cells = append(cells, row[slices.Index(rows[0], column)])
		}
		got = append(got, strings.Join(cells, "|"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s has\n%.3000s, not\n%.3000s", name, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
	}
}

func TestCSVHoldsEveryTrialAndSample(t *testing.T) {
	data := t.TempDir()
	lively(t, data, "P01")
	out, _ := exported(t, Request{Data: data, Format: "csv"})
	wantTable(t, out, "own/trials.csv", "participant session simulated trial_index sitting overrides condition duration reaction_time_ms",
		"P01|own-01|0|1|1|sync|'"+formula+"|3|362.000", "P01|own-01|0|2|2||plain|2.500|")
	wantTable(t, out, "own/samples_pose.csv", "trial_index time_s arrived_s device_time_ns valid x_m qw",
		"1|101.001000000|101.004000000|1152921504606846977|1|0.1234567890123|1", "1|101.003000000|101.006000000|1152921504606846977|0||", "1|101.005000000|101.008000000|1152921504606846977|1|0.3|1")
	// The recalibration holds until its sitting ends.
	wantTable(t, out, "own/samples_touch.csv", "sitting trial_index x_cm", "1|1|10", "1|2|-10", "2|2|10")
	wantTable(t, out, "own/samples_gaze.csv", "valid direction_x picture_x", "0||", "1||0.75", "1|1|", "1|0|")
	wantTable(t, out, "own/samples_value.csv", "source channel value", "eeg|2|7")
	wantTable(t, out, "own/stimuli.csv", "scene name", "target|'"+formula)
	wantTable(t, out, "notes.csv", "topic trial_index time_s text", "note|1|101.200000000|'"+formula, "touch_calibration|2|101.600000000|")
	wantTable(t, out, "sittings.csv", "sitting overrides touch_latency_ms complete", "1|sync|20|1", "2||0|1")

	dictionary := string(content(t, out, "dictionary.csv"))
	files, _ := filepath.Glob(filepath.Join(out, "own", "*"))
	for _, path := range files {
		header, _, _ := strings.Cut(string(content(t, path)), "\n")
		for column := range strings.SplitSeq(header, ",") {
			if entry := "own/" + filepath.Base(path) + "," + column + ","; !strings.Contains(dictionary, entry) {
				t.Errorf("the dictionary lacks %s", entry)
			}
		}
	}
	if !strings.Contains(dictionary, "own/trials.csv,reaction_time_ms,number,ms,About reaction_time_ms\n") {
		t.Error(dictionary)
	}
}

func TestParquetJoinsSessionsWhoseColumnsDiffer(t *testing.T) {
	data := t.TempDir()
	lively(t, data, "P01")
	j := sessiontest.New(t, data, sessiontest.Header("P02", "session", "condition"))
	j.Sit(journal.Sitting{})
	j.Trial(sessiontest.At(1), true, int64(4))
	j.Close()
	out, said := exported(t, Request{Data: data, Format: "parquet"})
	type trial struct {
		Condition *string  `parquet:"condition"`
		Duration  *float64 `parquet:"duration"`
		Session   *bool    `parquet:"task_session"`
	}
	trials, err := parquet.ReadFile[trial](filepath.Join(out, "own", "trials.parquet"))
	got, _ := json.Marshal(trials)
	want, _ := json.Marshal([]trial{{new(formula), new(3.0), nil}, {new("plain"), new(2.5), nil}, {new("4"), nil, new(true)}})
	if err != nil || !bytes.Equal(got, want) || !strings.Contains(said, "unfinished") {
		t.Errorf("got %s, not %s: %v\n%s", got, want, err, said)
	}
}

func TestBIDSKeepsOneClockWithLatenciesApplied(t *testing.T) {
	data := t.TempDir()
	lively(t, data, "Zoë_1")
	out, said := exported(t, Request{Data: data, Format: "bids"})
	if !strings.Contains(said, "Zoë_1 is sub-Zoe1") || !strings.Contains(said, "not in the BIDS export") {
		t.Error(said)
	}
	wantTable(t, out, "participants.tsv", "participant_id code simulated", "sub-Zoe1|Zoë_1|0")
	out = filepath.Join(out, "sub-Zoe1", "ses-own01")
	const stem = "sub-Zoe1_ses-own01_task-own_"
	wantTable(t, out, "beh/"+stem+"run-1_events.tsv", "onset duration event_type trial_type response_time task_duration",
		"0.998000000|0.502000000|trial|'=HYPERLINK(\"x\") and, a line|0.362000000|3", "0.998000000|0.000000000|input|key_down|n/a|n/a",
		"1.018000000|n/a|scene|target|n/a|n/a", "1.380000000|0.000000000|input|down|n/a|n/a", "1.680000000|0.000000000|input|down|n/a|n/a")
	wantTable(t, out, "motion/"+stem+"tracksys-finger_run-1_events.tsv", "onset", "-0.003000000")
	for name, want := range map[string]string{
		"motion/" + stem + "tracksys-finger_run-1_motion.tsv":     "0.000000\t0.1234567890123\t1\t-2\t0\t0\t0\t1\n0.002000" + strings.Repeat("\tn/a", 7) + "\n0.004000\t0.3\t",
		"motion/" + stem + "tracksys-finger_run-1_motion.json":    `"SamplingFrequency": 500,`,
		"motion/" + stem + "tracksys-fingerimu_run-1_motion.json": "failed its check of sync",
		"beh/" + stem + "run-1_recording-eye1_physio.tsv.gz":      "1.002000\tn/a\tn/a\n1.006000\t10\t0\n",
		"beh/" + stem + "run-1_recording-eye1_physio.json":        "gaze-on-screen",
		"beh/" + stem + "run-2_recording-eye1_physio.tsv.gz":      "0.010000\t45\t0\n0.020000\t0\t45\n",
		"beh/" + stem + "run-2_recording-eye1_physio.json":        "eye-in-head",
		"sub-Zoe1_ses-own01_scans.tsv":                            "finger_run-1_motion.tsv\t2026-03-01T12:00:01.001000Z",
	} {
		if got := string(content(t, out, name)); !strings.Contains(got, want) {
			t.Errorf("%s lacks %q:\n%s", name, want, got)
		}
	}
}

func TestBIDSLabelsNeverCollide(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		codes := rapid.SliceOfDistinct(rapid.StringMatching(`[aAé李1x_.-]{1,3}`), rapid.ID).Draw(t, "codes")
		labels, taken := labelsOf(codes), map[string]bool{}
		for _, code := range codes {
			short := labels[code]
			if short == "" || short != label(short) || taken[strings.ToLower(short)] {
				t.Fatalf("%q is %q in %v", code, short, labels)
			}
			taken[strings.ToLower(short)] = true
		}
	})
	if got := labelsOf([]string{"P-1", "P1"})["P1"]; got != "P1" {
		t.Errorf("a code that BIDS allows became %s", got)
	}
}

func TestJSONLinesGoOnPastDamage(t *testing.T) {
	data := t.TempDir()
	path := filepath.Join(lively(t, data, "P01"), "journal")
	out, _ := exported(t, Request{Data: data, Format: "jsonl"})
	whole := strings.Split(string(content(t, out, "P01", "own-01.jsonl")), "\n")
	const sample = `"value":{"event":{"kind":"pose","source":"finger","time":101001000000,"arrived":101004000000,"device_time":1152921504606846977,"pose":{"position":[0.1234567890123,1.0,-2.0]`
	if len(whole) != 26 || !strings.Contains(whole[4], sample) {
		t.Fatalf("%d lines:\n%s", len(whole), strings.Join(whole, "\n"))
	}

	damaged := content(t, path)
	damaged[len(damaged)/2] ^= 0xff
	damaged[len(damaged)-3] ^= 1
	if err := os.WriteFile(path, append(damaged, "torn"...), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"csv", "bids", "jsonl"} {
		out = filepath.Join(t.TempDir(), "out")
		if err := Export(t.Context(), Request{Data: data, Format: format, Out: out}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "all that is sound was exported") {
			t.Errorf("%s: %v", format, err)
		}
	}
	lines := string(content(t, out, "P01", "own-01.jsonl"))
	if !strings.Contains(lines, `{"kind":"damage"`) || !strings.Contains(lines, `{"kind":"mended"`) || !strings.Contains(lines, whole[24]+"\n"+`{"kind":"torn"`) {
		t.Error(lines)
	}
}

func TestSimulatedSessionsAndCopiesAreNotPooled(t *testing.T) {
	data := t.TempDir()
	if err := os.CopyFS(filepath.Join(data, "backup", "own-01"), os.DirFS(lively(t, data, "P01"))); err != nil {
		t.Fatal(err)
	}
	header := sessiontest.Header("S01", "hit")
	header.Simulated = &journal.Simulation{}
	j := sessiontest.New(t, data, header)
	j.Sit(journal.Sitting{})
	j.Trial(sessiontest.At(1), true)
	j.Close()
	out, said := exported(t, Request{Data: data, Format: "csv"})
	wantTable(t, out, "own/trials.csv", "participant simulated", "P01|0", "P01|0")
	if !strings.Contains(said, "add --simulated") || !strings.Contains(said, "being a copy") {
		t.Error(said)
	}
	out, said = exported(t, Request{Data: data, Format: "csv", Simulated: true})
	if wantTable(t, out, "own/trials.csv", "participant simulated", "S01|1"); !strings.Contains(said, "SIMULATED") {
		t.Error(said)
	}
}

func TestNothingIsOverwrittenOrLeftHalfDone(t *testing.T) {
	data := t.TempDir()
	lively(t, data, "P01")
	if err := Export(t.Context(), Request{Data: data, Format: "csv", Out: data}, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "overwrites nothing") {
		t.Errorf("into a folder in use: %v", err)
	}
	// The first message comes once the sessions are read, and before anything is written.
	if err := os.CopyFS(filepath.Join(data, "backup"), os.DirFS(filepath.Join(data, "P01"))); err != nil {
		t.Fatal(err)
	}
	for _, format := range []string{"csv", "parquet", "bids", "jsonl"} {
		ctx, cancel := context.WithCancel(t.Context())
		out := filepath.Join(t.TempDir(), "out")
		err := Export(ctx, Request{Data: data, Format: format, Out: out}, io.Discard, canceller(cancel))
		if _, left := os.Stat(out); !errors.Is(err, context.Canceled) || !errors.Is(left, fs.ErrNotExist) {
			t.Errorf("an interrupted %s export: %v; its folder: %v", format, err, left)
		}
	}
}

type canceller func()

func (c canceller) Write(p []byte) (int, error) {
	c()
	return len(p), nil
}
