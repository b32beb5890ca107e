package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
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

func TestFaultKilledAtRandomMoments(t *testing.T) {
	l := newFaults(t)
	const session = "data/K/pointing-01"
	args := simulating("K", "--seed", "5", "--trials", "600")
	began := time.Now()
	l.ok(args...)
	span, want := time.Since(began), l.table(session+"/trials.csv")
	kill := func(args ...string) {
		p := l.start(args...)
		p.until("the session's folder", func() bool { _, err := os.Stat(l.path(session)); return err == nil })
		time.Sleep(time.Duration(l.Float64() * l.Float64() * float64(span)))
		p.kill()
		l.ok("verify", session)
	}
	l.try("a simulation killed, and its resumption too", 6, 500, func(int) {
		if err := os.RemoveAll(l.path("data")); err != nil {
			t.Fatal(err)
		}
		kill(args...)
		kill("resume", session)
		l.ok("resume", session)
		l.ok("verify", session)
		sameTrials(t, l.table(session+"/trials.csv"), want)
	})
}

// crashed makes a session whose journal ends in a torn record, and returns the trials that it should come to.
func (l *lab) crashed(participant string) (session string, want []row) {
	session = "data/" + participant + "/pointing-01"
	l.ok(simulating(participant, "--seed", "5", "--trials", "150")...)
	want = l.table(session + "/trials.csv")
	journal := l.read(session + "/journal")
	l.write(session+"/journal", journal[:len(journal)/2])
	l.write(session+"/trials.csv", l.read(session + "/trials.csv")[:3000])
	if err := os.Remove(l.path(session + "/session.json")); err != nil {
		l.t.Fatal(err)
	}
	return session, want
}

func TestATornJournalResumesWithoutOverwritingAnything(t *testing.T) {
	l := newTestLab(t)
	session, want := l.crashed("P")
	torn := l.read(session + "/journal")
	if out := l.ok("verify", session); !strings.Contains(out, "torn record") {
		t.Errorf("verify said:\n%s", out)
	}
	l.refuses("handeye resume "+session, simulating("P")...)

	lock := flock.New(l.path(session + "/.lock"))
	if err := lock.Lock(); err != nil {
		t.Fatal(err)
	}
	l.refuses("in use by another", "resume", session)
	if err := lock.Close(); err != nil {
		t.Fatal(err)
	}

	l.ok("resume", session)
	l.ok("verify", session)
	got := l.table(session + "/trials.csv")
	sameTrials(t, got, want)
	if !strings.HasPrefix(l.read(session+"/journal"), torn) || !slices.Equal(slices.Compact(column(got, "sitting")), []string{"1", "2"}) {
		t.Error("the journal must only grow, and the table must show both sittings")
	}
}

func TestVerifyFailsOnDamageAndOnAnEditedTable(t *testing.T) {
	l := newTestLab(t)
	const session = "data/P/pointing-01"
	l.ok(simulating("P", "--trials", "20")...)
	journal, trials := l.read(session+"/journal"), l.read(session+"/trials.csv")
	flip := func(at int) string { return journal[:at] + string([]byte{journal[at] ^ 4}) + journal[at+1:] }
	for _, damaged := range []string{flip(3), flip(100), flip(len(journal) / 2), flip(len(journal) - 3), journal[:len(journal)-1], journal + "x", ""} {
		l.write(session+"/journal", damaged)
		l.refuses("damaged", "verify", session)
	}
	l.write(session+"/journal", flip(len(journal)/2))
	l.refuses("Nothing was changed", "resume", session)

	l.write(session+"/journal", journal)
	summary := l.read(session + "/session.json")
	l.write(session+"/session.json", strings.Replace(summary, "; pay 0.", "; pay 99.", 1))
	l.refuses("session.json differs", "verify", session)
	l.write(session+"/session.json", summary)
	edited := strings.Replace(trials, "\nP,0,sequential,1,3,", "\nP,1,sequential,1,3,", 1)
	l.write(session+"/trials.csv", edited)
	l.refuses("differs from the journal at line 4", "verify", session)
	l.ok("resume", session)
	l.ok("verify", session)
	if l.read(session+"/trials.csv.kept-1") != edited || l.read(session+"/trials.csv") != trials {
		t.Error("resume must keep the edited table, and restore the true one")
	}
}

func TestAJournalThatLostSavedTrialsSaysSoForGood(t *testing.T) {
	l := newTestLab(t)
	const session = "data/P/pointing-01"
	l.ok(simulating("P", "--trials", "40")...)
	journal := l.read(session + "/journal")
	l.write(session+"/journal", journal[:len(journal)/2])
	l.ok("resume", session)
	if out := l.ok("verify", session); !strings.Contains(out, "WARNING: before sitting 2") {
		t.Errorf("verify said:\n%s", out)
	}
}

func TestSessionsBegunAtOnceShareNothing(t *testing.T) {
	l := newTestLab(t)
	var runs []*process
	for range 4 {
		runs = append(runs, l.start(simulating("P", "--trials", "5", "--new-session")...))
	}
	for _, p := range runs {
		p.succeeds()
	}
	for i := range runs {
		l.ok("verify", fmt.Sprintf("data/P/pointing-%02d", i+1))
	}
}
