package report

import (
	"html"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/input"
	"handeye/protocol/calibration"
	"handeye/sessions/journal"
	"handeye/sessions/loop"
	"handeye/sessions/sessiontest"
)

var tags = regexp.MustCompile(`(\s*<[^>]*>\s*)+`)

// reported returns the page, and its text with a bar between elements.
func reported(t *testing.T, folder string) (page, text string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	if err := Write(t.Context(), Request{Folder: folder, Out: path}, io.Discard, io.Discard); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(content), "<body>")
	return string(content), html.UnescapeString(tags.ReplaceAllString(body, "|"))
}

func says(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			t.Errorf("the report lacks %q", words)
		}
	}
	if t.Failed() {
		t.Log(text)
	}
}

// catcher writes a session in which four throws have the given outcomes and ratio, among others that must not count.
func catcher(t *testing.T, data, code, protocol string, simulation *journal.Simulation, caught int, ratio float64) {
	t.Helper()
	header := sessiontest.Header(code, "practice", "pre_blank_ms", "post_blank_ms", "caught", "gaze_displacement_ratio", "tracking_ok", "repeated")
	header.Task, header.Protocol, header.Simulated = "catching", protocol, simulation
	j := sessiontest.New(t, data, header)
	j.Sit(journal.Sitting{})
	j.Trial(1, true, 600.0, 300.0, 1.0, 9.0, true, false)
	j.Trial(2, false, 600.0, 300.0, 1.0, 9.0, false, true)
	for i := range 4 {
		j.Trial(3, false, 600.0, 300.0, float64(min(max(caught-i, 0), 1)), ratio+0.1*(float64(i)-1.5), true, false)
	}
	j.End(journal.Ending{Complete: true})
	j.Close()
}

func TestGroupTableWeighsPeopleAndPoolsOnlyTheAlike(t *testing.T) {
	data := t.TempDir()
	const usual = "[timing]\nblank_ms = 500\n[participant]\n"
	catcher(t, data, "A", usual+"hand = 'left'", nil, 1, 0.7)
	catcher(t, data, "B", usual+"hand = 'right'", nil, 2, 0.8)
	catcher(t, data, "C", usual, nil, 3, 0.9)
	catcher(t, data, "D", "[timing]\nblank_ms = 250", nil, 4, 2)
	catcher(t, data, "E", usual, &journal.Simulation{}, 4, 3)
	_, text := reported(t, data)
	// With 2 degrees of freedom, p is 1 - |t|/sqrt(2 + t²), and t here is -sqrt(12).
	says(t, text, "|catch rate|3|50.0%|25.0%|", "|gaze displacement ratio|3|0.80|0.10|t(2) = -3.46, p = 0.074|",
		"Kept apart for a difference in timing.blank_ms", "|gaze displacement ratio|4|2.00|", "SIMULATED sessions: 1 of the 5", "|gaze displacement ratio|4|3.00|")
}

func TestTroublesAreShownAndTextStaysText(t *testing.T) {
	const markup = `</svg><script>x</script>`
	data, at := t.TempDir(), sessiontest.At
	header := sessiontest.Header("P01", "side"+markup, "hit", "reaction_time_ms", "total_points", "timing_ok", "cue_intended_ms", "cue_ms")
	header.Protocol = "[response]\ncents_per_point = 0.5\n# " + markup
	j := sessiontest.New(t, data, header)
	sitting := journal.Sitting{Overrides: []string{"geometry"}, Devices: map[string]input.Info{"touch": {Name: markup}},
		Check: []journal.Finding{{Topic: "screen", Verdict: journal.Failure, Found: "a guessed size", Override: "geometry"}}}
	sitting.Setup.Latency.Touch = 12 * time.Millisecond
	j.Sit(sitting)
	j.Note(at(1), calibration.DriftTopic, map[string]any{"outcome": "failed", "tolerance_deg": 1.5, "touches": []map[string]float64{{"error_deg": 1}, {"error_deg": 3}}})
	j.Trial(at(1000), markup, true, 300.0, int64(400), true, 100.0, 100.0)
	j.Trial(at(3000), "left", false, 500.0, int64(250), false, 100.0, 110.0)
	j.Note(at(3000), loop.RemarkTopic, loop.Remark{Time: at(2000), Text: markup})
	j.Note(at(3100), loop.PauseTopic, loop.Pause{Paused: true, Lost: []string{"gaze"}})
	j.End(journal.Ending{Reason: "stopped at the keyboard", MissedFrames: 7, Streams: []input.StreamHealth{{Source: "gaze", Samples: 100, Invalid: 30, Rate: 59.94}}})
	j.Sit(journal.Sitting{})
	j.Close()
	page, text := reported(t, j.Dir)
	says(t, text, "is unfinished", "OVERRIDE: P01/own-01", "|250|1.25|", "|screen|OVERRIDE|a guessed size|", "|1|100.000|0.000|fitted|2|1|7|0.0, 12.0, 0.0|geometry|",
		"|cue|100.0|105.00|7.07|0.00|10.00|", "|failed|2.00|3.00|1.50|", "|gaze|59.9|100|30.0%|", "tracking is often lost", "|2026-03-01 12:00:02|1|note|"+markup+"|",
		"waiting for the gaze", "|stopped|stopped at the keyboard|", "|2|no ending|", "|left|1|0.0%|500|",
		"40.0 by 30.0 cm screen at 50 cm, refreshed at 100.00 Hz", "recorded at 59.9 Hz (gaze)", "in 1 of the 2 main trials", "12.0 ms (touch)", "failed its check of geometry")
	if strings.Contains(page, "<script") || strings.Contains(page, "SIMULATED") || regexp.MustCompile(`(src|href)="[^#]`).MatchString(page) {
		t.Error("the page has a script, a wrong mark or a link to something outside it")
	}
}

func TestDroppedEventsAndDamageAreShown(t *testing.T) {
	data, at := t.TempDir(), sessiontest.At
	header := sessiontest.Header("P01", "hit")
	header.Task = "pointing" // which is not replayed
	j := sessiontest.New(t, data, header)
	j.Sit(journal.Sitting{})
	for i := range 4 {
		j.Events(input.Event{Kind: input.Overflow, Source: "touch", Time: at(1), ID: 10 * i}, input.Event{Kind: input.Notice, Name: "overflow"})
		j.Trial(at(2), true)
	}
	j.End(journal.Ending{Complete: true})
	j.Close()
	path := filepath.Join(j.Dir, "journal")
	whole, _ := os.ReadFile(path)
	records := strings.Split(string(whole), "\xffREC")
	records[4] = "spoilt"
	if err := os.WriteFile(path, []byte(strings.Join(records, "\xffREC")), 0o666); err != nil {
		t.Fatal(err)
	}
	_, text := reported(t, data)
	says(t, text, "|events dropped|60|", "|touch|60|3|2, 3, 4|", "|DAMAGED|4|", "damaged from byte", "|0|damage|What the journal held", "1 session was lost to damage")
}

func TestALongTableIsCutAndSaysSo(t *testing.T) {
	long := newTable("Notes", "text")
	for i := range mostRows + 1 {
		long.addMarked(i == mostRows, "note")
	}
	if long.finish(); len(long.Rows) != mostRows || long.Title != "Notes: 5001 rows, 1 marked for attention" || len(long.Notes) != 1 {
		t.Errorf("%q has %d rows and the notes %q", long.Title, len(long.Rows), long.Notes)
	}
}

func TestOnlyAnUntouchedReportIsReplaced(t *testing.T) {
	data := t.TempDir()
	catcher(t, data, "A", "", nil, 1, 1)
	path := filepath.Join(data, "report.html")
	var said strings.Builder
	for range 2 {
		if err := Write(t.Context(), Request{Folder: data}, &said, io.Discard); err != nil {
			t.Fatal(err)
		}
	}
	says(t, said.String(), "in place of an earlier report")
	page, _ := os.ReadFile(path)
	for _, own := range []string{"", "mine", strings.Replace(string(page), "Results", "My results", 1)} {
		if err := os.WriteFile(path, []byte(own), 0o666); err != nil {
			t.Fatal(err)
		}
		err := Write(t.Context(), Request{Folder: data}, io.Discard, io.Discard)
		if after, _ := os.ReadFile(path); err == nil || string(after) != own {
			t.Errorf("a file of %d bytes was overwritten: %v", len(own), err)
		}
	}
}

// TestAnyValuesCanBeDrawn gives each kind of report the empty, constant and extreme columns that trouble an axis.
func TestAnyValuesCanBeDrawn(t *testing.T) {
	cell := rapid.SampledFrom([]any{nil, 0.0, 1.0, 1.0, true, int64(-3), 1e-9, 600.0, 1e15, math.Inf(1), "word", ""})
	sessions := rapid.SliceOfN(rapid.SliceOfN(cell, 9, 9), 0, 4)
	for seed := range 12 {
		data := t.TempDir()
		header := sessiontest.Header("P01", "size", "hit", "reaction_time_ms", "pre_blank_ms", "post_blank_ms", "caught", "tracking_ok", "pursuit_gain", "key_to_light_ms")
		header.Task = []string{"own", "catching", "pointing"}[seed%3]
		j := sessiontest.New(t, data, header)
		j.Sit(journal.Sitting{})
		for _, trial := range sessions.Example(seed) {
			j.Trial(1, trial...)
		}
		j.Close()
		if _, text := reported(t, data); strings.Contains(text, "NaN") || strings.Contains(text, "%!") {
			t.Errorf("seed %d: %s", seed, text)
		}
	}
}

func TestAModelsFiguresComeInAsImages(t *testing.T) {
	data, model := t.TempDir(), t.TempDir()
	catcher(t, data, "A", "", nil, 1, 1)
	request := Request{Folder: data, Model: model}
	if err := Write(t.Context(), request, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "handeye train") {
		t.Errorf("with no results: %v", err)
	}
	for name, content := range map[string]string{"lstm-results.txt": "SIMULATED: no person", "lstm-fig4-error.svg": "<svg/>"} {
		if err := os.WriteFile(filepath.Join(model, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if err := Write(t.Context(), request, io.Discard, io.Discard); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(filepath.Join(data, "report.html"))
	says(t, string(page), `LSTM model <span class="badge">SIMULATED`, "Figure 4: error", ";base64,PHN2Zy8")
	if err := os.Truncate(filepath.Join(model, "lstm-fig4-error.svg"), mostModelBytes+1); err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), request, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "at most 64 MiB") {
		t.Errorf("with a huge figure: %v", err)
	}
	if err := os.WriteFile(filepath.Join(model, "lstm-INCOMPLETE.txt"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := Write(t.Context(), request, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "has not finished") {
		t.Errorf("with a mixture of two runs: %v", err)
	}
}
