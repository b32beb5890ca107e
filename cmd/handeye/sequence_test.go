package main

import (
	"os"
	"slices"
	"strings"
	"testing"
)

func TestPointingTakesItsTargetsFromAFile(t *testing.T) {
	l := newTestLab(t)
	l.write("own.toml", "task = 'pointing'\n[design]\nsequence_file = 'targets.csv'\nblocks = 4\ntrials_per_block = 2\npractice_trials = 0\n")
	simulate := []string{"simulate", "own.toml", "--participant", "s", "--data", "data", "--order", "sequential", "--seed", "1"}
	for text, words := range map[string]string{
		"target\n1\n2\n": "has 2 targets", "dot\n1\n": "no column called target", "target\n1\n2\n3\n4\n5\n6\n1\n1\n": `row 7, column "target": "6"`,
	} {
		l.write("targets.csv", text)
		l.refuses(words, simulate...)
	}
	l.write("targets.csv", "Trial;Target\n1;5\n2;4\n3;3\n\n4;3\n5;1\n6;2\n7;2\n8;5\n")
	l.ok(simulate...)
	var targets []string
	for _, trial := range l.table("data/s/own-01/trials.csv") {
		targets = append(targets, trial["target"])
	}
	slices.Sort(targets[8:])
	if got := strings.Join(targets, ""); got != "54331225"+"12233455" {
		t.Errorf("the targets, with the independent ones sorted, are %s", got)
	}
	if err := os.Remove(l.path("targets.csv")); err != nil {
		t.Fatal(err)
	}
	l.ok("verify", "data/s/own-01")
}
