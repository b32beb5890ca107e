//go:build shipped && linux

// These tests use what `make dist` built, as its users would. `make try-dist` runs them, as root.

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"handeye/internal/xvfb"
)

const (
	checkout = "../.."
	// instead holds a command that the lab runs in place of the test's own handeye.
	instead      = "HANDEYE_TEST_INSTEAD"
	betweenWords = "\x1f"
)

func init() {
	if words := os.Getenv(instead); words != "" {
		command := append(strings.Split(words, betweenWords), os.Args[1:]...)
		panic(syscall.Exec("/usr/bin/env", append([]string{"env"}, command...), os.Environ()))
	}
}

// use makes the lab's handeye another program.
func (l *lab) use(command ...string) {
	l.env = append(l.env, instead+"="+strings.Join(command, betweenWords))
}

// shell runs a command in the lab's folder for as long as it takes, and returns all that it printed.
func (l *lab) shell(command ...string) string {
	l.t.Helper()
	c := exec.Command(command[0], command[1:]...)
	c.Dir = l.dir
	output, err := c.CombinedOutput()
	if err != nil {
		l.t.Fatalf("%q: %v\n%s", command, err, output)
	}
	return string(output)
}

// built returns the one file of the checkout that matches.
func built(t *testing.T, pattern string) string {
	t.Helper()
	root, _ := filepath.Abs(checkout)
	found, _ := filepath.Glob(filepath.Join(root, pattern))
	if len(found) != 1 {
		t.Fatalf("%s matches %q: run make dist", pattern, found)
	}
	return found[0]
}

// unpack returns the folder that an archive holds.
func (l *lab) unpack(kind string) string {
	archive := built(l.t, "dist/handeye-*[0-9]-"+kind)
	if folder, isZip := strings.CutSuffix(filepath.Base(archive), ".zip"); isZip {
		l.shell("unzip", "-q", archive)
		return l.path(folder)
	}
	l.shell("tar", "-xf", archive)
	return l.path(strings.TrimSuffix(filepath.Base(archive), ".tar.gz"))
}

func expectText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.3000s", part, text)
		}
	}
}

func (l *lab) expectThisCommit(system string) {
	l.t.Helper()
	expectText(l.t, l.ok("--version"), "+"+l.shell("git", "-C", built(l.t, "."), "rev-parse", "HEAD")[:7], system)
}

func (l *lab) playDemo() {
	l.t.Helper()
	l.env = append(l.env, "DISPLAY="+xvfb.Start(l.t, 800, 600))
	l.ok("demo", "--simulate", "--trials", "2")
	expectText(l.t, l.ok("verify", "demo-data/demo/pointing-01"), "Trials: 2")
}

// analyse verifies the stored sessions, which were made on x86-64 Linux, and fits as this machine's own build does.
func (l *lab) analyse() {
	l.t.Helper()
	if err := os.CopyFS(l.path("stored"), os.DirFS("testdata")); err != nil {
		l.t.Fatal(err)
	}
	stored, _ := filepath.Glob(l.path("stored/simulated-format-*/*"))
	if len(stored) < 3 {
		l.t.Fatalf("found only %v", stored)
	}
	for _, session := range stored {
		l.ok("verify", strings.TrimPrefix(session, l.dir+"/"))
	}
	l.ok("simulate", "pointing", "--participant", "P01", "--data", "data", "--trials", "200", "--seed", "1")
	native := &lab{t: l.t, dir: l.dir}
	native.ok("verify", "data/P01/pointing-01")
	if got, want := l.ok("fit", "data"), native.ok("fit", "data"); got != want {
		l.t.Errorf("the fit is\n%s\nand not\n%s", got, want)
	}
}

func TestShippedArchivesHoldTheirProgramAndNotices(t *testing.T) {
	l := newTestLab(t)
	if sums := l.shell("env", "-C", built(t, "dist"), "sha256sum", "--check", "SHA256SUMS"); strings.Count(sums, "OK") != 7 {
		t.Errorf("there should be a package and six archives:\n%s", sums)
	}
	for kind, settings := range map[string][3]string{
		"linux-amd64.tar.gz":          {"linux", "amd64", "1"},
		"windows-amd64.zip":           {"windows", "amd64", "1"},
		"analysis-linux-amd64.tar.gz": {"linux", "amd64", "0"},
		"analysis-linux-arm64.tar.gz": {"linux", "arm64", "0"},
		"analysis-macos-amd64.tar.gz": {"darwin", "amd64", "0"},
		"analysis-macos-arm64.tar.gz": {"darwin", "arm64", "0"},
	} {
		folder := filepath.Base(l.unpack(kind))
		expectText(t, l.read(folder+"/LICENSE"), "The handeye authors")
		program, _ := filepath.Glob(l.path(folder + "/handeye*"))
		linked, notices := l.shell("go", "version", "-m", program[0]), l.read(folder+"/THIRD-PARTY-NOTICES.txt")
		expectText(t, linked, "GOOS="+settings[0], "GOARCH="+settings[1], "CGO_ENABLED="+settings[2], "\tdep\t")
		for line := range strings.Lines(linked) {
			if f := strings.Fields(line); f[0] == "dep" && !strings.Contains(notices, fmt.Sprintf("\n%s %s\n", f[1], f[2])) {
				t.Errorf("%s has no notice for %s", kind, f[1])
			}
		}
	}
}

func TestShippedLinuxArchiveRunsTheDemo(t *testing.T) {
	l := newTestLab(t)
	l.use(l.unpack("linux-amd64.tar.gz") + "/handeye")
	l.expectThisCommit("linux/amd64")
	l.playDemo()
}

func TestShippedClusterBuildAnalyses(t *testing.T) {
	l := newTestLab(t)
	l.use(l.cachedDebian("bookworm", "bookworm").command([]string{l.dir}, "env", "-C", l.dir, l.unpack("analysis-linux-amd64.tar.gz")+"/handeye")...)
	l.analyse()
}

func TestShippedArmBuildAnalyses(t *testing.T) {
	l := newTestLab(t)
	l.use("qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", l.unpack("analysis-linux-arm64.tar.gz")+"/handeye")
	l.expectThisCommit("linux/arm64")
	l.analyse()
	l.refuses("cannot show stimuli", "demo")
}

func TestShippedSourceInstallsFromAClone(t *testing.T) {
	l := newTestLab(t)
	l.shell("git", "clone", "--quiet", "file://"+built(t, "."), "clone")
	// These are the settings of `make dist`, so that what it compiled is used again.
	l.shell("env", "-C", "clone", "GOBIN="+l.path("bin"), "GOFLAGS=-trimpath", "CGO_CFLAGS=-O1", "go", "install", "./cmd/handeye")
	if err := os.RemoveAll(l.path("clone")); err != nil {
		t.Fatal(err)
	}
	l.use(l.path("bin/handeye"))
	l.expectThisCommit("linux/amd64")
	l.playDemo()
}
