package main

import (
	"os"
	"strings"
	"testing"
)

func TestASessionThatIsCutShortHasTheColumnsOfAWholeOneAndSaysWhy(t *testing.T) {
	l := newTestLab(t)
	l.ok("simulate", "pointing", "--participant", "whole", "--data", "data", "--trials", "1")
	p := l.start("simulate", "pointing", "--participant", "cut", "--data", "data", "--set", "design.trials_per_block=10000")
	p.says("Session ", 1)
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Skip("this system has no interrupt to send")
	}
	p.succeeds()
	header := func(participant string) string {
		line, _, _ := strings.Cut(l.read("data/"+participant+"/pointing-01/trials.csv"), "\n")
		return line
	}
	if header("cut") != header("whole") || !strings.Contains(l.read("data/cut/pointing-01/session.json"), "interrupted by a signal") {
		t.Errorf("the columns are %s, and session.json is:\n%.600s", header("cut"), l.read("data/cut/pointing-01/session.json"))
	}
}
