// Package wallclock lets a test move one process's wall clock, and leaves the machine's alone.
package wallclock

import (
	_ "embed"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

//go:embed testdata/preload.c
var preload string

// Clock is the wall clock of any dynamically linked Go program that is given Env.
type Clock struct {
	Env []string

	t      *testing.T
	offset *os.File
}

// New returns one that agrees with the machine's.
func New(t *testing.T) *Clock {
	t.Helper()
	folder := t.TempDir()
	library := filepath.Join(folder, "preload.so")
	compiler := exec.Command("cc", "-shared", "-fPIC", "-O", "-o", library, "-xc", "-")
	compiler.Stdin = strings.NewReader(preload)
	if out, err := compiler.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	offset, err := os.Create(filepath.Join(folder, "offset"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = offset.Close() })
	c := &Clock{Env: []string{"LD_PRELOAD=" + library, "WALL_CLOCK_OFFSET=" + offset.Name()}, t: t, offset: offset}
	c.Set(0)
	return c
}

// Set puts the clock so far ahead of the machine's, in whole seconds.
func (c *Clock) Set(ahead time.Duration) {
	c.t.Helper()
	if _, err := c.offset.WriteAt(binary.NativeEndian.AppendUint64(nil, uint64(ahead/time.Second)), 0); err != nil {
		c.t.Fatal(err)
	}
}
