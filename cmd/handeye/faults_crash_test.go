package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// sameTrials compares all but what depends on when a sitting began.
func sameTrials(t *testing.T, got, want []row) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%d trials, want %d", len(got), len(want))
	}
	for i := range got {
		a, b := maps.Clone(got[i]), maps.Clone(want[i])
		for _, name := range []string{"sitting", "key_clock_s"} {
			delete(a, name)
			delete(b, name)
		}
		if !maps.Equal(a, b) {
			t.Fatalf("trial %d is\n%v\nwant\n%v", i+1, a, b)
		}
	}
}

func (l *lab) exists(name string) bool {
	_, err := os.Stat(l.path(name))
	return err == nil
}

func (l *lab) remove(name string) {
	l.t.Helper()
	if err := os.RemoveAll(l.path(name)); err != nil {
		l.t.Fatal(err)
	}
}

func TestFaultKilledAtRandomMoments(t *testing.T) {
	f := newFaults(t)
	const session = "data/K/pointing-01"
	args := simulating("K", "--seed", "5", "--trials", "600")
	began := time.Now()
	f.ok(args...)
	span, want := time.Since(began), f.table(session+"/trials.csv")
	goOn := func() *process {
		if f.exists(session) {
			return f.start("resume", session)
		}
		return f.start(args...)
	}
	// Each session is killed three times, and then finished. A process that ends by itself first does not count.
	kills := 0
	f.remove("data")
	f.try("SIGKILL of a simulation or its resumption", 12, 1000, func(int) {
		for killed := false; !killed; {
			p, began := goOn(), time.Now()
			select {
			case <-time.After(time.Duration(f.Float64() * float64(span))):
			case <-p.done:
				span = (span + time.Since(began)) / 2 // or else one slow run would make every later kill too late
			}
			span += span / 50
			p.kill()
			if killed = p.ProcessState.ExitCode() < 0; killed && f.exists(session) {
				f.ok("verify", session)
			}
			if kills++; kills%3 == 0 || !killed {
				goOn().succeeds()
				f.ok("verify", session)
				sameTrials(t, f.table(session+"/trials.csv"), want)
				f.remove("data")
			}
		}
	})
}

// crashed makes a session whose journal ends in a torn record, and returns the trials that it should come to.
func (l *lab) crashed() (session string, want []row) {
	session = "data/P/pointing-01"
	l.ok(simulating("P", "--seed", "5", "--trials", "150")...)
	want = l.table(session + "/trials.csv")
	journal := l.read(session + "/journal")
	l.write(session+"/journal", journal[:strings.LastIndex(journal[:len(journal)/2], "\xffREC")+100])
	l.write(session+"/trials.csv", l.read(session + "/trials.csv")[:3000])
	l.remove(session + "/session.json")
	return session, want
}

func TestFaultATornJournalResumesWithoutOverwritingAnything(t *testing.T) {
	l := newTestLab(t)
	session, want := l.crashed()
	torn := l.read(session + "/journal")
	if out := l.ok("verify", session); !strings.Contains(out, "torn record") {
		t.Errorf("verify said:\n%s", out)
	}
	l.refuses("handeye resume "+session, simulating("P")...)
	l.ok("resume", session)
	l.ok("verify", session)
	got := l.table(session + "/trials.csv")
	sameTrials(t, got, want)
	if !strings.HasPrefix(l.read(session+"/journal"), torn) || !slices.Equal(slices.Compact(column(got, "sitting")), []string{"1", "2"}) {
		t.Error("the journal must only grow, and the table must show both sittings")
	}
}

func TestFaultRunsBegunAtOnce(t *testing.T) {
	f := newFaults(t)
	together := func(args ...string) (succeeded int) {
		runs := []*process{f.start(args...), f.start(args...), f.start(args...)}
		for _, p := range runs {
			if p.wait() == 0 {
				succeeded++
			} else if said := p.stderr.String(); !strings.Contains(said, "stop that one first") && !strings.Contains(said, "--new-session") {
				t.Errorf("%v failed with:\n%s", args, said)
			}
		}
		return succeeded
	}
	f.try("three new sessions of one participant at once", 2, 50, func(round int) {
		f.remove("data")
		args, least := simulating("P", "--trials", "50"), 1
		if round%2 == 1 {
			args, least = append(args, "--new-session"), 3
		}
		made := together(args...)
		folders, _ := filepath.Glob(f.path("data/P/*-*"))
		if made < least || len(folders) != made {
			t.Fatalf("%d runs succeeded, and made %v", made, folders)
		}
		for _, session := range folders {
			f.ok("verify", session)
		}
	})
	f.try("three resumptions of one session at once", 2, 50, func(int) {
		f.remove("data")
		session, want := f.crashed()
		if together("resume", session) == 0 {
			t.Fatal("none went on")
		}
		f.ok("verify", session)
		sameTrials(t, f.table(session+"/trials.csv"), want)
	})
}
