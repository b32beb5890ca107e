//go:build linux

package dk2

import (
	"bytes"
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/internal/devicefile"
	"handeye/internal/hidraw"
	"handeye/internal/hidraw/hidrawtest"
	"handeye/units"
)

func TestReadingsAreSigned21BitsFromTheTop(t *testing.T) {
	// 1, -1 and the most negative value, then one spare bit.
	if got := unpack([]byte{0x00, 0x00, 0x0F, 0xFF, 0xFF, 0xE0, 0x00, 0x00}); !trackingtest.Near(got[:], []float64{1e-4, -1e-4, -104.8576}, 1e-12) {
		t.Errorf("got %v", got)
	}
}

func TestTwoSamplesShareAReportAndTheClockUnwraps(t *testing.T) {
	var (
		decoder Decoder
		got     tracking.Batch
	)
	up := units.Vec3{0, gravity, 0}
	decoder.Decode(encode(math.MaxUint32-499, up, units.Vec3{}), &got)
	decoder.Decode(encode(1500, up, units.Vec3{1, 0, 0}, up, units.Vec3{2, 0, 0}), &got)
	for i := range 3 {
		if s := got.Samples[2*i]; s.Stamp-got.Samples[0].Stamp != int64(i)*1e6 || s.Spin.X() != float64(i) {
			t.Errorf("sample %d is %+v", i, s)
		}
	}
}

func apart(a, b units.Rotation) units.Degrees {
	return units.FromRadians(2 * math.Asin(min(1, a.Conjugate().Mul(b).V.Len())))
}

func TestFusionFollowsAHeadDespiteBiasAndNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noise := func(size float64) units.Vec3 {
		return units.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(size)
	}
	// It lies tilted for 15 s, then looks about for a minute.
	head := func(seconds float64) units.Rotation {
		moving := max(0, seconds-15)
		return mgl64.AnglesToQuat(math.Sin(moving), 0.3+0.4*math.Sin(1.7*moving), 0.1*math.Sin(0.6*moving), mgl64.YXZ)
	}
	var f fusion
	var worst units.Degrees
	for ms := range 75_000 {
		truth := head(float64(ms) / 1000)
		spin := head(float64(ms-1) / 1000).Conjugate().Mul(truth).V.Mul(2000).Add(units.Vec3{0.01, 0.005, -0.01}).Add(noise(0.003))
		got, _ := f.update(int64(ms)*1e6, truth.Conjugate().Rotate(units.Vec3{0, gravity, 0}).Add(noise(0.05)), spin)
		if ms > 15_000 {
			worst = max(worst, apart(got, truth))
		}
	}
	if t.Logf("worst error %.2f°", worst); worst > 1.5 {
		t.Error("that is too much")
	}
}

func newDriver(open devicefile.Opener) *tracking.Driver {
	settings := trackingtest.Patient(input.Tracker{
		Head: &input.Stream{}, Extra: map[string]input.Stream{Inertial: {}}, Alignment: &input.Alignment{Position: []float64{0, 1.65, 0}},
	})
	return tracking.NewDriver(&Source{Port: hidraw.NewPort("/dev/hidraw-stand-in", open)}, settings, units.Screen{})
}

func TestAHeadsetIsKeptAliveAndGivesBothStreams(t *testing.T) {
	device := hidrawtest.New(t, 0x2833, 0x0021, nil)
	raised := mgl64.QuatRotate(0.3, units.Vec3{1, 0, 0})
	script := standin.Script{Rate: 1000, Epoch: time.Second, Pose: func(int, standin.Tick) (units.Pose, bool) {
		return units.Pose{Orientation: raised}, true
	}}
	ctx, stop := context.WithCancel(t.Context())
	driver := newDriver(func(path string) (devicefile.Node, error) {
		node, err := device.Open(path)
		go func() { StandIn(ctx, script, device.Send); device.Unplug() }()
		return node, err
	})
	inputtest.Open(t, driver)
	defer func() { stop(); _ = inputtest.ReadUntilError(t, driver) }()
	if e := trackingtest.Samples(t, driver, input.Head, 1)[0]; apart(e.Pose.Orientation, raised) > 0.01 || e.Pose.Position.Y() != 1.65 {
		t.Errorf("the head is %+v", e)
	}
	if e := trackingtest.Samples(t, driver, Inertial, 1)[0]; e.Kind != input.InertialSample || math.Abs(e.Vector.Z()+gravity*math.Sin(0.3)) > 1e-3 {
		t.Errorf("the inertial sample is %+v", e)
	}
	if written := device.Written(); !bytes.Equal(written[0], []byte{0x11, 0, 0, 0x0B, 0x10, 0x27}) {
		t.Errorf("it was sent %x", written)
	}
}

func TestAnotherDeviceIsSentNothing(t *testing.T) {
	device := hidrawtest.New(t, 0x04E7, 0x0022, nil)
	if _, err := newDriver(device.Open).Open(); err == nil || !strings.Contains(err.Error(), "is not a DK2") || device.Written() != nil {
		t.Errorf("got %v, and it was sent %x", err, device.Written())
	}
}

func FuzzDecoder(f *testing.F) {
	f.Add(encode(1000, units.Vec3{0, gravity, 0}, units.Vec3{}), encode(2000, units.Vec3{0, -gravity, 0}, units.Vec3{1, 2, 3}))
	f.Fuzz(func(t *testing.T, first, second []byte) {
		var (
			decoder Decoder
			got     tracking.Batch
		)
		decoder.Decode(first, &got)
		decoder.Decode(second, &got)
		for _, s := range got.Samples {
			if s.Kind == input.PoseSample && !s.Invalid && !(math.Abs(s.Pose.Orientation.Len()-1) < 1e-6) {
				t.Fatalf("got %+v", s)
			}
		}
	})
}
