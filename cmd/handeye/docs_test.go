package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheManualsPythonReadsAResumedJournal(t *testing.T) {
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import cbor2").Run() != nil {
		t.Skip("needs the package python3-cbor2")
	}
	page, err := os.ReadFile("../../docs/journal.md")
	if err != nil {
		t.Fatal(err)
	}
	l := newTestLab(t)
	l.write("read.py", regexp.MustCompile("(?s)```python\n(.*?)```").FindStringSubmatch(string(page))[1])
	session, want := l.crashed()
	l.ok("resume", session)
	lines := strings.Split(strings.TrimSpace(l.startCommand(exec.Command(python, "read.py", session+"/journal")).succeeds()), "\n")
	if len(lines) != len(want) {
		t.Fatalf("Python read %d trials of %d", len(lines), len(want))
	}
	for i, line := range lines {
		if !strings.Contains(line, "'target': "+want[i]["target"]+", 'outcome': '"+want[i]["outcome"]+"'") {
			t.Fatalf("trial %d is %s", i+1, line)
		}
	}
}
