package catching

import (
	"fmt"
	"runtime"
	"slices"
	"testing"
	"time"

	"handeye/input"
	"handeye/protocol"
	"handeye/units"
)

// recordEvents returns all that the task is given in a simulated session, with each sample sent so many times over.
func recordEvents(t testing.TB, plan protocol.Plan, copies int) (events []input.Event) {
	b := simulated(t, "", plan)
	b.handle = func(e input.Event) {
		b.task.Handle(e, b)
		for i := 1; i < copies && e.IsSample(); i++ {
			earlier := e
			earlier.Time = e.Time.Add(-time.Duration(copies-i) * units.Hertz(75*copies).Period())
			events = append(events, earlier)
		}
		events = append(events, e)
	}
	b.runToEnd()
	return events
}

func TestNothingIsAllocatedFromTheButtonPressToTheScore(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	plan := protocol.Plan{Seed: 1, Trials: 12}
	events, b := recordEvents(t, plan, 1), simulated(t, "", plan)
	var before, after runtime.MemStats
	quiet := 0
	for _, e := range events {
		was := b.task.phase
		if was == flying && e.Kind == input.Frame && e.Time >= b.task.throw.scoreTime() {
			if runtime.ReadMemStats(&after); after.Mallocs == before.Mallocs {
				quiet++
			}
		}
		if was == ready && e.Kind == input.KeyDown {
			runtime.ReadMemStats(&before)
		}
		b.task.Handle(e, b)
	}
	// The count is the whole process's: the runtime, or the bench's own scene growing, may spoil a few throws.
	if caught, throws := b.task.tally(false); quiet < 9 || caught == 0 || caught == throws {
		t.Errorf("%d throws allocated nothing; %d of %d were caught", quiet, caught, throws)
	}
}

// BenchmarkFrame times the task's work for each frame of a whole session: its samples, its scene and any scoring.
func BenchmarkFrame(b *testing.B) {
	for _, copies := range []int{1, 14} {
		b.Run(fmt.Sprintf("streams at %d Hz", 75*copies), func(b *testing.B) {
			plan := protocol.Plan{Seed: 1, Trials: 45}
			events := recordEvents(b, plan, copies)
			var times []time.Duration
			for b.Loop() {
				stage := simulated(b, "", plan)
				start := time.Now()
				for i := range events {
					if stage.task.Handle(events[i], stage); events[i].Kind == input.Shown {
						times = append(times, time.Since(start))
						start = time.Now()
					}
				}
			}
			slices.Sort(times)
			for name, share := range map[string]float64{"p50-µs": 0.5, "p99-µs": 0.99, "p99.9-µs": 0.999, "max-µs": 1} {
				b.ReportMetric(float64(times[int(share*float64(len(times)-1))])/1e3, name)
			}
		})
	}
}

// BenchmarkReplay is the task's share of verifying a session, whose trackers run at the display's rate.
func BenchmarkReplay(b *testing.B) {
	plan := protocol.Plan{Seed: 1, Trials: 45}
	events := recordEvents(b, plan, 1)
	for b.Loop() {
		stage := simulated(b, "", plan)
		for i := range events {
			stage.task.Handle(events[i], stage)
		}
	}
}
