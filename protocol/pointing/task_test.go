package pointing_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

type want map[string]any

func (w want) check(t *testing.T, name string, row map[string]any) {
	t.Helper()
	for column, value := range w {
		got, isFloat := row[column].(float64)
		if number, ok := value.(float64); ok && isFloat && math.Abs(got-number) < 1e-3 {
			continue
		}
		if fmt.Sprint(row[column]) != fmt.Sprint(value) {
			t.Errorf("%s: %s is %v, want %v", name, column, row[column], value)
		}
	}
}

func TestOutcomes(t *testing.T) {
	b := newBench(100, 0)
	off := func(target units.Point, outward, clockwise units.Degrees) units.Point {
		radius, direction := b.setup.Screen.Polar(target)
		return b.setup.Screen.At(radius+outward, direction+clockwise)
	}
	cases := []struct {
		name    string
		respond func(key units.Time, target units.Point)
		want    want
	}{
		{"on the deadline", func(k units.Time, p units.Point) { b.touch(k.Add(700*ms), 0, p) },
			want{"outcome": "hit", "points": 400, "movement_time_ms": 700.0, "reaction_time_ms": 403.0, "key_to_light_ms": 7.0, "in_likelihood": true}},
		{"just past it", func(k units.Time, p units.Point) { b.touch(k.Add(700*ms+time.Microsecond), 0, p) },
			want{"outcome": "late", "points": -150, "total_points": 250, "in_likelihood": true}},
		{"in time but slow on the wire", func(k units.Time, p units.Point) { b.touch(k.Add(695*ms), 11*ms, p) }, want{"outcome": "hit"}},
		{"inside the radius", func(k units.Time, p units.Point) { b.touch(k.Add(500*ms), 0, off(p, -1.99, 0)) },
			want{"outcome": "hit", "error_deg": 1.99, "error_radial_deg": -1.99, "error_arc_deg": 0.0}},
		{"outside it", func(k units.Time, p units.Point) { b.touch(k.Add(500*ms), 0, off(p, 2.01, 0)) }, want{"outcome": "miss", "points": 0}},
		{"on the next target", func(k units.Time, p units.Point) { b.touch(k.Add(500*ms), 0, off(p, 0, 30)) },
			want{"outcome": "miss", "error_arc_deg": 4.175, "error_arc_cm": 2.9435, "error_cm": 2.91, "error_radial_cm": 0.0}},
		{"before the target", func(k units.Time, p units.Point) { b.touch(k.Add(296*ms), 11*ms, p) },
			want{"outcome": "early", "points": 0, "target_off_ms": 400.0, "in_likelihood": false, "surprise_bits": nil}},
		{"no touch", func(units.Time, units.Point) {},
			want{"outcome": "none", "points": -150, "movement_time_ms": nil, "error_deg": nil, "in_likelihood": false}},
		{"still on the wire at 2 s", func(k units.Time, p units.Point) { b.touch(k.Add(1995*ms), 30*ms, p) }, want{"outcome": "late"}},
		{"after 2 s", func(k units.Time, p units.Point) { b.touch(k.Add(2001*ms), 0, p) }, want{"outcome": "none"}},
		{"a palm from before the key, then two fingers", func(k units.Time, p units.Point) {
			b.touch(k.Add(-2*ms), 10*ms, units.Point{})
			b.touch(k.Add(350*ms), 0, p)
			b.touch(k.Add(360*ms), 0, units.Point{})
		}, want{"outcome": "hit", "movement_time_ms": 350.0}},
		{"a stale key and a second press", func(k units.Time, p units.Point) {
			b.key(k.Add(-310*ms), 100*ms, input.KeySpace)
			b.key(k.Add(200*ms), 0, input.KeySpace)
			b.touch(k.Add(600*ms), 0, p)
		}, want{"outcome": "hit", "movement_time_ms": 600.0}},
	}
	b.plan.Trials = len(cases)
	b.respond = func(i int, key units.Time, target units.Point) { cases[i].respond(key, target) }
	b.run(t)
	for i, c := range cases {
		c.want.check(t, c.name, b.rows[i])
	}
}

func TestEachChangeComesOnItsNearestRefresh(t *testing.T) {
	for hz, frames := range map[units.Hertz][3]float64{100: {11, 29, 40}, 60: {7, 17, 24}, 59.94: {7, 17, 24}, 75: {8, 22, 30}, 144: {16, 42, 58}} {
		b := newBench(hz, 1)
		b.run(t)
		period := 1000 / float64(hz)
		want{
			"timing_ok": 1.0, "intermediate_off_ms": frames[0] * period, "target_on_ms": frames[1] * period,
			"target_on_intended_ms": frames[1] * period, "target_off_ms": frames[2] * period,
		}.check(t, fmt.Sprint(hz), b.rows[0])
	}
}

func TestADroppedFrameSpoilsOnlyWhatItMoves(t *testing.T) {
	b := newBench(100, 3)
	b.held = map[string]int{"intermediate": 0, "target": 1}
	b.run(t)
	want{"timing_ok": 1.0, "key_to_light_ms": 17.0, "target_on_ms": 290.0, "in_likelihood": true}.check(t, "a late first dot", b.rows[0])
	want{"timing_ok": 0.0, "target_on_ms": 300.0, "target_off_ms": 400.0, "in_likelihood": false}.check(t, "a late target", b.rows[1])
	want{"timing_ok": 1.0}.check(t, "the next trial", b.rows[2])
}

func TestADurationOfNoFramesIsRefused(t *testing.T) {
	b := newBench(60, 1)
	if _, err := load(t, "timeline.target_on_ms = 395").Suit(&b.setup); err == nil || !strings.Contains(err.Error(), "leaves no frame") {
		t.Errorf("got %v", err)
	}
	if _, err := load(t, "layout.radius_deg = 20").Suit(&b.setup); err == nil || !strings.Contains(err.Error(), "off this") {
		t.Errorf("got %v", err)
	}
}

func TestLatenciesAreAppliedAndRawTimesKept(t *testing.T) {
	b := newBench(100, 1)
	b.setup.Latency = protocol.Latency{Display: 8 * ms, Touch: 20 * ms, Key: 5 * ms}
	b.respond = func(_ int, key units.Time, target units.Point) { b.touch(key.Add(710*ms), 0, target) }
	b.run(t)
	want{
		"outcome": "hit", "movement_time_ms": 695.0, "movement_time_raw_ms": 710.0, "reaction_time_ms": 385.0,
		"reaction_time_raw_ms": 413.0, "key_to_light_ms": 20.0, "key_to_light_raw_ms": 7.0,
	}.check(t, "with latencies", b.rows[0])
	target := b.markers[1]
	if len(b.markers) != 3 || int64(target.Code) != 10+b.rows[0]["target"].(int64) || b.markers[2].Time.Sub(target.Time) != 385*ms {
		t.Errorf("the markers are %v", b.markers)
	}
}

func TestAWholeSessionHasPracticeRestsAndBothConditions(t *testing.T) {
	b := newBench(100, 0)
	b.settings = "[design]\nblocks = 2\ntrials_per_block = 3\npractice_trials = 2"
	if outcome := b.run(t); !outcome.Complete || len(b.rows) != 14 {
		t.Fatalf("%+v after %d trials", outcome, len(b.rows))
	}
	want{"practice": true, "block": 0, "hit": true, "points": 0, "in_likelihood": false}.check(t, "practice", b.rows[1])
	want{"condition": "sequential", "block": 2, "trial": 6, "trial_in_block": 1, "belief_3": 0.2}.check(t, "a new block", b.rows[5])
	want{"condition": "independent", "block": 4, "total_points": 4800}.check(t, "the last", b.rows[13])
	rests := 0
	for i, name := range b.scenes {
		switch lasted := b.onsets[min(i+1, len(b.onsets)-1)].Sub(b.onsets[i]); {
		case name == "rest" && lasted >= 10*time.Second:
			rests++
		case name == "feedback" && lasted != 500*ms:
			t.Errorf("feedback lasted %v", lasted)
		}
	}
	if rests != 3 {
		t.Errorf("%d full rests in %v", rests, b.scenes)
	}
}

func TestASilentOrNoisyPanelIsNotTakenForThePerson(t *testing.T) {
	b := newBench(100, 4)
	b.respond = func(attempt int, key units.Time, target units.Point) {
		if attempt == 3 {
			b.act(input.Event{Kind: input.Notice, Source: input.Touch, Time: key.Add(500 * ms), Arrived: key.Add(500 * ms)})
			b.touch(key.Add(600*ms), 0, target)
		}
	}
	b.run(t)
	if scenes := strings.Join(b.scenes, " "); strings.Count(scenes, "feedback instructions fixation") != 1 {
		t.Errorf("three unanswered trials must hold the session: %s", scenes)
	}
	want{"outcome": "hit", "input_uncertain": true, "in_likelihood": false}.check(t, "after noise", b.rows[3])
}

func TestEscapeAndStopWaitForTheTrialToEnd(t *testing.T) {
	b := newBench(100, 5)
	b.respond = func(_ int, key units.Time, target units.Point) {
		b.key(key.Add(100*ms), 0, input.KeyEscape)
		b.touch(key.Add(600*ms), 0, target)
		b.act(input.Event{Kind: input.Stop, Time: key.Add(5 * time.Second), Arrived: key.Add(5 * time.Second)})
	}
	if outcome := b.run(t); outcome.Complete || len(b.rows) != 1 || b.rows[0]["hit"] != true || !slices.Contains(b.scenes, protocol.ScenePaused) {
		t.Errorf("%+v with the rows %v and scenes %v", outcome, b.rows, b.scenes)
	}
}
