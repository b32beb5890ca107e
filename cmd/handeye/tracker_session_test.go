//go:build cgo && linux

package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/input"
	"handeye/input/lsl/lsltest"
	"handeye/input/owl2"
	"handeye/input/smi"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/input/vrpn"
	"handeye/internal/clock"
	"handeye/internal/robot"
	"handeye/internal/xvfb"
	"handeye/sessions/journal"
	"handeye/sessions/rig"
	"handeye/units"
)

// longTests turns on the checks that take many minutes.
const longTests = "HANDEYE_LONG"

const trackedScreen = "[screen]\nwidth_cm = 32\nheight_cm = 24\ndistance_cm = 40\n"

// trackedLab is a lab with a small window, and someone at its keyboard.
func trackedLab(t *testing.T, width int) (*lab, *robot.Robot) {
	l, screen := newTestLab(t), xvfb.Start(t, width, width*3/4)
	l.env = []string{"DISPLAY=" + screen}
	return l, robot.New(t, screen)
}

func eyeTrackerTable(t *testing.T, script standin.Script) string {
	return fmt.Sprintf("[trackers.eyes]\ndevice = 'smi:%s'\nlisten_port = %d\narea_px = [1920, 1080]\nsilence_ms = 20000\ngaze = {}\n",
		trackingtest.Serving(t)(smi.StandIn(standin.AnyPort, script)), trackingtest.SparePort(t))
}

// eachTrackedEvent reads a session's journal, and returns the counts with which it ends.
func eachTrackedEvent(l *lab, session string, visit func(input.Event)) []input.StreamHealth {
	text := l.read(session + "/journal")
	reader, err := journal.Open(strings.NewReader(text), int64(len(text)))
	var ending journal.Ending
	for err == nil {
		var record journal.Record
		var steps []journal.Step
		switch record, err = reader.Next(); record.Kind {
		case journal.KindSteps, journal.KindResults:
			err = record.Decode(&steps)
		case journal.KindEnding:
			err = record.Decode(&ending)
		}
		for _, step := range steps {
			if step.Event != nil {
				visit(*step.Event)
			}
		}
	}
	if !errors.Is(err, io.EOF) {
		l.t.Fatal(err)
	}
	return ending.Streams
}

// With HANDEYE_LONG set this is the whole default protocol, which takes 18 minutes.
func TestCatchingRunsFromPhaseSpaceAndSMIStandIns(t *testing.T) {
	l, _ := trackedLab(t, 160)
	script := standin.Script{Rate: 75, Bodies: 2, Epoch: time.Hour, DriftPPM: 100, Pose: func(body int, tick standin.Tick) (units.Pose, bool) {
		if body == 0 {
			return units.PoseAt(units.Vec3{-0.94, 1.65, 0}), true
		}
		// The grip is 20 cm below the paddle, which faces the throws and sways across where they arrive.
		return units.Pose{Position: units.Vec3{0, 1.3 + 0.2*math.Sin(tick.Stamp.Seconds()), 0}, Orientation: mgl64.QuatRotate(1, units.Vec3{0, 1, 0})}, true
	}}
	l.write("rig.toml", trackedScreen+"[keyboard]\nstart_key = 'automatic'\n"+eyeTrackerTable(t, script)+fmt.Sprintf(
		"[trackers.mocap]\ndevice = 'owl2:%s'\nrate_hz = 75\nsilence_ms = 20000\nhead = { body = 1 }\npaddle = { body = 2, offset_m = [0, 0.2, 0] }\n",
		trackingtest.Serving(t)(owl2.StandIn(standin.AnyPort, script, nil))))
	// The stand-in's eye ignores the targets, so a calibration is not worth repeating.
	args, throws := []string{"run", "catching", "--participant", "P", "--data", "data", "--rig", "rig.toml", "--override", "sync", "--set", "calibration.max_redos=0"}, 153
	if os.Getenv(longTests) == "" {
		args, throws = append(args, "--trials", "2"), 2
		for setting := range strings.FieldsSeq("calibration.settle_ms=0 calibration.sample_ms=100 calibration.distance_m=[2,4] automatic.reading_s=0 automatic.ready_ms=0 timing.trial_ms=2100") {
			args = append(args, "--set", setting)
		}
	}
	p := l.start(args...)
	if throws > 2 {
		<-p.done
	}
	p.succeeds()
	t.Log(l.ok("verify", "data/P/catching-01"))

	last := map[string]input.Event{}
	health := eachTrackedEvent(l, "data/P/catching-01", func(e input.Event) {
		if e.IsSample() && !e.Invalid {
			last[e.Source] = e
		}
	})
	rows := l.table("data/P/catching-01/trials.csv")
	if t.Logf("%d throws; %v", len(rows), health); len(rows) < throws || len(health) != 3 {
		t.Fatal(&p.stderr)
	}
	for _, h := range health {
		if e := last[h.Source]; h.Lost+h.Invalid+h.Repeated > 0 || math.Abs(float64(h.Rate)-75) > 1 || e.DeviceTime < int64(time.Hour) || e.Arrived < e.Time {
			t.Errorf("%v ends with %+v", h, e)
		}
	}
	if y := last[input.Paddle].Pose.Position.Y(); math.Abs(y-1.5-0.2*math.Sin(float64(last[input.Paddle].DeviceTime)/1e9)) > 1e-5 {
		t.Errorf("the paddle is at a height of %v m", y)
	}
}

func fingerTable(t *testing.T, pose func(standin.Tick) units.Vec3) string {
	script := standin.Script{Rate: 240, Bodies: 1, Pose: func(_ int, tick standin.Tick) (units.Pose, bool) { return units.PoseAt(pose(tick)), true }}
	return fmt.Sprintf("[trackers.hand] # by the door\ndevice = 'vrpn:%s'\nsilence_ms = 20000\nfinger = { body = 'Body0' }\n",
		trackingtest.Serving(t)(vrpn.StandIn(standin.AnyPort, script)))
}

func TestPointingMeasuresTheReachOfATrackedFinger(t *testing.T) {
	l, person := trackedLab(t, 320)
	// The finger goes 30 cm to and fro with minimum jerk, in 300 ms after each 200 ms of rest, whatever the screen shows.
	l.write("rig.toml", trackedScreen+fingerTable(t, func(tick standin.Tick) units.Vec3 {
		cycle, phase := math.Modf(tick.Time.Seconds() * 2)
		x := min(phase/0.6, 1)
		return units.Vec3{0, 0, math.Abs(math.Mod(cycle, 2)-x*x*x*(10-15*x+6*x*x)) * 0.3}
	}))
	p := l.start("run", "pointing", "--participant", "P", "--data", "data", "--rig", "rig.toml", "--override", "sync", "--trials", "3")
	p.until("the end", func() bool {
		person.Press(robot.Space)
		// The touch comes at rest, after a whole reach.
		time.Sleep(time.Second - time.Duration(clock.Now()-320e6)%(500*time.Millisecond))
		person.Click(160, 100)
		return strings.Contains(p.stderr.String(), "3/3 ")
	})
	p.succeeds()
	l.ok("verify", "data/P/pointing-01")
	measured := 0
	for _, trial := range l.table("data/P/pointing-01/trials.csv") {
		if trial["reach_onset_ms"] == "" {
			continue // on a loaded machine the last samples may come too late
		}
		measured++
		light := 1000*trial.number(t, "key_clock_s") + trial.number(t, "key_to_light_ms")
		// The speed passes 5 cm/s 12.8 ms into a reach, and peaks at 1.875 times its mean.
		if onset := math.Mod(light+trial.number(t, "reach_onset_ms"), 500); math.Abs(onset-12.8) > 5 ||
			math.Abs(trial.number(t, "reach_peak_speed_cm_s")-187.5) > 10 || strings.Count(trial["reach_path_cm"], "[") != 22 {
			t.Errorf("the onset is at %.1f ms of the cycle, in %v", onset, trial)
		}
	}
	if measured == 0 {
		t.Errorf("no reach was measured:\n%s", &p.stderr)
	}
}

func TestLSLMarkersCarryTheJournalsOnsetsWithTheScreensLatency(t *testing.T) {
	l, person := trackedLab(t, 320)
	l.env = append(l.env, lsltest.Variable+"="+lsltest.Configuration(t))
	if strings.Contains(l.ok("devices"), "liblsl is not installed") {
		t.Skip("needs liblsl")
	}
	l.write("rig.toml", trackedScreen+"latency_ms = 40\n[markers]\nlsl = 'booth'\n")
	p := l.start("run", "pointing", "--participant", "P", "--data", "data", "--rig", "rig.toml", "--override", "sync", "--trials", "1")
	p.says("Session data", 1)
	recorder := l.start("listen", "lsl:booth-codes")
	recorder.says("Listening", 1)
	p.until("the trial", func() bool {
		person.Press(robot.Space)
		time.Sleep(100 * time.Millisecond)
		return strings.Contains(p.stderr.String(), "1/1 ")
	})
	p.succeeds()
	_ = recorder.Process.Signal(os.Interrupt)
	recorder.wait()
	l.write("markers.csv", recorder.stdout.String())
	markers, trial := l.table("markers.csv"), l.table("data/P/pointing-01/trials.csv")[0]
	if len(markers) != 2 || markers[0]["value"] != "1" || markers[1].number(t, "value") != 10+trial.number(t, "target") {
		t.Fatalf("got %v", markers)
	}
	light := 1000*trial.number(t, "key_clock_s") + trial.number(t, "key_to_light_ms")
	for i, want := range []float64{light, light + trial.number(t, "target_on_ms")} {
		// What remains is the error of liblsl's own clock correction, which load can raise.
		if wrong := 1000*markers[i].number(t, "time_s") - want; math.Abs(wrong) > 10 {
			t.Errorf("marker %d is %.3f ms out", i, wrong)
		} else {
			t.Logf("marker %d is %.3f ms out", i, wrong)
		}
	}
}

func TestCalibrateTrackerSavesAnAlignmentThatUndoesTheTrackersPose(t *testing.T) {
	l, person := trackedLab(t, 800)
	truth := units.Pose{Position: units.Vec3{0.4, -1, 2}, Orientation: mgl64.AnglesToQuat(2, 0.3, -1, mgl64.XYZ)}
	var held atomic.Value
	held.Store(units.Vec3{})
	// An alignment that is there already must play no part.
	l.write("rig.toml", trackedScreen+fingerTable(t, func(standin.Tick) units.Vec3 { return truth.Inverse().Apply(held.Load().(units.Vec3)) })+
		"alignment = { position_m = [9, 9, 9] }\n")
	p := l.start("calibrate", "tracker", "--rig", "rig.toml")
	const x, y = 0.128, 0.0912
	for i, place := range []units.Vec3{{-x, y, 0}, {0, y, 0}, {x, y, 0}, {-x, -y, 0}, {0, -y, 0}, {x, -y, 0}, {0, 0, 0.2}} {
		p.says(fmt.Sprintf("Step %d of 7", i+1), 1)
		held.Store(place)
		var pressed time.Time
		p.until("the next step", func() bool {
			said := p.stderr.String()
			done := strings.Contains(said, fmt.Sprintf("Step %d of 7", i+2)) || strings.Contains(said, "Residual")
			if !done && time.Since(pressed) > 5*time.Second {
				pressed = time.Now()
				person.Press(robot.Space)
			}
			return done
		})
	}
	person.Press(robot.Space)
	if said := p.succeeds(); !strings.Contains(said, "Residual 0.0 mm over 6 places") || !strings.Contains(l.read("rig.toml"), "# by the door") {
		t.Errorf("it said %q, and wrote:\n%s", said, l.read("rig.toml"))
	}
	saved, err := rig.Load(l.path("rig.toml"), "")
	if probe := (units.Vec3{1, 2, 3}); err != nil || saved.Trackers["hand"].Alignment.Pose().Apply(probe).Sub(truth.Apply(probe)).Len() > 1e-4 {
		t.Errorf("%v:\n%s", err, l.read("rig.toml"))
	}
}
