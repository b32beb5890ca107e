package main

import (
	"bytes"
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// asProgram makes the test binary act as handeye itself, so that whole sessions run with no separate build.
const asProgram = "HANDEYE_TEST_AS_PROGRAM"

// patience bounds every wait. It is long, because tests must pass on a loaded machine.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	os.Exit(m.Run())
}

// lab is a scratch folder in which handeye is run.
type lab struct {
	t   *testing.T
	dir string
	// env is added to the environment, from which DISPLAY has been taken out.
	env []string
}

func newTestLab(t *testing.T) *lab {
	t.Parallel()
	return &lab{t: t, dir: t.TempDir()}
}

// process is a running or finished handeye.
type process struct {
	*exec.Cmd
	t              *testing.T
	stdout, stderr syncBuffer
	done           chan struct{}
}

type syncBuffer struct {
	mutex sync.Mutex
	text  bytes.Buffer
}

func (b *syncBuffer) Write(p []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(p)
}

func (b *syncBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

func (l *lab) start(args ...string) *process {
	l.t.Helper()
	return l.startCommand(exec.Command(self(l.t), args...))
}

// startCommand starts a command that is handeye, or that will run it.
func (l *lab) startCommand(command *exec.Cmd) *process {
	l.t.Helper()
	p := &process{Cmd: command, t: l.t, done: make(chan struct{})}
	p.Dir, p.Stdout, p.Stderr = l.dir, &p.stdout, &p.stderr
	p.Env = append(append(os.Environ(), asProgram+"=1", "DISPLAY="), l.env...)
	if err := p.Start(); err != nil {
		l.t.Fatal(err)
	}
	go func() {
		defer close(p.done)
		_ = p.Wait() // the exit status is read from ProcessState
	}()
	l.t.Cleanup(func() {
		// The exit status tells of a race only in a process that would otherwise have succeeded.
		if p.kill(); strings.Contains(p.stderr.String(), "DATA RACE") {
			l.t.Errorf("%v:\n%s", p.Args[1:], &p.stderr)
		}
	})
	return p
}

func self(t *testing.T) string {
	t.Helper()
	path, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func (p *process) kill() {
	_ = p.Process.Kill() // it may have ended already
	<-p.done
}

// wait returns the exit status.
func (p *process) wait() int {
	p.t.Helper()
	select {
	case <-p.done:
	case <-time.After(patience):
		p.t.Fatalf("%v did not end:\n%s", p.Args[1:], &p.stderr)
	}
	return p.ProcessState.ExitCode()
}

// succeeds waits for the end, and returns standard output.
func (p *process) succeeds() string {
	p.t.Helper()
	if status := p.wait(); status != 0 {
		p.t.Fatalf("%v exited with %d:\n%s", p.Args[1:], status, &p.stderr)
	}
	return p.stdout.String()
}

// until waits for a condition, and fails if the process ends first.
func (p *process) until(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		select {
		case <-p.done:
			deadline = time.Time{}
		default:
		}
		if time.Now().After(deadline) && !holds() {
			p.t.Fatalf("waited in vain for %s:\n%s", what, &p.stderr)
		}
	}
}

// says waits until the words have been on standard error so many times.
func (p *process) says(words string, times int) {
	p.t.Helper()
	p.until(strconv.Quote(words), func() bool { return strings.Count(p.stderr.String(), words) >= times })
}

// ok runs a command that must succeed, and returns its standard output.
func (l *lab) ok(args ...string) string {
	l.t.Helper()
	return l.start(args...).succeeds()
}

// refuses runs a command that must fail with a message holding the given words.
func (l *lab) refuses(words string, args ...string) {
	l.t.Helper()
	p := l.start(args...)
	if status := p.wait(); status == 0 || !strings.Contains(p.stderr.String(), words) || strings.Contains(p.stderr.String(), "goroutine ") {
		l.t.Errorf("%v exited with %d, and should have refused with %q:\n%s", args, status, words, &p.stderr)
	}
}

func (l *lab) path(name string) string { return filepath.Join(l.dir, filepath.FromSlash(name)) }

func (l *lab) write(name, text string) {
	l.t.Helper()
	if err := os.WriteFile(l.path(name), []byte(text), 0o666); err != nil {
		l.t.Fatal(err)
	}
}

func (l *lab) read(name string) string {
	l.t.Helper()
	text, err := os.ReadFile(l.path(name))
	if err != nil {
		l.t.Fatal(err)
	}
	return string(text)
}

// row is one line of a CSV file, by column name.
type row map[string]string

func (r row) number(t *testing.T, column string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		t.Fatalf("%s: %v", column, err)
	}
	return value
}

func (l *lab) table(name string) (rows []row) {
	l.t.Helper()
	lines, err := csv.NewReader(strings.NewReader(l.read(name))).ReadAll()
	if err != nil {
		l.t.Fatal(err)
	}
	for _, line := range lines[1:] {
		r := row{}
		for i, column := range lines[0] {
			r[column] = line[i]
		}
		rows = append(rows, r)
	}
	return rows
}
