//go:build cgo && linux

package main

import (
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/internal/clock"
	"handeye/internal/robot"
	"handeye/internal/xvfb"
	"handeye/units"
)

// trackerFaults is a session on a rig of stand-ins, with someone who answers each trial and ends each pause.
type trackerFaults struct {
	faults
	person  *robot.Robot
	devices []*faultyTracker
	session string
	running *process
	pressed time.Time
}

func newTrackerFaults(t *testing.T, rig string, drivers ...string) *trackerFaults {
	f := &trackerFaults{faults: newFaults(t)}
	screen := xvfb.Start(t, 160, 120)
	f.env, f.person = []string{"DISPLAY=" + screen}, robot.New(t, screen)
	for _, driver := range drivers {
		if d := newFaultyTracker(f.faults, driver); d != nil {
			f.devices, rig = append(f.devices, d), rig+d.table
		}
	}
	f.write("rig.toml", trackedScreen+rig)
	return f
}

func (f *trackerFaults) run(task string, settings ...string) {
	args := []string{"run", task, "--participant", "P", "--data", "data", "--rig", "rig.toml", "--override", "sync", "--trials", "1000"}
	for _, setting := range settings {
		args = append(args, "--set", setting)
	}
	f.session, f.running = "data/P/"+task+"-01", f.start(args...)
	f.running.says("Session data", 1)
}

func (f *trackerFaults) playUntil(what string, holds func() bool) {
	f.t.Helper()
	f.running.until(what, func() bool {
		if time.Since(f.pressed) > 600*time.Millisecond {
			f.pressed = time.Now()
			f.person.Click(80, 50)
			f.person.Press(robot.Space)
		}
		return holds()
	})
}

func (f *trackerFaults) playFor(length time.Duration) {
	end := time.Now().Add(length)
	f.playUntil("time to pass", func() bool { return time.Now().After(end) })
}

// strike does something to every device, each at a random moment of the next second.
func (f *trackerFaults) strike(fault func(*faultyTracker)) {
	for _, i := range f.Perm(len(f.devices)) {
		f.playFor(time.Duration(f.Int64N(int64(time.Second))) / time.Duration(len(f.devices)))
		fault(f.devices[i])
	}
}

func (f *trackerFaults) rows() int {
	text, _ := os.ReadFile(f.path(f.session + "/trials.csv")) // with no file, there are none
	return max(strings.Count(string(text), "\n")-1, 0)
}

// recover plays on until a trial has been saved, and every device has had a good sample since now.
func (f *trackerFaults) recover() {
	f.t.Helper()
	since, rows := clock.Now(), f.rows()
	var next time.Time
	f.playUntil("every tracker to be good again", func() bool {
		if f.rows() == rows || time.Now().Before(next) {
			return false
		}
		began, good := time.Now(), map[string]bool{}
		eachTrackedEvent(f.lab, f.session, func(e input.Event) {
			if e.Time > since && e.IsSample() && !e.Invalid {
				good[e.Source] = true
			}
		})
		// The stand-ins share this process, and would be late if it did little else than read.
		rows, next = f.rows(), time.Now().Add(10*time.Since(began))
		return !slices.ContainsFunc(f.devices, func(d *faultyTracker) bool { return !good[d.role] })
	})
}

func (f *trackerFaults) events() (events []input.Event) {
	eachTrackedEvent(f.lab, f.session, func(e input.Event) { events = append(events, e) })
	return events
}

// finish stops the sitting, and requires every trial that it announced, and no good sample that is wrong.
func (f *trackerFaults) finish() {
	f.t.Helper()
	_ = f.running.Process.Signal(os.Interrupt)
	f.running.wait()
	f.ok("verify", f.session)
	said := f.running.stderr.String()
	if told := len(regexp.MustCompile(`(?m)^(Throw \d+|.*\d+/1000 )`).FindAllString(said, -1)); told == 0 || f.rows() < told {
		f.t.Errorf("%d trials were announced, and %d are kept:\n%s", told, f.rows(), said)
	}
	for _, e := range trackingtest.Good(f.events()) {
		for _, d := range f.devices {
			if wrong := d.fault(e); wrong != "" {
				f.t.Fatalf("%s passed a sample as good that is %s: %+v\n%s", d.name, wrong, e, said)
			}
		}
	}
}

func (f *trackerFaults) stepClock(d *faultyTracker) {
	// From 10 ms to 100 s, and mostly backwards, which is what looks like a slow link.
	step := time.Duration(math.Pow(10, 7+4*f.Float64()*f.Float64()) * []float64{-1, -1, 1}[f.IntN(3)])
	if d.driver == input.DriverLSL {
		step = -time.Hour // a sender's stamps are its own word on the time, unless they are far out
	}
	d.Change(func(m *standin.Mishap) { m.Step += step })
}

const quickPointing = "timeline.give_up_ms=800"

func TestFaultTrackersWhoseClocksJump(t *testing.T) {
	f := newTrackerFaults(t, "", input.TrackerDrivers()...)
	f.run("pointing", quickPointing)
	f.try("every tracker's clock stepped", 1, 8, func(int) {
		f.strike(f.stepClock)
		f.recover()
	})
	f.running.says("stop whatever sets the clock", 1)
	f.finish()
}

func TestFaultTrackersThatFloodOrSendNoise(t *testing.T) {
	f := newTrackerFaults(t, "", input.TrackerDrivers()...)
	began := time.Now()
	f.run("pointing", quickPointing)
	f.try("every tracker flooded", 1, 4, func(int) {
		_, before := processUse(t, f.running.Process.Pid)
		said := len(f.running.stderr.String())
		f.strike(func(d *faultyTracker) { d.Change(func(m *standin.Mishap) { m.Haste = d.fastest }) })
		for _, d := range f.devices {
			f.playUntil("advice on "+d.name, func() bool {
				return strings.Contains(f.running.stderr.String()[said:], d.role+": the tracker sends too fast")
			})
		}
		f.strike(func(d *faultyTracker) { d.Change(func(m *standin.Mishap) { m.Haste = 0 }) })
		if _, after := processUse(t, f.running.Process.Pid); after > before+64 {
			t.Errorf("memory grew from %.0f to %.0f MB", before, after)
		}
	})
	f.try("every tracker sent noise", 1, 6, func(int) {
		share := []float64{0.05, 0.3, 1}[f.IntN(3)]
		f.strike(func(d *faultyTracker) { d.Change(func(m *standin.Mishap) { m.Noise = share }) })
		f.strike(func(d *faultyTracker) { d.Change(func(m *standin.Mishap) { m.Noise = 0 }) })
		f.recover()
	})
	f.finish()
	// Each connection may open with a burst of two seconds' worth.
	connections := 1 + strings.Count(f.running.stderr.String(), "the-vrpn is back")
	counts, allowed := map[string]int{}, int(faultyRateLimit*(time.Since(began).Seconds()+2*float64(connections)))
	for _, e := range f.events() {
		counts[e.Source]++
	}
	for _, d := range f.devices {
		if counts[d.role] > allowed {
			t.Errorf("%s has %d events for a limit of %d:\n%s", d.name, counts[d.role], allowed, &f.running.stderr)
		}
	}
}

// lose has every device fall silent or be unplugged, and returns once the session has said what to do about each.
func (f *trackerFaults) lose(round int) {
	f.t.Helper()
	before := len(f.running.stderr.String())
	f.strike(func(d *faultyTracker) {
		if round%2 == 0 {
			d.unplug()
		} else {
			d.Change(func(m *standin.Mishap) { m.Silent = true })
		}
	})
	for _, d := range f.devices {
		advice := regexp.MustCompile("LOST " + d.name + ": .*: (check|start|restart|set|plug|in Motive)")
		f.running.until(fmt.Sprint(advice), func() bool { return advice.MatchString(f.running.stderr.String()[before:]) })
	}
	f.running.says("Paused", 1)
}

func (f *trackerFaults) mend() {
	for _, d := range f.devices {
		d.Change(func(m *standin.Mishap) { m.Silent = false })
		d.plug()
	}
}

func TestFaultTrackersThatAreLostAndComeBack(t *testing.T) {
	f := newTrackerFaults(t, "", input.TrackerDrivers()...)
	f.run("pointing", quickPointing)
	f.try("every tracker was unplugged or fell silent, and came back", 1, 8, func(round int) {
		f.lose(round)
		f.mend()
		f.recover()
	})
	f.finish()
}

func TestFaultTrackersThatStayLostEndASittingThatResumes(t *testing.T) {
	f := newTrackerFaults(t, "", input.TrackerDrivers()...)
	f.run("pointing", quickPointing)
	f.try("a sitting was stopped with every tracker lost, and resumed", 1, 5, func(round int) {
		f.recover()
		f.lose(round + 1)
		f.finish()
		for _, d := range f.devices {
			if summary := f.read(f.session + "/session.json"); !strings.Contains(summary, "; "+d.name+" was lost") {
				t.Errorf("the session does not record the loss of %s:\n%s", d.name, summary)
			}
		}
		f.mend()
		f.running = f.start("resume", f.session, "--override", "sync")
	})
	f.recover()
	f.finish()
}

func TestFaultTrackersInCatchingSpoilNoThrowUnflagged(t *testing.T) {
	f := newTrackerFaults(t, "[keyboard]\nstart_key = 'automatic'\n", input.DriverOWL2, input.DriverSMI)
	f.run("catching", strings.Fields(`calibration.max_redos=0 calibration.settle_ms=0 calibration.sample_ms=100 calibration.distance_m=[2]
		automatic.reading_s=0 automatic.ready_ms=0 automatic.hold_ms=0 timing.pre_blank_ms=[300] timing.post_blank_ms=[200] timing.trial_ms=1100 plan.repetitions=1000`)...)
	f.recover()
	f.try("clocks stepped during throws", 1, 8, func(int) {
		f.strike(f.stepClock)
		f.recover()
	})
	// Its table is not named after its role.
	eyes := f.devices[1]
	eyes.unplug()
	f.running.says("LOST "+eyes.name, 1)
	eyes.plug()
	f.playUntil("another calibration", func() bool { return strings.Contains(f.running.stderr.String(), "Calibration 2") })
	f.finish()

	launches, checked := map[string]float64{}, 0
	for _, throw := range f.table(f.session + "/trials.csv") {
		if throw["tracking_ok"] == "1" {
			launches[throw["trial"]] = throw.number(t, "launch_time_s")
		}
	}
	for _, frame := range f.table(f.session + "/frames.csv") {
		if launch, good := launches[frame["trial"]]; good && frame["paddle_x"] != "" {
			at := units.Time(1e9 * (launch + frame.number(t, "time_s")))
			if checked++; circlingLag(frame.number(t, "paddle_x"), frame.number(t, "paddle_z"), at).Abs() > timeTolerance {
				t.Fatalf("a throw with tracking_ok has the paddle of another moment: %v", frame)
			}
		}
	}
	t.Logf("%d frames of %d good throws hold true", checked, len(launches))
}
