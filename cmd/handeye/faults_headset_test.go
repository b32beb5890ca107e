//go:build cgo && linux

package main

import (
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"handeye/internal/clock"
	"handeye/internal/monado"
	"handeye/internal/robot"
	"handeye/units"
)

// quickThrows follow one another by themselves. A gap is long, as a frame may be on a machine with no graphics card.
const quickThrows = `task = "catching"
plan = { practice = 0, repetitions = 1000, rest_every = 0 }
timing = { pre_blank_ms = [400], blank_ms = 400, post_blank_ms = [200], trial_ms = 1700 }
automatic = { ready_ms = 0, hold_ms = 500, reading_s = 0 }
tracking = { max_gap_ms = 1000 }
`

const headsetSession = "data/P/throws-01"

// headsetFaults is a catching session in Monado's sandbox.
type headsetFaults struct {
	faults
	runtime *monado.Runtime
	running *process
	// struck holds each time from which the participant saw nothing new for longer than a gap.
	struck []units.Time
}

// newHeadsetFaults returns nil outside the sandbox, once the test has run inside it.
func newHeadsetFaults(t *testing.T) *headsetFaults {
	if !monado.Sandbox(t, func(string) {}) {
		return nil
	}
	f := &headsetFaults{runtime: monado.Start(t), faults: newFaults(t)}
	f.env = []string{"DISPLAY=" + os.Getenv("DISPLAY")}
	f.write("throws.toml", quickThrows)
	f.write("rig.toml", "[headset]\n[keyboard]\nstart_key = 'automatic'\n")
	f.running = f.start("run", "throws.toml", "--participant", "P", "--data", "data", "--rig", "rig.toml")
	return f
}

// strike lets a throw finish, and does something to the runtime at a random moment: in even rounds within the next
// flight, and in odd ones before it. It returns how much the session had said by then.
func (f *headsetFaults) strike(round int, fault func()) (said int) {
	f.t.Helper()
	person, before := robot.New(f.t, os.Getenv("DISPLAY")), strings.Count(f.running.stderr.String(), " caught, ")
	var pressed time.Time
	f.running.until("a throw", func() bool {
		if time.Since(pressed) > time.Second {
			pressed = time.Now()
			person.Click(100, 100)
			person.Press(robot.Space)
		}
		return strings.Count(f.running.stderr.String(), " caught, ") > before
	})
	time.Sleep(time.Duration([]int{900, 0}[round%2]+f.IntN(700)) * time.Millisecond)
	said = len(f.running.stderr.String())
	fault()
	f.struck = append(f.struck, clock.Now())
	return said
}

func (f *headsetFaults) saysAfter(said int, words string) {
	f.t.Helper()
	f.running.until(words, func() bool { return strings.Contains(f.running.stderr.String()[said:], words) })
}

// expectKept requires every throw that was announced, and that none which a fault cut into counts as good.
func (f *headsetFaults) expectKept(reason string) {
	f.t.Helper()
	f.running.wait()
	f.ok("verify", headsetSession)
	throws, said := f.table(headsetSession+"/trials.csv"), f.running.stderr.String()
	if len(throws) < strings.Count(said, "Throw ") || !strings.Contains(f.read(headsetSession+"/session.json"), reason) {
		f.t.Errorf("%d throws are kept, and the session should record %q:\n%s", len(throws), reason, said)
	}
	for _, throw := range throws {
		for _, at := range f.struck {
			// The last frames before the arrival may have been on their way already.
			if since := at.Seconds() - throw.number(f.t, "launch_time_s"); since > 0 && since < 0.8 && (throw["tracking_ok"] == "1" || throw["caught"] != "") {
				f.t.Errorf("the picture went %.2f s into a throw that stands: %v", since, throw)
			}
		}
	}
}

func TestFaultRuntimeKilledOrFrozenForAWhile(t *testing.T) {
	f := newHeadsetFaults(t)
	if f == nil {
		return
	}
	f.try("the VR runtime was killed, and started again", 1, 6, func(round int) {
		said := f.strike(round, f.runtime.Kill)
		f.saysAfter(said, "start the headset's software")
		f.runtime.Restart()
		f.saysAfter(said, "the headset is back")
	})
	f.try("the VR runtime froze, and went on", 1, 6, func(round int) {
		said := f.strike(round, func() { f.runtime.Freeze(true) })
		time.Sleep(3 * time.Second)
		f.runtime.Freeze(false)
		f.saysAfter(said, "the OpenXR runtime froze")
		f.saysAfter(said, "Paused")
	})
	f.saysAfter(f.strike(1, f.runtime.Kill), "LOST display")
	_ = f.running.Process.Signal(os.Interrupt)
	f.expectKept("display was lost (the OpenXR runtime")
}

func TestFaultRuntimeFrozenForGood(t *testing.T) {
	f := newHeadsetFaults(t)
	if f == nil {
		return
	}
	f.try("the VR runtime froze for good, and the session was resumed", 1, 4, func(round int) {
		said := f.strike(round, func() { f.runtime.Freeze(true) })
		f.expectKept("stopped showing frames")
		f.saysAfter(said, "then resume")
		f.runtime.Kill()
		f.runtime.Restart()
		f.running = f.start("resume", headsetSession)
	})
	f.strike(1, func() { _ = f.running.Process.Signal(os.Interrupt) })
	f.struck = f.struck[:len(f.struck)-1]
	f.expectKept("interrupted by a signal")
}

func TestFaultRuntimeHangsAsItIsReconnected(t *testing.T) {
	if !*faultsLong {
		t.Skip("takes over a minute: run it with -faults.long")
	}
	f := newHeadsetFaults(t)
	if f == nil {
		return
	}
	f.try("the VR runtime came back frozen", 0, 1, func(round int) {
		said := f.strike(round, f.runtime.Kill)
		f.saysAfter(said, "start the headset's software")
		_ = f.running.Process.Signal(syscall.SIGSTOP) // so that it never finds the new one answering
		f.runtime.Restart()
		f.runtime.Freeze(true)
		_ = f.running.Process.Signal(syscall.SIGCONT)
		frozen := time.Now()
		if f.expectKept("stopped showing frames"); time.Since(frozen) < 30*time.Second {
			t.Error("a runtime that was only slow to start would have ended the sitting")
		}
	})
}
