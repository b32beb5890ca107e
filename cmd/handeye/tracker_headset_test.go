//go:build cgo && linux

package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/input/vrpn"
	"handeye/internal/monado"
	"handeye/sessions/rig"
	"handeye/units"
)

func TestCalibrateTrackerAlignsMarkersOnAHeadset(t *testing.T) {
	if !monado.Sandbox(t, func(string) {}) {
		return
	}
	runtime, l := monado.Start(t), &lab{t: t, dir: t.TempDir()}
	l.env = []string{"DISPLAY=" + os.Getenv("DISPLAY")}
	truth := units.Pose{Position: units.Vec3{0.4, -1, 2}, Orientation: mgl64.AnglesToQuat(2, 0.3, -1, mgl64.XYZ)}
	var markers atomic.Value
	wear := func(step float64) {
		head := units.Pose{
			Position:    units.Vec3{0.5 * math.Sin(2*step), 1.4 + 0.3*math.Cos(3*step), 0.5 * math.Cos(step)},
			Orientation: mgl64.AnglesToQuat(math.Sin(step), 0.6*math.Cos(2*step), 0, mgl64.YXZ),
		}
		markers.Store(truth.Inverse().Compose(head).Compose(units.PoseAt(units.Vec3{0.02, 0.1, -0.08})))
		runtime.State.Head = monado.PoseOf(head)
		runtime.Send()
	}
	wear(0)
	script := standin.Script{Rate: 120, Bodies: 1, Pose: func(int, standin.Tick) (units.Pose, bool) { return markers.Load().(units.Pose), true }}
	l.write("rig.toml", fmt.Sprintf("[headset]\nhand = 'left'\n[trackers.mocap]\ndevice = 'vrpn:%s'\nsilence_ms = 20000\nhead.body = 'Body0'\n",
		trackingtest.Serving(t)(vrpn.StandIn(standin.AnyPort, script))))

	p := l.start("calibrate", "tracker", "--rig", "rig.toml")
	clickUntil := func(done func() bool) {
		var clicked time.Time
		p.until("the next step", func() bool {
			if finished := done(); finished || time.Since(clicked) < 5*time.Second {
				return finished
			}
			for _, trigger := range []float32{0, 1} {
				time.Sleep(300 * time.Millisecond)
				runtime.State.Left.Trigger = trigger
				runtime.Send()
			}
			clicked = time.Now()
			return false
		})
	}
	p.says("Step 1 of 8", 1)
	for step := range 8 {
		wear(float64(step))
		clickUntil(func() bool {
			said := p.stderr.String()
			return strings.Contains(said, fmt.Sprintf("Step %d of 8", step+2)) || strings.Contains(said, "starts again")
		})
	}
	clickUntil(func() bool { return p.stdout.String() != "" })
	t.Log(p.succeeds())
	saved, err := rig.Load(l.path("rig.toml"), "")
	if probe := (units.Vec3{1, 2, 3}); err != nil || saved.Trackers["mocap"].Alignment.Pose().Apply(probe).Sub(truth.Apply(probe)).Len() > 0.001 {
		t.Errorf("%v:\n%s", err, l.read("rig.toml"))
	}
}
