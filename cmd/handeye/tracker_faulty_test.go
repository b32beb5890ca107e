//go:build cgo && linux

package main

import (
	"context"
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/input"
	"handeye/input/dk2"
	"handeye/input/lsl"
	"handeye/input/lsl/lsltest"
	"handeye/input/natnet"
	"handeye/input/owl2"
	"handeye/input/polhemus"
	"handeye/input/pupil"
	"handeye/input/smi"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/input/vrpn"
	"handeye/internal/ptytest"
	"handeye/units"
)

const (
	faultyRateLimit = 200
	// timeTolerance allows for the least delay of a stand-in on a loaded machine, which no mapping can see.
	timeTolerance = 5 * time.Millisecond
	circleTime    = 4 * time.Second
)

// faultyTracker is a stand-in that can be made to fail, and whose samples tell when they were truly taken.
type faultyTracker struct {
	*standin.Mishaps
	driver, name, role, table string
	// fastest is the haste that floods it, and processing how long before its tick each sample is stamped.
	fastest    float64
	processing time.Duration

	start func() (stop func())
	stop  func()
}

func shareOfCircle(at units.Time) float64 {
	return float64(time.Duration(at)%circleTime) / float64(circleTime)
}

func lagOnCircle(share float64, at units.Time) time.Duration {
	return time.Duration(math.Remainder(shareOfCircle(at)-share, 1) * float64(circleTime))
}

// circlingLag returns how long before a time a body was at a place.
func circlingLag(x, z float64, at units.Time) time.Duration {
	return lagOnCircle(math.Atan2(z, x)/(2*math.Pi), at)
}

// newFaultyTracker returns nil if this machine cannot play the device.
func newFaultyTracker(f faults, driver string) *faultyTracker {
	d := &faultyTracker{Mishaps: standin.NewMishaps(f.Uint64()), driver: driver, name: "the-" + driver, role: driver, fastest: 50}
	script := standin.Script{
		Rate: 100, Bodies: 1, Epoch: 100 * time.Hour, DriftPPM: 200*f.Float64() - 100, Mishaps: d.Mishaps,
		Pose: func(_ int, tick standin.Tick) (units.Pose, bool) {
			z, x := math.Sincos(2 * math.Pi * shareOfCircle(tick.Time))
			return units.PoseAt(units.Vec3{x, 1.5, z}), true
		},
		Gaze: func(tick standin.Tick) (x, y float64, open bool) { return 0.25 + shareOfCircle(tick.Time)/2, 0.5, true },
	}
	address, keys := trackingtest.SpareAddress(f.t), "extra."+driver+".body = 1"
	serve := func(standIn func() (*standin.Server, error)) {
		d.start = func() func() {
			server, err := standIn()
			if err != nil {
				f.t.Fatal(err)
			}
			return server.Close
		}
	}
	switch driver {
	case input.DriverOWL2:
		d.role, keys = input.Paddle, "paddle.body = 1"
		serve(func() (*standin.Server, error) { return owl2.StandIn(address, script, nil) })
	case input.DriverVRPN:
		d.role, keys = input.Finger, "finger.body = 'Body0'"
		serve(func() (*standin.Server, error) { return vrpn.StandIn(address, script) })
	case input.DriverNatNet:
		d.processing = natnet.StandInProcessing
		serve(func() (*standin.Server, error) { return natnet.StandIn(address, script, natnet.Version{4, 1}) })
	case input.DriverSMI:
		d.role, keys = input.Gaze, fmt.Sprintf("listen_port = %d\narea_px = [1920, 1080]\ngaze = {}", trackingtest.SparePort(f.t))
		serve(func() (*standin.Server, error) { return smi.StandIn(address, script) })
	case input.DriverPupil:
		d.processing, keys = pupil.StandInProcessing, "extra.pupil.body = 'gaze'"
		serve(func() (*standin.Server, error) { return pupil.StandIn(address, script) })
	case input.DriverFastrak, input.DriverLiberty:
		model := map[string]polhemus.Model{input.DriverFastrak: polhemus.Fastrak, input.DriverLiberty: polhemus.Liberty}[driver]
		script.DriftPPM = 0 // which, with a Liberty's whole milliseconds, makes each start take up to 20 s
		cable := ptytest.New(f.t, func(far *os.File) { polhemus.StandIn(far, model, script) })
		address, keys, d.fastest = cable.Path, keys+"\nbaud = 921600\naxes = ['right', 'up', 'back']", 15 // no more than the wire carries
		d.start, d.stop = func() func() { cable.Plug(); return cable.Unplug }, cable.Unplug
	case input.DriverDK2:
		if !f.preloadKernel() {
			f.t.Log("the DK2 is left out: this system does not let a process answer its own system calls")
			return nil
		}
		// It senses no place, so it rolls, and gravity tells the time.
		script.Pose = func(_ int, tick standin.Tick) (units.Pose, bool) {
			return units.Pose{Orientation: mgl64.QuatRotate(2*math.Pi*shareOfCircle(tick.Time), units.Vec3{0, 0, 1})}, true
		}
		headset := f.newNode("rift", 0x2833, 0x0021, "")
		address, d.role, keys = "rift", dk2.Inertial, "extra.imu = {}"
		headset.Unplug()
		d.start = func() func() {
			headset.Plug()
			stop := inBackground(func(ctx context.Context) { dk2.StandIn(ctx, script, headset.Send) })
			return func() { headset.Unplug(); stop() }
		}
	case input.DriverLSL:
		if _, err := lsl.Version(); err != nil {
			f.t.Logf("LSL is left out: %v", err)
			return nil
		}
		// This process is the sender, and liblsl reads the variable itself. Other tests give their children their own.
		configuration := lsltest.Configuration(f.t)
		_ = os.Setenv(lsltest.Variable, configuration)
		f.env = append(f.env, lsltest.Variable+"="+configuration)
		address, keys = f.t.Name(), "extra.lsl.position = [1, 2, 3]"
		d.start = func() func() {
			return inBackground(func(ctx context.Context) { _ = lsl.StandIn(ctx, address, script) }) // the session tells of a stream that is not there
		}
	}
	d.plug()
	f.t.Cleanup(d.unplug)
	d.table = fmt.Sprintf("[trackers.%s]\ndevice = '%s:%s'\nmax_rate_hz = %d\n%s\n", d.name, driver, address, faultyRateLimit, keys)
	return d
}

func inBackground(play func(context.Context)) (stop func()) {
	var playing sync.WaitGroup
	ctx, cancel := context.WithCancel(context.Background())
	playing.Go(func() { play(ctx) })
	return func() { cancel(); playing.Wait() }
}

func (d *faultyTracker) plug() {
	if d.stop == nil {
		d.stop = d.start()
	}
}

func (d *faultyTracker) unplug() {
	if d.stop != nil {
		d.stop()
		d.stop = nil
	}
}

// fault says what is wrong with a sample, if it is one of this tracker's.
func (d *faultyTracker) fault(e input.Event) string {
	if e.Source != d.role {
		return ""
	}
	at, place := e.Time.Add(d.processing), e.Pose.Position
	late, astray := circlingLag(place[0], place[2], at), math.Abs(math.Hypot(place[0], place[2])-1)+math.Abs(place[1]-1.5)+e.Pose.Orientation.V.Len()
	switch e.Kind {
	case input.GazeSample:
		late, astray = lagOnCircle(2*e.X-0.5, at), math.Abs(e.Y-0.5)
	case input.InertialSample:
		late, astray = circlingLag(e.Vector[1], e.Vector[0], at), math.Abs(e.Vector.Len()/9.81-1)
	}
	switch {
	case !(astray < 1e-4):
		return "not where the body was"
	// A Fastrak has no clock, so its time holds however late the stand-in was to send it.
	case late < -timeTolerance || late > timeTolerance && d.driver != input.DriverFastrak:
		return fmt.Sprint(late, " late")
	}
	return ""
}
