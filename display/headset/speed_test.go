//go:build cgo && linux

package headset

import (
	"encoding/binary"
	"math"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
	"golang.org/x/sys/unix"

	"handeye/display"
	"handeye/internal/monado"
	"handeye/units"
)

func threadTime() time.Duration {
	var now unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now) // Linux has this clock
	return time.Duration(now.Nano())
}

// BenchmarkHeadsetFrame gives the drawing thread's processor time for a frame, less what the runtime's calls take: reading
// head, paddle and gaze, and drawing a room with a ball and a paddle for both eyes. Nothing is rasterised, but Mesa still
// shades vertices on that thread, as a graphics card would not. The mirror is left out. The figures are in the log.
func BenchmarkHeadsetFrame(b *testing.B) {
	const frames, spentFile = 600, "/tmp/spent"
	if !monado.Sandbox(b, func(files string) { buildLoader(b, files) }) {
		return
	}
	if err := os.WriteFile(spentFile, make([]byte, 8), 0o600); err != nil {
		b.Fatal(err)
	}
	spent := func() time.Duration {
		count, _ := os.ReadFile(spentFile) // it was written just now
		return time.Duration(binary.NativeEndian.Uint64(count))
	}
	openRig(b, monado.Start(b), Options{}, func(r *rig) {
		gl.Enable(gl.RASTERIZER_DISCARD)
		r.painter.mirroredAt = math.MaxInt64 / 2
		r.showing.World = display.World{Room: display.Room{Min: units.Vec3{-15, 0, -25}, Max: units.Vec3{15, 40, 5}}, Solids: []display.Solid{
			{Shape: display.Sphere, Pose: units.PoseAt(units.Vec3{0, 2, -5}), Radius: 0.045, Color: display.Red},
			{Shape: display.Cylinder, Pose: units.PoseAt(units.Vec3{0.3, 1.4, -0.6}), Radius: 0.15, Thickness: 0.03, Color: display.Color{1, 0, 0, 0.5}},
		}}
		var input, drawing []time.Duration
		timed := func(times *[]time.Duration, step func() (units.Time, error)) {
			before, began := spent(), threadTime()
			_, err := step()
			took := threadTime() - began
			if *times = append(*times, took-(spent()-before)); err != nil {
				b.Error(err)
			}
		}
		for range frames {
			r.take()
			timed(&input, r.NextFrame)
			_ = r.Draw(&r.showing) // it only copies
			timed(&drawing, r.Present)
		}
		b.ReportMetric(0, "ns/op")
		for name, times := range map[string][]time.Duration{"input": input, "drawing": drawing} {
			slices.Sort(times)
			b.ReportMetric(times[frames/2].Seconds()*1e6, "µs-"+name+"-median")
			b.ReportMetric(times[frames*99/100].Seconds()*1e6, "µs-"+name+"-p99")
		}
	})
}
