//go:build cgo && linux

package main

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/natnet"
	"handeye/input/owl2"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/input/vrpn"
	"handeye/internal/robot"
	"handeye/units"
)

// processUse returns the processor time that a process has had, and its resident memory in MB.
func processUse(t *testing.T, id int) (time.Duration, float64) {
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	if err != nil {
		t.Fatal(err)
	}
	fields := strings.Fields(string(text[strings.LastIndexByte(string(text), ')'):]))
	number := func(field int) int { value, _ := strconv.Atoi(fields[field-2]); return value } // numbered as in proc(5)
	return time.Duration(number(14)+number(15)) * 10 * time.Millisecond, float64(number(24)*os.Getpagesize()) / 1e6
}

// pointFor runs trials on a rig, and returns the session's percentage of a core, and its memory at each tenth of the way.
func pointFor(l *lab, person *robot.Robot, rig string, length time.Duration) (p *process, share float64, memory []float64) {
	p = l.start("run", "pointing", "--participant", rig, "--data", "data", "--rig", rig+".toml", "--override", "sync")
	trials := func(until time.Time) {
		for ; time.Now().Before(until); time.Sleep(1500 * time.Millisecond) {
			person.Press(robot.Space)
			time.Sleep(500 * time.Millisecond)
			person.Click(80, 50)
		}
	}
	trials(time.Now().Add(10 * time.Second))
	began := time.Now()
	before, _ := processUse(l.t, p.Process.Pid)
	for tenth := range time.Duration(10) {
		trials(began.Add(length * (tenth + 1) / 10))
		used, resident := processUse(l.t, p.Process.Pid)
		share, memory = 100*(used-before).Seconds()/time.Since(began).Seconds(), append(memory, resident)
	}
	_ = p.Process.Signal(os.Interrupt)
	p.wait()
	return p, share, memory
}

// Four devices stream at 1 kHz from this process into a pointing session in another, for as long as HANDEYE_LONG
// says, such as 10m. Their cost, journal included, is what that session takes beyond one with no trackers.
func TestFourFastStreamsLoseNothingAndStayLight(t *testing.T) {
	length, err := time.ParseDuration(os.Getenv(longTests))
	if err != nil {
		t.Skipf("set %s=10m to run this", longTests)
	}
	l, person := trackedLab(t, 160)
	const epoch, drift = time.Hour, 100
	starts := map[string]*atomic.Int64{}
	script := func(role string) standin.Script {
		start := &atomic.Int64{}
		starts[role] = start
		note := func(tick standin.Tick) { start.Store(int64(tick.Time) - int64(tick.Number)*1e6) }
		return standin.Script{
			Rate: 1000, Bodies: 1, Epoch: epoch, DriftPPM: drift,
			Pose: func(body int, tick standin.Tick) (units.Pose, bool) {
				note(tick)
				return standin.Circling(body, tick), true
			},
			Gaze: func(tick standin.Tick) (x, y float64, open bool) {
				note(tick)
				x, y = standin.Scanning(tick)
				return x, y, true
			},
		}
	}
	serving := trackingtest.Serving(t)
	l.write("rig.toml", trackedScreen+eyeTrackerTable(t, script(input.Gaze))+fmt.Sprintf(
		"[trackers.a]\ndevice = 'owl2:%s'\nhead.body = 1\n[trackers.b]\ndevice = 'vrpn:%s'\npaddle.body = 'Body0'\n[trackers.c]\ndevice = 'natnet:%s'\nfinger.body = 1\n",
		serving(owl2.StandIn(standin.AnyPort, script(input.Head), nil)), serving(vrpn.StandIn(standin.AnyPort, script(input.Paddle))),
		serving(natnet.StandIn(standin.AnyPort, script(input.Finger), natnet.Version{4, 1}))))

	l.write("bare.toml", trackedScreen)
	_, bare, _ := pointFor(l, person, "bare", max(length/10, 15*time.Second))
	p, share, memory := pointFor(l, person, "rig", length)
	t.Logf("the session takes %.1f%% of a core, and %.1f%% with no trackers; MB resident at each tenth: %.0f", share, bare, memory)
	if share-bare >= 10 || memory[9] > memory[1]+10 {
		t.Error("that is too much")
	}

	last, counts, worst := map[string]input.Event{}, map[string]int{}, map[string]time.Duration{}
	health := eachTrackedEvent(l, "data/rig/pointing-01", func(e input.Event) {
		if start := starts[e.Source]; start != nil && e.IsSample() && !e.Invalid {
			if step := time.Duration(e.DeviceTime - last[e.Source].DeviceTime); counts[e.Source] > 0 && step.Round(time.Millisecond) != time.Millisecond {
				t.Errorf("%s steps by %v", e.Source, step)
			}
			last[e.Source], counts[e.Source] = e, counts[e.Source]+1
			stamp := time.Duration(e.DeviceTime) - epoch
			if e.Source == input.Finger {
				stamp += natnet.StandInProcessing
				e.Time = e.Time.Add(natnet.StandInProcessing)
			}
			if stamp > 10*time.Second {
				worst[e.Source] = max(worst[e.Source], e.Time.Sub(units.Time(start.Load()).Add(time.Duration(float64(stamp)/(1+drift/1e6)))).Abs())
			}
		}
	})
	t.Logf("%d trials in a journal of %d MB; samples journalled: %v; worst error of time, with loopback's own delay: %v; %v",
		len(l.table("data/rig/pointing-01/trials.csv")), len(l.read("data/rig/pointing-01/journal"))/1e6, counts, worst, health)
	for role := range starts {
		if counts[role] < int(length.Milliseconds()) {
			t.Errorf("%s has too few samples:\n%s", role, &p.stderr)
		}
	}
	t.Log(l.ok("verify", "data/rig/pointing-01"))
}
