package main

import (
	"os"
	"strings"
	"testing"
)

const (
	catcher = "data/C/catching-01"
	scores  = catcher + "/final_scores.csv"
)

// obstruct puts a folder in a file's place, which can be neither read nor replaced, and returns what undoes that.
func (l *lab) obstruct(name string) (undo func()) {
	l.t.Helper()
	was := l.read(name)
	l.remove(name)
	if err := os.MkdirAll(l.path(name+"/inner"), 0o777); err != nil {
		l.t.Fatal(err)
	}
	return func() {
		l.remove(name)
		l.write(name, was)
	}
}

// noticesAndKeepsAnEdit edits the scores, which must then fail to verify and outlast a repair.
func (l *lab) noticesAndKeepsAnEdit() {
	l.t.Helper()
	edited := l.read(scores) + "1"
	l.write(scores, edited)
	l.refuses("final_scores.csv has been changed", "verify", catcher)
	l.ok("repair", catcher)
	if l.ok("verify", catcher); l.read(scores+".kept-1") != edited {
		l.t.Error("the edited table was not kept")
	}
}

func TestFaultATableThatCannotBeWrittenKeepsItsChecksum(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "2", "--seed", "1")
	undo := f.obstruct(scores)
	f.refuses("a table was not written", "repair", catcher)
	undo()
	f.noticesAndKeepsAnEdit()
}

func TestFaultAStaleTrialsFileCostsNoChecksum(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "2", "--seed", "1")
	undo := f.obstruct(catcher + "/trials.csv")
	f.refuses("trials.csv", "repair", catcher)
	undo()
	f.noticesAndKeepsAnEdit()
}

// killedInASecondSitting leaves the tables of the first.
func (l *lab) killedInASecondSitting() {
	p := l.start("simulate", "catching", "--participant", "C", "--data", "data", "--set", "plan.repetitions=1000", "--seed", "1")
	p.says("Session ", 1)
	if err := p.Process.Signal(os.Interrupt); err != nil {
		l.t.Skip("this system has no interrupt to send")
	}
	p.succeeds()
	p = l.start("resume", catcher)
	p.until("the second sitting", func() bool { return strings.Contains(l.read(catcher+"/session.json"), `"number": 2`) })
	p.kill()
}

func TestFaultAnEditAfterACrashIsNoticed(t *testing.T) {
	f := newFaults(t)
	f.killedInASecondSitting()
	if said := f.ok("verify", catcher); !strings.Contains(said, "final_scores.csv is missing or behind") {
		t.Errorf("verify said:\n%s", said)
	}
	f.noticesAndKeepsAnEdit()
}

func TestFaultACrashBetweenTheTablesAndTheirChecksumsIsNoEdit(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "2", "--seed", "1")
	f.write(catcher+"/session.json", strings.Replace(f.read(catcher+"/session.json"), `"final_scores.csv": "`, `"final_scores.csv": "earlier`, 1))
	f.ok("verify", catcher)
	if f.ok("repair", catcher); f.exists(scores + ".kept-1") {
		t.Error("handeye's own table was put aside")
	}
}

func TestFaultAnEditedTableWithNoChecksumIsToldAndKept(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "2", "--seed", "1")
	f.remove(catcher + "/session.json")
	f.write(scores, "edited")
	if said := f.ok("verify", catcher); !strings.Contains(said, "WARNING: final_scores.csv is not proved") || strings.Contains(said, "frames.csv") {
		t.Errorf("verify said:\n%s", said)
	}
	if f.ok("repair", catcher); f.read(scores+".kept-1") != "edited" || f.exists(catcher+"/frames.csv.kept-1") {
		t.Error("the edited table alone must be kept")
	}
}

func TestFaultAChangedTableFailsItsStudyAndIsKept(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "2", "--seed", "1")
	f.ok(simulating("P", "--trials", "2")...)
	whole := f.read(scores)
	f.write(scores, whole+"1")
	if p := f.start("verify", "data"); p.wait() == 0 || !strings.Contains(p.stdout.String(), "Verified "+stored) ||
		!strings.Contains(p.stderr.String(), scores+" has been changed") || !strings.Contains(p.stderr.String(), "1 of 2 sessions failed") {
		t.Errorf("verify said:\n%s%s", &p.stdout, &p.stderr)
	}
	f.ok("repair", catcher)
	if !strings.Contains(f.ok("verify", "data"), "All 2 sessions") || f.read(scores) != whole || f.read(scores+".kept-1") != whole+"1" {
		t.Error("repair must keep the edited table, and restore the true one")
	}
}

func TestFaultTablesThatOutlastTheirJournalAreNamedIfWhole(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "4", "--seed", "1")
	journal := []byte(f.read(catcher + "/journal"))
	clear(journal[len(journal)*3/4:][:2000])
	f.write(catcher+"/journal", string(journal))
	f.refuses("all 4 trials are still in calibrations.csv, final_scores.csv, frames.csv, trials.csv,", "verify", catcher)
	f.write(scores, f.read(scores)+"1")
	f.write(catcher+"/trials.csv", strings.Replace(f.read(catcher+"/trials.csv"), "C,", "D,", 1))
	f.refuses("all 4 trials are still in calibrations.csv, frames.csv,", "repair", catcher)
}

func TestFaultTablesWithTrialsThatAreRunAgainAreKept(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "4", "--seed", "1")
	journal, first := f.read(catcher+"/journal"), f.read(scores)
	f.write(catcher+"/journal", journal[:len(journal)/2])
	if f.ok("resume", catcher); f.read(scores+".kept-1") != first {
		t.Error("the only copy of the lost trials' scores was not kept")
	}
}
