//go:build cgo && linux

package headset

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"handeye/display"
	"handeye/display/window"
	"handeye/input"
	"handeye/internal/monado"
	"handeye/units"
)

var look = display.Look{Screen: units.Screen{WidthCM: 200, HeightCM: 150, DistanceCM: 200}}

// rig is a surface on Monado, with the events that it has pushed.
type rig struct {
	*Surface
	t       testing.TB
	monado  *monado.Runtime
	showing display.Scene

	mutex  sync.Mutex
	events []input.Event
}

func withDesktop(t testing.TB, work func(*window.Desktop)) {
	if err := window.Run(func(desktop *window.Desktop) error { work(desktop); return nil }); err != nil {
		t.Fatal(err)
	}
}

// withHeadset runs a test in the sandbox. With extras set, testdata/loader.c stands between it and Monado.
func withHeadset(t testing.TB, options Options, extras bool, test func(*rig)) {
	inside := monado.Sandbox(t, func(files string) {
		if extras {
			buildLoader(t, files)
		}
	})
	if inside {
		openRig(t, monado.Start(t), options, test)
	}
}

func openRig(t testing.TB, runtime *monado.Runtime, options Options, test func(*rig)) {
	loaders, _ := filepath.Glob("/usr/lib/*/libopenxr_loader.so.1")
	t.Setenv("REAL_LOADER", loaders[0])
	r := &rig{t: t, monado: runtime, events: make([]input.Event, 0, 1<<14)}
	withDesktop(t, func(desktop *window.Desktop) {
		options.Look = look
		var err error
		if r.Surface, err = Open(desktop, options, r.push); err != nil {
			t.Error(err)
			return
		}
		// A test that fails may take the drawing thread with it.
		if err := r.Mind(func() { test(r) }); err != nil {
			t.Error(err)
		} else if !t.Failed() {
			r.Close()
		}
	})
}

func buildLoader(t testing.TB, files string) {
	if _, err := os.Stat("/usr/include/openxr/openxr.h"); err != nil {
		t.Skip("needs libopenxr-dev")
	}
	messages, err := exec.Command("gcc", "-shared", "-fPIC", "-o", filepath.Join(files, "libopenxr_loader.so.1"), "testdata/loader.c", "-ldl", "-lm").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, messages)
	}
}

func (r *rig) push(e input.Event) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.events = append(r.events, e)
}

// take returns the events pushed since it was last called.
func (r *rig) take() []input.Event {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	events := slices.Clone(r.events)
	r.events = r.events[:0]
	return events
}

// frame plays one as the session's loop does.
func (r *rig) frame() units.Time {
	due, err := r.NextFrame()
	if err != nil || r.Draw(&r.showing) != nil {
		r.t.Fatal(err)
	}
	if shown, err := r.Present(); err != nil || shown != due {
		r.t.Fatalf("a frame due at %v was shown at %v: %v", due, shown, err)
	}
	return due
}

// await plays frames until an event passes the test.
func (r *rig) await(what string, test func(input.Event) bool) (found input.Event) {
	r.t.Helper()
	monado.Await(r.t, what, func() bool {
		r.frame()
		events := r.take()
		i := slices.IndexFunc(events, test)
		if i >= 0 {
			found = events[i]
		}
		return i >= 0
	})
	return found
}

func (r *rig) awaitKind(kind input.Kind) input.Event {
	r.t.Helper()
	return r.await(string(kind), func(e input.Event) bool { return e.Kind == kind })
}

// request asks something of testdata/loader.c.
func (r *rig) request(name string) {
	if err := os.WriteFile("/tmp/"+name, nil, 0o600); err != nil {
		r.t.Fatal(err)
	}
}
