package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func (l *lab) holds(name string, wanted ...string) {
	l.t.Helper()
	text := l.read(name)
	for _, words := range wanted {
		if !strings.Contains(text, words) {
			l.t.Errorf("%s lacks %q", name, words)
		}
	}
}

func TestASessionEndsWithTheReportThatItsJournalGives(t *testing.T) {
	l := newTestLab(t)
	for task, trials := range map[string]string{"pointing": "300", "catching": "6"} {
		session := "data/P01/" + task + "-01"
		said := l.ok("simulate", task, "--participant", "P01", "--data", "data", "--trials", trials, "--seed", "1")
		l.ok("report", session, "--out", task+".html")
		if l.read(task+".html") != l.read(session+"/report.html") {
			t.Errorf("the two reports of %s differ", session)
		}
		if pay := regexp.MustCompile(`pay (\d+\.\d\d)`).FindStringSubmatch(said); task == "pointing" {
			l.holds("pointing.html", "SIMULATED: no person", "none ("+pay[1]+")", "(Table 1)", "(Figure 7)", "<svg", "refreshed at 100.00 Hz", "the target came at 290.0 (SD 0.0) ms")
		}
	}
	var sum, count float64
	for _, throw := range l.table("data/P01/catching-01/final_scores.csv") {
		if throw["tracking_ok"] == "1" {
			sum, count = sum+throw.number(t, "gaze_error_deg"), count+1
		}
	}
	l.holds("catching.html", fmt.Sprintf("gaze error (°)</td><td>%.0f</td><td>%.2f</td>", count, sum/count), "Mean gaze through the blank", "The eye tracker", "506.7")

	l.ok("report", "data")
	l.holds("data/report.html", "A study of 2 sessions", "pointing, pilot", "catching, pilot")
	l.refuses("left alone", "report", "data", "--out", "data/P01/pointing-01/trials.csv")
	l.refuses("holds no session", "report", t.TempDir())
}

func TestAReportThatCannotBeWrittenDoesNotFailTheSession(t *testing.T) {
	l := newTestLab(t)
	const session = "data/P01/pointing-01"
	l.ok("simulate", "pointing", "--participant", "P01", "--data", "data", "--trials", "5", "--seed", "1")
	l.write(session+"/report.html", "mine")
	p := l.start("resume", session)
	if p.succeeds(); !strings.Contains(p.stderr.String(), "no report was written") || l.read(session+"/report.html") != "mine" {
		t.Error(p.stderr.String())
	}
}
