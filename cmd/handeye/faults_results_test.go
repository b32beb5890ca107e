//go:build linux

package main

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"handeye/internal/faultydisk"
)

// rewriter runs a command into a folder that holds the results of an earlier one.
type rewriter struct {
	faults
	prefix          string
	command         []string
	earlier, wanted map[string]string
	took            time.Duration
}

func eachRewriter(t *testing.T, test func(r *rewriter)) {
	t.Run("fit", func(t *testing.T) {
		r := &rewriter{faults: newFaults(t), prefix: "fit-", command: []string{"fit", "data/B", "--format", "svg"}}
		for seed, participant := range []string{"A", "B"} {
			r.ok("simulate", "pointing", "--participant", participant, "--data", "data", "--trials", "200", "--seed", fmt.Sprint(1+seed))
		}
		test(r.prepare("fit", "data/A", "--format", "svg"))
	})
	t.Run("train", func(t *testing.T) {
		train := []string{"train", "data", "--window-ms", "27,53", "--format", "svg", "--epochs"}
		r := &rewriter{faults: newFaults(t), prefix: "lstm-", command: append(slices.Clone(train), "4")}
		r.simulateCatchers(1, 5)
		test(r.prepare(append(train, "1")...))
	})
}

func (r *rewriter) prepare(earlier ...string) *rewriter {
	r.ok(append(earlier, "--out", "earlier")...)
	start := time.Now()
	r.ok(r.into("wanted")...)
	r.earlier, r.wanted, r.took = r.shown("earlier"), r.shown("wanted"), time.Since(start)
	return r
}

func (r *rewriter) into(folder string) []string {
	return slices.Concat(r.command, []string{"--out", folder})
}

func (r *rewriter) shown(folder string) map[string]string {
	entries, err := os.ReadDir(r.path(folder))
	if err != nil {
		r.t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, ".") {
			files[name] = r.read(folder + "/" + name)
		}
	}
	return files
}

// survives lets a fault strike a run into a copy of the earlier folder, checks what is left, and runs again.
func (r *rewriter) survives(folder string, strike func()) {
	r.t.Helper()
	r.remove(folder)
	if err := os.CopyFS(r.path(folder), os.DirFS(r.path("earlier"))); err != nil {
		r.t.Fatal(err)
	}
	strike()
	left := r.shown(folder)
	_, marked := left[r.prefix+"INCOMPLETE.txt"]
	delete(left, r.prefix+"INCOMPLETE.txt")
	// A checkpoint may be of any epoch. The next run proves it sound.
	withoutCheckpoints := func(files map[string]string) map[string]string {
		files = maps.Clone(files)
		maps.DeleteFunc(files, func(name, _ string) bool { return strings.HasPrefix(name, "checkpoint") })
		return files
	}
	left = withoutCheckpoints(left)
	for name, content := range left {
		if content != r.earlier[name] && content != r.wanted[name] || content == "" {
			r.t.Errorf("%s is neither the earlier file nor the new one", name)
		}
	}
	if !marked && !maps.Equal(left, withoutCheckpoints(r.earlier)) && !maps.Equal(left, withoutCheckpoints(r.wanted)) {
		r.t.Errorf("two runs are mixed, with no warning: %v", slices.Sorted(maps.Keys(left)))
	}
	if r.ok(r.into(folder)...); !maps.Equal(r.shown(folder), r.wanted) {
		r.t.Errorf("the next run did not give a clean run's files: %v", slices.Sorted(maps.Keys(r.shown(folder))))
	}
}

func TestFaultStoppedWhileWritingResults(t *testing.T) {
	eachRewriter(t, func(r *rewriter) {
		r.try("SIGKILL or Ctrl-C while "+r.command[0]+" writes", 2, 40, func(round int) {
			r.survives("out", func() {
				p := r.start(r.into("out")...)
				p.until("the drafts", func() bool { return r.exists("out/."+r.prefix+"drafts") || p.stdout.String() != "" })
				time.Sleep(time.Duration(r.Float64() * r.Float64() * float64(r.took)))
				if round%2 == 0 {
					p.kill()
					return
				}
				_ = p.Process.Signal(os.Interrupt) // it may have ended
				if p.wait() != 0 && !strings.Contains(p.stderr.String(), "handeye: stopped") {
					r.t.Errorf("Ctrl-C gave:\n%s", &p.stderr)
				}
			})
		})
	})
}

func TestFaultResultsOutOfRoom(t *testing.T) {
	prlimit, err := exec.LookPath("prlimit")
	if err != nil {
		t.Skip("needs prlimit")
	}
	eachRewriter(t, func(r *rewriter) {
		sizes := slices.Sorted(func(yield func(int) bool) {
			for _, content := range r.wanted {
				yield(len(content))
			}
		})
		r.try("a write that fails part of the way, in "+r.command[0], 1, 30, func(int) {
			r.survives("out", func() {
				limit := fmt.Sprint("--fsize=", r.IntN(sizes[r.IntN(len(sizes))]))
				if p := r.startCommand(exec.Command(prlimit, append([]string{limit, self(r.t)}, r.into("out")...)...)); p.wait() != 1 || !strings.Contains(p.stderr.String(), "free some space") {
					r.t.Errorf("with %s:\n%s", limit, &p.stderr)
				}
			})
		})
	})
}

func TestFaultResultsOnAFailingDisk(t *testing.T) {
	eachRewriter(t, func(r *rewriter) {
		if err := os.Mkdir(r.path("disk"), 0o777); err != nil {
			r.t.Fatal(err)
		}
		disk := faultydisk.Mount(r.t, r.path("disk"))
		r.try("a full, read-only or failing disk, in "+r.command[0], 3, 3, func(round int) {
			folder := fmt.Sprint("/out", round)
			r.survives("disk"+folder, func() {
				disk.Set([]faultydisk.Fault{{Change: syscall.ENOSPC}, {Change: syscall.EROFS}, {Sync: syscall.EIO}}[round])
				r.refuses("cannot write into", r.into(disk.Path+folder)...)
			})
		})
	})
}

func TestFaultInterruptedWhileReading(t *testing.T) {
	f := newFaults(t)
	f.try("Ctrl-C while fit or train waits for its data", 2, 2, func(round int) {
		command := []string{"fit", "train"}[round]
		if err := syscall.Mkfifo(f.path(command), 0o600); err != nil {
			t.Fatal(err)
		}
		p := f.start(command, command, "--out", "out")
		p.until("it to open the pipe", func() bool {
			pipe, err := os.OpenFile(f.path(command), os.O_WRONLY|syscall.O_NONBLOCK, 0)
			if err == nil {
				t.Cleanup(func() { _ = pipe.Close() })
			}
			return err == nil
		})
		if err := p.Process.Signal(os.Interrupt); err != nil || p.wait() != 1 || !strings.Contains(p.stderr.String(), ": nothing was") || f.exists("out") {
			t.Errorf("%v:\n%s", err, &p.stderr)
		}
	})
}
