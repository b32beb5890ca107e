//go:build linux

package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"handeye/internal/faultydisk"
)

// outputs is a small study, with what each way of writing it out gives when nothing goes wrong.
type outputs struct {
	faults
	whole map[string]map[string]string
	took  map[string]time.Duration
}

func outputFormats() []string { return []string{"report", "csv", "parquet", "bids", "jsonl"} }

func outputArgs(format, out string) []string {
	if format == "report" {
		return []string{"report", "data", "--out", out}
	}
	return []string{"export", "data", "--format", format, "--out", out}
}

func newOutputs(t *testing.T) outputs {
	o := outputs{newFaults(t), map[string]map[string]string{}, map[string]time.Duration{}}
	o.ok("simulate", "pointing", "--participant", "P", "--data", "data", "--trials", "300", "--seed", "1")
	o.ok("simulate", "catching", "--participant", "Q", "--data", "data", "--trials", "2", "--seed", "1")
	for _, format := range outputFormats() {
		began := time.Now()
		o.ok(outputArgs(format, "whole/"+format)...)
		o.took[format], o.whole[format] = time.Since(began), o.tree("whole/"+format)
	}
	return o
}

// tree returns the content of every file at or below a path.
func (o outputs) tree(root string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(o.path(root), func(path string, entry fs.DirEntry, err error) error { // what is not there has no files
		if name := strings.TrimPrefix(path, o.path(root)); err == nil && !entry.IsDir() {
			files[name] = o.read(root + name)
		}
		return nil
	})
	return files
}

// clear empties the folder "out". A report is then written over an earlier one, whose content is returned.
func (o outputs) clear(format string) (earlier map[string]string) {
	if err := os.MkdirAll(o.path("out"), 0o777); err != nil {
		o.t.Fatal(err)
	}
	for _, name := range o.entries() {
		o.remove("out/" + name)
	}
	if format == "report" {
		o.ok("report", "data/Q", "--out", "out/it")
	}
	return o.tree("out/it")
}

func (o outputs) entries() (names []string) {
	entries, _ := os.ReadDir(o.path("out"))
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// isAllOrNothing fails unless the output is whole, or is as it was and the command did not claim success.
func (o outputs) isAllOrNothing(p *process, format string, earlier map[string]string) {
	o.t.Helper()
	status, got := p.wait(), o.tree("out/it")
	if !maps.Equal(got, o.whole[format]) && (status == 0 || !maps.Equal(got, earlier)) {
		o.t.Errorf("%s exited with %d, and left a part of its output: %v\n%s", format, status, slices.Collect(maps.Keys(got)), &p.stderr)
	}
	if litter := slices.DeleteFunc(o.entries(), func(name string) bool { return name == "it" }); status > 0 && len(litter) > 0 {
		o.t.Errorf("%s failed, and left %v", format, litter)
	}
}

func TestFaultOutputsKilledOrInterrupted(t *testing.T) {
	o := newOutputs(t)
	o.try("a report or an export killed or interrupted", 10, 300, func(round int) {
		format := outputFormats()[round%5]
		earlier := o.clear(format)
		p := o.start(outputArgs(format, "out/it")...)
		time.Sleep(time.Duration(o.Float64() * 1.1 * float64(o.took[format])))
		_ = p.Process.Signal([]os.Signal{syscall.SIGKILL, syscall.SIGINT}[round%2]) // it may have ended
		o.isAllOrNothing(p, format, earlier)
		if o.exists("out/it.unfinished-export") {
			o.refuses("was killed", outputArgs(format, "out/it")...)
		}
	})
}

func TestFaultOutputsRunOutOfRoom(t *testing.T) {
	prlimit, err := exec.LookPath("prlimit")
	if err != nil {
		t.Skip("needs prlimit, from util-linux")
	}
	o := newOutputs(t)
	o.try("a report or an export out of room at any byte", 5, 200, func(round int) {
		format, largest := outputFormats()[round%5], 0
		for _, content := range o.whole[format] {
			largest = max(largest, len(content))
		}
		earlier := o.clear(format)
		p := o.startCommand(exec.Command(prlimit, append([]string{"--fsize=" + strconv.Itoa(o.IntN(largest)), self(t)}, outputArgs(format, "out/it")...)...))
		if o.isAllOrNothing(p, format, earlier); p.wait() != 1 || !strings.Contains(p.stderr.String(), "make room") {
			t.Errorf("%s exited with %d:\n%s", format, p.wait(), &p.stderr)
		}
	})
}

func TestFaultOutputsOnAFailingDisk(t *testing.T) {
	o := newOutputs(t)
	o.clear("")
	disk := faultydisk.Mount(t, o.path("out"))
	o.try("a report or an export on a full, read-only or failing disk", 6, 90, func(round int) {
		format := outputFormats()[round%5]
		fault := []faultydisk.Fault{{Sync: syscall.EIO}, {Change: syscall.ENOSPC}, {Change: syscall.EROFS}}[round%3]
		earlier := o.clear(format)
		disk.Set(fault)
		p := o.start(outputArgs(format, filepath.Join(disk.Path, "it"))...)
		o.isAllOrNothing(p, format, earlier)
		if said := p.stderr.String(); p.wait() != 1 || !strings.Contains(said, max(fault.Change, fault.Sync).Error()) || !strings.Contains(said, "--out") {
			t.Errorf("%s exited with %d:\n%s", format, p.wait(), said)
		}
	})
}

func TestFaultOutputsOfADamagedJournal(t *testing.T) {
	p := newPristine(t)
	p.try("a damaged journal reported, exported and replayed", 3, 100, func(int) {
		journal, records := p.journal(), p.records()
		from := records[p.IntN(len(records))] + p.IntN(10)
		if p.IntN(4) == 0 {
			journal = journal[:max(from, 1)]
		} else {
			copy(journal[from:], strings.Repeat("?", 20+p.IntN(3000)))
		}
		p.spoil(journal)
		if verify := p.start("verify", stored); verify.wait() == 0 {
			return // only a torn record was hit
		}
		p.ok("report", stored, "--out", "report.html")
		p.holds("report.html", "DAMAGED", "the journal is damaged")
		viewer := p.start("replay", stored)
		viewer.address()
		viewer.says("the journal is damaged", 1)
		viewer.kill()
		for _, format := range outputFormats()[1:] {
			p.remove(format)
			p.refuses("all that is sound was exported", "export", stored, "--format", format, "--out", format)
		}
		p.holds("jsonl/P/pointing-01.jsonl", `{"kind":"damage"`)
		kept := p.table("csv/pointing/trials.csv")
		if dumped := strings.Count(p.read("jsonl/P/pointing-01.jsonl"), `"trials":[[`); len(kept) != dumped || len(journal) == len(p.journal()) && len(kept) < len(p.trials)-4 {
			t.Errorf("of %d trials, the table has %d and the dump %d", len(p.trials), len(kept), dumped)
		}
		for _, trial := range kept {
			if !slices.ContainsFunc(p.trials, func(was row) bool { return was["trial"] == trial["trial"] && was["touch_x_cm"] == trial["touch_x_cm"] }) {
				t.Errorf("no trial was %v", trial)
			}
		}
	})
}
