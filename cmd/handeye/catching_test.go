package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

const catchingSession = "data/sim/catching-01"

// throwsThatStand checks that each planned main throw has exactly one row with good tracking, and returns those rows.
func throwsThatStand(l *lab) map[string]row {
	l.t.Helper()
	const planned = 135
	stand, rows := map[string]row{}, 0
	for _, r := range l.table(catchingSession + "/trials.csv") {
		if r["practice"] == "0" && r["tracking_ok"] == "1" {
			stand[r["planned"]], rows = r, rows+1
		}
	}
	if len(stand) != planned || rows != planned {
		l.t.Fatalf("%d rows stand for %d throws, want %d", rows, len(stand), planned)
	}
	return stand
}

func TestASimulatedCatcherGivesEveryTableAndVerifies(t *testing.T) {
	l := newTestLab(t)
	l.ok("new", "catching")
	said := l.ok("simulate", "catching.toml", "--participant", "sim", "--data", "data", "--seed", "3", "--hand", "left", "--set", "participant.stand_m=[0,0]")
	caught := 0
	for _, r := range throwsThatStand(l) {
		caught += int(r.number(t, "caught"))
		if r["timing_ok"] != "1" || r["simulated"] != "1" || r["hand"] != "left" || r["arrival_x_m"] != "-0.9400" || r["shown_blank_ms"] != "506.667" ||
			r.number(t, "ball_displacement_deg") < 5 || r.number(t, "ball_speed_deg_s") < 10 || r.number(t, "gaze_displacement_ratio") < 0.3 {
			t.Fatalf("got %v", r)
		}
	}
	if want := fmt.Sprintf("Caught %d of 135", caught); caught < 30 || !strings.Contains(said, want) {
		t.Errorf("the summary is %q, want %q", said, want)
	}
	trials, final := l.table(catchingSession+"/trials.csv"), l.table(catchingSession+"/final_scores.csv")
	if last := final[len(final)-1]; len(final) != len(trials) || last["calibration_before"] != "3" || last["calibration_after"] != "4" {
		t.Errorf("%d final scores for %d trials, the last %v", len(final), len(trials), last)
	}
	if calibrations := l.table(catchingSession + "/calibrations.csv"); len(calibrations) != 4 || calibrations[3].number(t, "centre_deg") > 1.5 {
		t.Errorf("the calibrations are %v", calibrations)
	}
	blank := 0
	for _, r := range l.table(catchingSession + "/frames.csv") {
		if r["ball_visible"] == "0" {
			blank++
		}
	}
	if blank != 38*len(trials) {
		t.Errorf("%d blank frames in %d trials", blank, len(trials))
	}
	l.ok("verify", catchingSession)
}

func TestACrashedCatchingSessionResumesWithEveryThrowOnce(t *testing.T) {
	l := newTestLab(t)
	l.ok("simulate", "catching", "--participant", "sim", "--data", "data", "--seed", "5")
	whole := l.table(catchingSession + "/trials.csv")
	l.crashHalfWay(catchingSession)
	l.ok("resume", catchingSession)
	l.ok("verify", catchingSession)

	stand := throwsThatStand(l)
	for _, want := range whole {
		got := stand[want["planned"]]
		if want["practice"] == "0" && (got["pre_blank_ms"] != want["pre_blank_ms"] || got["attempt"] == want["attempt"] && got["launch_x_m"] != want["launch_x_m"]) {
			t.Fatalf("after the crash a throw is %v, want %v", got, want)
		}
	}
	trials := l.table(catchingSession + "/trials.csv")
	for i, r := range l.table(catchingSession + "/final_scores.csv")[1:] {
		if trials[i+1]["sitting"] != trials[i]["sitting"] && r["calibration_before"] == trials[i]["calibration"] {
			t.Errorf("the new sitting kept the old calibration: %v", r)
		}
	}
	if kept := slices.Index(column(trials, "sitting"), "2"); kept < 25 || !slices.EqualFunc(trials[:kept], whole[:kept], maps.Equal) {
		t.Errorf("of %d rows from before the crash, some have changed", kept)
	}
}
