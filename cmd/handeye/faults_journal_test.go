package main

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const stored = "data/P/pointing-01"

// pristine is a complete session of two sittings, which can be put back after each fault.
type pristine struct {
	faults
	files  map[string]string
	trials []row
}

func newPristine(t *testing.T) pristine {
	f := newFaults(t)
	f.crashed()
	f.ok("resume", stored)
	p := pristine{f, map[string]string{}, f.table(stored + "/trials.csv")}
	for _, name := range []string{"journal", "session.json", "trials.csv"} {
		p.files[name] = f.read(stored + "/" + name)
	}
	return p
}

// spoil puts the session back with another journal.
func (p pristine) spoil(journal []byte) {
	p.t.Helper()
	p.remove(stored)
	if err := os.Mkdir(p.path(stored), 0o777); err != nil {
		p.t.Fatal(err)
	}
	for name, content := range p.files {
		p.write(stored+"/"+name, content)
	}
	p.write(stored+"/journal", string(journal))
}

func (p pristine) journal() []byte { return []byte(p.files["journal"]) }

// records returns where each record begins, the torn one included.
func (p pristine) records() (offsets []int) {
	for at, text := 0, p.files["journal"]; ; at++ {
		next := strings.Index(text[at:], "\xffREC")
		if next < 0 {
			return offsets
		}
		at += next
		offsets = append(offsets, at)
	}
}

func TestFaultJournalCutAtAnyByte(t *testing.T) {
	p := newPristine(t)
	headerEnd := p.records()[1]
	p.try("the journal cut short", 6, 300, func(round int) {
		cut := headerEnd + p.IntN(len(p.journal())-headerEnd)
		if round == 0 {
			cut = len(p.journal()) - 1
		}
		p.spoil(p.journal()[:cut])
		p.refuses("restore it from a copy, or resume", "verify", stored)
		p.refuses("cut short", "repair", stored)
		p.refuses("cut short", "verify", stored)
		p.ok("resume", stored)
		if said := p.ok("verify", stored); !strings.Contains(said, "WARNING: before sitting") {
			t.Errorf("after a cut at %d, verify said:\n%s", cut, said)
		}
		sameTrials(t, p.table(stored+"/trials.csv"), p.trials)
	})
}

func TestFaultJournalCutThatOnlyTheTableShows(t *testing.T) {
	p := newPristine(t)
	p.spoil(p.journal()[:len(p.journal())/3])
	p.remove(stored + "/session.json")
	saved := strings.NewReplacer("\n", "\r\n", ",", ";").Replace(p.files["trials.csv"])
	p.write(stored+"/trials.csv", saved)
	p.refuses("cut short", "verify", stored)
	p.ok("resume", stored)
	if said := p.ok("verify", stored); !strings.Contains(said, "trials that had been saved") || p.read(stored+"/trials.csv.kept-1") != saved {
		t.Errorf("the old table must be kept, and verify said:\n%s", said)
	}

	// A whole copy turns up after all.
	p.write(stored+"/journal", p.files["journal"])
	p.refuses("handeye repair", "verify", stored)
	p.ok("repair", stored)
	p.ok("verify", stored)
}

func TestFaultJournalWithAFlippedBit(t *testing.T) {
	p := newPristine(t)
	records := p.records()
	// The first line, the first record, a header, and the last byte; then anywhere.
	places := []int{3, 100, records[5] + 18, len(p.journal()) - 1}
	torn := strings.LastIndex(p.files["journal"], "\xffRECB")
	tornFrom := records[slices.Index(records, torn)-1]
	p.try("a flipped bit in the journal", 8, 500, func(round int) {
		at := tornFrom
		for at >= tornFrom && at < torn || at == len("handeye journal ") { // bytes that are not used, or that name a later format
			at = p.IntN(len(p.journal()))
		}
		if round < len(places) {
			at = places[round]
		}
		flipped := p.journal()
		flipped[at] ^= 1 << p.IntN(8)
		p.spoil(flipped)
		p.refuses("handeye repair "+stored, "verify", stored)
		p.ok([]string{"repair", "resume"}[round%2], stored)
		p.ok("verify", stored)
		if p.read(stored+"/journal") != p.files["journal"] || p.read(stored+"/journal.kept-1") != string(flipped) || p.read(stored+"/trials.csv") != p.files["trials.csv"] {
			t.Errorf("a bit in byte %d was not mended, or the damaged journal not kept", at)
		}
	})
}

func TestFaultJournalWithASpoiltStretch(t *testing.T) {
	p := newPristine(t)
	records := p.records()
	// The beginning, and each sitting's own record; then anywhere before the last few trials.
	places := []int{0, records[1], strings.LastIndex(p.files["journal"], "\xffRECB") - 40}
	p.try("a sector of the journal zeroed, overwritten or missing", 6, 300, func(round int) {
		const sector = 512
		at := p.IntN(records[len(records)-8])
		if round < len(places) {
			at = places[round]
		}
		spoilt := p.journal()
		switch part := spoilt[at : at+sector]; round % 3 {
		case 0:
			clear(part)
		case 1:
			for i := range part {
				part[i] = byte(p.Uint32())
			}
		case 2:
			spoilt = slices.Delete(spoilt, at, at+sector)
		}
		p.spoil(spoilt)
		p.refuses("damaged", "verify", stored)
		p.refuses("nothing to resume", "resume", stored)
		p.refuses("are recovered", "repair", stored)
		p.refuses("damaged", "verify", stored)
		got := p.table(stored + "/recovered.csv")
		// A sector touches at most two records.
		rest := slices.DeleteFunc(slices.Clone(p.trials), func(want row) bool { return !slices.Contains(column(got, "trial"), want["trial"]) })
		if len(got) < len(p.trials)-2 || !slices.EqualFunc(got, rest, maps.Equal) {
			t.Errorf("damage at %d left %d trials of %d, or changed some", at, len(got), len(p.trials))
		}
		if p.read(stored+"/journal") != string(spoilt) || p.read(stored+"/trials.csv") != p.files["trials.csv"] {
			t.Errorf("damage at %d: a file was changed", at)
		}
	})
}

func TestFaultASessionCannotGoOnPastAGap(t *testing.T) {
	f := newFaults(t)
	session, _ := f.crashed()
	journal := []byte(f.read(session + "/journal"))
	clear(journal[len(journal)/2:][:100])
	f.write(session+"/journal", string(journal))
	f.refuses("such as "+filepath.FromSlash(session), "resume", "data")
	if f.refuses("--new-session", "resume", session); f.read(session+"/journal") != string(journal) {
		t.Error("the journal was changed")
	}
}

// Records that were not yet synced can reach the disk in any order, the trial that was being saved among them.
func TestFaultAHoleAfterTheLastSavedTrialIsNoObstacle(t *testing.T) {
	f := newFaults(t)
	f.ok("simulate", "catching", "--participant", "C", "--data", "data", "--trials", "3", "--seed", "1")
	want, journal := f.table(catcher+"/trials.csv"), f.read(catcher+"/journal")
	// The last record of results is the closing calibration's.
	lastTrial := strings.LastIndex(journal[:strings.LastIndex(journal, "\xffRECT")], "\xffRECT")
	afterIt := lastTrial + 1 + strings.Index(journal[lastTrial+1:], "\xffREC")
	for _, end := range []int{lastTrial, afterIt} {
		holed := []byte(journal[:end])
		last := strings.LastIndex(journal[:lastTrial], "\xffRECE")
		clear(holed[last-20 : last])
		f.write(catcher+"/journal", string(holed))
		for _, name := range []string{"session.json", "trials.csv", "journal.kept-1"} {
			f.remove(catcher + "/" + name)
		}
		f.refuses("or resume", "verify", catcher)
		f.ok("resume", catcher)
		if said := f.ok("verify", catcher); !strings.Contains(said, "WARNING: before sitting 2") {
			t.Errorf("verify said:\n%s", said)
		}
		if got := f.table(catcher + "/trials.csv"); len(got) != len(want) || f.read(catcher+"/journal.kept-1") != string(holed) {
			t.Errorf("%d trials of %d, or the damaged journal was not kept", len(got), len(want))
		}
	}
}

func TestFaultEditedFilesAreNoticedAndKept(t *testing.T) {
	p := newPristine(t)
	p.spoil(append(p.journal(), 'x'))
	p.refuses("stray bytes", "verify", stored)
	p.spoil(nil)
	p.refuses("damaged", "verify", stored)
	p.remove(stored + "/session.json")
	p.refuses("not a handeye journal", "verify", stored)

	p.spoil(p.journal())
	for _, before := range []string{"; pay ", "hit_radius_deg = ", `"width_cm": `, `"trials": `, `"reason": "`} {
		p.write(stored+"/session.json", strings.Replace(p.files["session.json"], before, before+"9", 1))
		p.refuses("session.json differs", "verify", stored)
	}
	p.write(stored+"/session.json", p.files["session.json"])
	edited := strings.Replace(p.files["trials.csv"], "\nP,0,sequential,1,3,", "\nP,1,sequential,1,3,", 1)
	p.write(stored+"/trials.csv", edited)
	p.refuses("differs from the journal at line 4", "verify", stored)
	p.ok("repair", stored)
	p.ok("verify", stored)
	if p.read(stored+"/trials.csv.kept-1") != edited || p.read(stored+"/trials.csv") != p.files["trials.csv"] {
		t.Error("repair must keep the edited table, and restore the true one")
	}
}
