// Package inputtest helps to test drivers and decoders.
package inputtest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"handeye/input"
)

// patience is long enough for a loaded machine.
const patience = 20 * time.Second

// Open opens a driver for the length of a test.
func Open(t testing.TB, driver input.Driver) input.Info {
	t.Helper()
	info, err := driver.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = driver.Close() })
	return info
}

// Read reads until at least count events have come.
func Read(t testing.TB, driver input.Driver, count int) []input.Event {
	t.Helper()
	var got Log
	for deadline := time.Now().Add(patience); len(got) < count; {
		if err := driver.Read(got.Add); err != nil || time.Now().After(deadline) {
			t.Fatalf("wanted %d events, got %q and the error %v", count, Spell(got), err)
		}
	}
	return got
}

// ReadUntilError discards events until the driver fails.
func ReadUntilError(t testing.TB, driver input.Driver) error {
	t.Helper()
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		if err := driver.Read(Discard); err != nil {
			return err
		}
	}
	t.Fatal("the driver never failed")
	return nil
}

// Log collects events.
type Log []input.Event

// Add is an emit function.
func (l *Log) Add(e input.Event) { *l = append(*l, e) }

// Discard is an emit function that keeps nothing.
func Discard(input.Event) {}

// Spell writes events briefly, as in "down 0 10 20; key_up space?", where "?" marks an uncertain time.
func Spell(events []input.Event) string {
	words := make([]string, len(events))
	for i, e := range events {
		switch e.Kind {
		case input.TouchDown, input.TouchMove, input.TouchUp:
			words[i] = fmt.Sprint(e.Kind, " ", e.ID, e.X, e.Y)
		case input.KeyDown, input.KeyUp:
			words[i] = string(e.Kind) + " " + e.Name
		default:
			words[i] = string(e.Kind)
		}
		if e.Uncertain {
			words[i] += "?"
		}
	}
	return strings.Join(words, "; ")
}

// Expect compares events with their spelling.
func Expect(t testing.TB, events []input.Event, want string) {
	t.Helper()
	if got := Spell(events); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

// Orderly returns an emit function that fails unless time runs forwards and each contact goes down, moves and lifts
// in that order.
func Orderly(t testing.TB) func(input.Event) {
	down := map[int]bool{}
	var last input.Event
	return func(e input.Event) {
		if e.Time < last.Time || e.Time > e.Arrived {
			t.Fatalf("%+v is out of time after %+v", e, last)
		}
		last = e
		if e.Kind == input.TouchDown || e.Kind == input.TouchMove || e.Kind == input.TouchUp {
			if down[e.ID] == (e.Kind == input.TouchDown) {
				t.Fatalf("%+v is out of order", e)
			}
			down[e.ID] = e.Kind != input.TouchUp
		}
	}
}

// NoAllocation fails if a step allocates once it has warmed up.
func NoAllocation(t testing.TB, step func()) {
	t.Helper()
	if count := testing.AllocsPerRun(20, step); count != 0 {
		t.Errorf("allocates %v times", count)
	}
}

// Rate times a step that decodes so many reports.
func Rate(b *testing.B, reports int, step func()) {
	b.ReportAllocs()
	for b.Loop() {
		step()
	}
	b.ReportMetric(float64(b.N*reports)/b.Elapsed().Seconds()/1e6, "Mreports/s")
}
