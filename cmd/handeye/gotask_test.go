package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestATaskInAModuleOfItsOwnGetsTheWholeSessionMachinery(t *testing.T) {
	l := newTestLab(t)
	build := exec.Command("go", "build", "-o", l.path("corsi.exe"), ".")
	build.Dir, build.Env = "../../examples/corsi", append(os.Environ(), "GOFLAGS=", "GOWORK=") // -mod=mod refuses a workspace
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, output)
	}
	corsi := func(args ...string) *process { return l.startCommand(exec.Command(l.path("corsi.exe"), args...)) }
	corsi("new", "corsi").succeeds()
	if page := corsi("check", "corsi.toml", "--hz", "60").succeeds(); !strings.Contains(page, "lit for 36 frames") || !strings.Contains(page, "14 main trials") {
		t.Errorf("check says:\n%s", page)
	}
	l.write("bad.toml", "task = 'corsi'\nfirst_span = 10\n")
	if p := corsi("check", "bad.toml"); p.wait() == 0 || !strings.Contains(p.stderr.String(), "bad.toml:2: first_span is 10") {
		t.Errorf("a bad setting gives: %s", &p.stderr)
	}
	l.write("corsi.toml", l.read("corsi.toml")+"# edited\n")
	if p := corsi("simulate", "corsi", "--participant", "s", "--data", "data"); p.wait() != 80 || !strings.Contains(p.stderr.String(), "has been edited") {
		t.Errorf("the task's name beside an edited file gives: %s", &p.stderr)
	}

	const session = "data/s/corsi-01"
	corsi("simulate", "corsi.toml", "--participant", "s", "--data", "data", "--seed", "1", "--set", "trials=8").succeeds()
	l.crashHalfWay(session)
	corsi("resume", session).succeeds()
	if proof := corsi("verify", session).succeeds(); !strings.Contains(proof, "Trials: 8; sittings: 2") {
		t.Errorf("verify says: %s", proof)
	}
	if spans := strings.Join(column(l.table(session+"/trials.csv"), "span"), ""); spans != "34565656" {
		t.Errorf("the spans of a person who remembers five squares are %s", spans)
	}
	p := corsi("export", "data", "--format", "csv", "--out", "tidy")
	if p.succeeds(); strings.Contains(p.stderr.String(), "cannot be replayed") {
		t.Errorf("export says: %s", &p.stderr)
	}
	l.refuses(`task is "corsi"`, "verify", session)
}
