//go:build cgo && linux

package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"handeye/internal/faultydisk"
)

// sitter is a simulated person who plays in real time, so that the program guards each trial as it does a real one.
type sitter struct {
	faults
	// data is the study as the program reaches it. The test reads it as "data".
	data string
}

func newSitter(t *testing.T) *sitter {
	s := &sitter{newFaults(t), "data"}
	s.seat()
	s.env = append(s.env, "HOME="+s.path("home"))
	if err := os.Mkdir(s.path("data"), 0o777); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *sitter) onFaultyDisk() *faultydisk.Disk {
	disk := faultydisk.Mount(s.t, s.path("data"))
	s.data = disk.Path
	return disk
}

// begin returns at a random moment after the first trial. The session is too long to end by itself.
func (s *sitter) begin() (p *process, session string) {
	s.t.Helper()
	participant := fmt.Sprint("P", s.Uint32())
	p = s.start("run", "pointing", "--simulate", "--participant", participant, "--data", s.data, "--override", "sync",
		"--trials", "1000", "--seed", "1", "--set", "timeline.feedback_ms=50")
	p.says("p_hit", 1)
	time.Sleep(time.Duration(s.Float64() * float64(time.Second)))
	return p, participant + "/pointing-01"
}

func finished(p *process) int { return strings.Count(p.stderr.String(), "p_hit") }

// stopAfterMore lets a session finish so many more trials, and stops it.
func stopAfterMore(p *process, trials int) {
	p.t.Helper()
	p.says("p_hit", finished(p)+trials)
	if err := p.Process.Signal(os.Interrupt); err != nil {
		p.t.Fatal(err)
	}
	p.succeeds()
}

// keeps checks that a session is whole after a repair, has so many trials at least, and can go on.
func (s *sitter) keeps(session string, trials int) {
	s.t.Helper()
	s.ok("repair", filepath.Join(s.data, session))
	s.ok("verify", "data/"+session)
	kept := s.table("data/" + session + "/trials.csv")
	sameTrials(s.t, s.goesOn(session, trials)[:len(kept)], kept)
}

// goesOn resumes a session whose first sitting finished so many trials, and returns its table.
func (s *sitter) goesOn(session string, trials int) []row {
	s.t.Helper()
	stopAfterMore(s.start("resume", filepath.Join(s.data, session), "--override", "sync"), 1)
	s.ok("verify", "data/"+session)
	all := s.table("data/" + session + "/trials.csv")
	if kept := slices.IndexFunc(all, func(r row) bool { return r["sitting"] != "1" }); kept < trials {
		s.t.Fatalf("%d trials were finished, and the sittings are %v", trials, column(all, "sitting"))
	}
	return all
}

// stopsWith checks that a session has ended soon after a fault, and said so.
func stopsWith(p *process, finishedBefore int, words ...string) {
	p.t.Helper()
	status := p.wait()
	for _, word := range words {
		if status != 1 || !strings.Contains(p.stderr.String(), word) || finished(p) > finishedBefore+2 {
			p.t.Fatalf("after %d trials it should have stopped with %q, and exited with %d:\n%s", finishedBefore, word, status, &p.stderr)
		}
	}
}

func TestFaultPowerCut(t *testing.T) {
	s := newSitter(t)
	disk := s.onFaultyDisk()
	s.try("SIGKILL in real time, and all that was not synced lost", 1, 20, func(int) {
		p, session := s.begin()
		p.kill()
		if err := disk.LoseUnsynced(s.Rand); err != nil {
			t.Fatal(err)
		}
		// The last one may have been on its way to the disk. None before it can have been.
		s.goesOn(session, finished(p)-1)
		s.remove("data/" + filepath.Dir(session))
	})
}

func TestFaultDiskFails(t *testing.T) {
	for name, fault := range map[string]faultydisk.Fault{
		"full": {Change: syscall.ENOSPC}, "read-only": {Change: syscall.EROFS}, "failing to sync": {Sync: syscall.EIO},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSitter(t)
			disk := s.onFaultyDisk()
			s.try("a disk that is suddenly "+name, 1, 8, func(int) {
				p, session := s.begin()
				disk.Set(fault)
				stopsWith(p, finished(p), max(fault.Change, fault.Sync).Error(), "No trial is lost", "resume or repair")
				s.refuses("Make room", "resume", filepath.Join(s.data, session), "--override", "sync")
				if err := disk.LoseUnsynced(s.Rand); err != nil {
					t.Fatal(err)
				}
				disk.Set(faultydisk.Fault{})
				if fault.Sync != 0 { // such a disk may have stored anything
					s.write("data/"+session+"/journal", s.read("data/"+session+"/journal")+"?")
				}
				s.keeps(session, finished(p))
				if s.exists("home/handeye-unsaved") {
					t.Error("the sheltered end was left behind")
				}
				s.remove("data/" + filepath.Dir(session))
			})
		})
	}
}

func TestFaultDiskFillsSlowly(t *testing.T) {
	s := newSitter(t)
	disk := s.onFaultyDisk()
	s.try("a disk that is nearly full", 1, 8, func(int) {
		p, session := s.begin()
		disk.Set(faultydisk.Fault{Free: 10e6})
		stopsWith(p, finished(p), "nearly full", "make room, and then resume")
		if !strings.Contains(s.read("data/"+session+"/session.json"), `"reason": "the disk is nearly full"`) {
			t.Error("the reason was not recorded")
		}
		s.refuses("make room", "resume", filepath.Join(s.data, session), "--override", "sync")
		disk.Set(faultydisk.Fault{})
		s.keeps(session, finished(p))
	})
}

func TestFaultDiskIsSlow(t *testing.T) {
	s := newSitter(t)
	disk := s.onFaultyDisk()
	stall := func() (p *process, session string, before int) {
		p, session = s.begin()
		disk.Set(faultydisk.Fault{Delay: time.Hour})
		before = finished(p)
		p.says("The disk is slow", 1)
		if finished(p) > before+1 {
			t.Errorf("trials went on unsaved:\n%s", &p.stderr)
		}
		return p, session, before
	}
	s.try("a disk that stalls for seconds", 1, 6, func(int) {
		p, session, _ := stall()
		disk.Set(faultydisk.Fault{})
		stopAfterMore(p, 1)
		s.keeps(session, finished(p))
	})
	s.try("a disk that never answers", 0, 2, func(int) {
		p, session, before := stall()
		p.says("No trial is lost", 1)
		disk.Set(faultydisk.Fault{}) // the kernel holds a process until its disk answers
		stopsWith(p, before, "has not answered")
		s.keeps(session, finished(p))
	})
}

func TestFaultFolderDeleted(t *testing.T) {
	s := newSitter(t)
	s.try("the session's folder deleted while it runs", 1, 6, func(int) {
		p, session := s.begin()
		s.remove("data/" + session)
		stopsWith(p, finished(p), "the whole session is kept in")
		kept, _ := filepath.Glob(s.path("home/handeye-unsaved/*"))
		if len(kept) != 1 || os.Rename(kept[0], s.path("data/"+session)) != nil {
			t.Fatalf("found %v", kept)
		}
		s.keeps(session, finished(p))
	})
	s.try("the journal replaced by an older copy while it runs", 1, 6, func(int) {
		p, session := s.begin()
		s.write("older", s.read("data/"+session+"/journal"))
		if err := os.Rename(s.path("older"), s.path("data/"+session+"/journal")); err != nil {
			t.Fatal(err)
		}
		stopsWith(p, finished(p), "the whole session is kept in")
		s.keeps(session, finished(p))
	})
}

func TestFaultMeddlingWithARunningSession(t *testing.T) {
	s := newSitter(t)
	s.try("a second run, Ctrl-Z and a saved spreadsheet in mid-session", 1, 6, func(int) {
		p, session := s.begin()
		others := []*process{s.start("resume", "data/"+session), s.start("repair", "data/"+session), s.start(simulating(filepath.Dir(session))...)}
		s.remove("data/" + session + "/trials.csv")
		s.write("data/"+session+"/trials.csv", "saved;by;a;spreadsheet\r\n")
		if err := p.Process.Signal(syscall.SIGTSTP); err != nil {
			t.Fatal(err)
		}
		for _, other := range others {
			if other.wait() == 0 {
				t.Errorf("%v ran beside the session", other.Args[1:])
			}
		}
		stopAfterMore(p, 1)
		s.ok("verify", "data/"+session)
		if !strings.HasPrefix(s.read("data/"+session+"/trials.csv.kept-1"), "saved;") {
			t.Error("the edited table was not kept")
		}
	})
}

func TestFaultWallClockJumps(t *testing.T) {
	s := newSitter(t)
	s.preload("wall_clock.c")
	// The file is mapped, and so is changed in place.
	ahead, err := os.Create(s.path("seconds-ahead"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ahead.Close() }()
	setClock := func(by time.Duration) {
		if _, err := ahead.WriteAt(binary.NativeEndian.AppendUint64(nil, uint64(by/time.Second)), 0); err != nil {
			t.Fatal(err)
		}
	}
	s.try("the wall clock jumping by an hour to a year, either way", 1, 10, func(round int) {
		setClock(0)
		began := time.Now()
		p, session := s.begin()
		jump := time.Duration((1+s.IntN(24*365))*(round%2*2-1)) * time.Hour
		setClock(jump)
		stopAfterMore(p, 2)
		p.says("The wall clock jumped by "+jump.String(), 1)
		s.ok("verify", "data/"+session)
		var summary struct {
			Sittings []struct{ Started time.Time }
		}
		if err := json.Unmarshal([]byte(s.read("data/"+session+"/session.json")), &summary); err != nil || summary.Sittings[0].Started.Before(began) {
			t.Errorf("the sitting began at %v: %v", summary, err)
		}
		rows := s.table("data/" + session + "/trials.csv")
		for i := 1; i < len(rows); i++ {
			if apart := rows[i].number(t, "key_clock_s") - rows[i-1].number(t, "key_clock_s"); apart <= 0 || apart > time.Since(began).Seconds() {
				t.Errorf("trials %d and %d are %v s apart", i, i+1, apart)
			}
		}
	})
}

func TestFaultSimulationOutOfRoom(t *testing.T) {
	f := newFaults(t)
	args := simulating("P", "--seed", "5", "--trials", "400")
	f.ok(args...)
	want, size := f.table(stored+"/trials.csv"), len(f.read(stored+"/journal"))
	f.try("a write refused at any byte of a simulation", 4, 200, func(round int) {
		f.remove("data")
		limit := f.IntN(size * 9 / 10)
		if round%4 == 0 {
			limit %= 20000 // while the session is being created
		}
		p := f.startCommand(exec.Command("prlimit", append([]string{fmt.Sprint("--fsize=", limit), self(t)}, args...)...))
		if p.wait() != 1 || !strings.Contains(strings.ToLower(p.stderr.String()), "make room") {
			t.Fatalf("with room for %d bytes:\n%s", limit, &p.stderr)
		}
		if f.exists(stored) {
			f.ok("verify", stored)
			f.ok("resume", stored)
		} else {
			f.ok(args...)
		}
		f.ok("verify", stored)
		sameTrials(t, f.table(stored+"/trials.csv"), want)
	})
}
