package tracking

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/internal/clock"
	"handeye/units"
)

const period = 10 * time.Millisecond

// bench is a source whose reads are given by a test, with their times of arrival.
type bench struct {
	driver *Driver
	start  units.Time
	next   Batch
	err    error
	log    inputtest.Log
}

func (*bench) Open(*Batch) (Device, error) { return Device{Metres: 1, Hint: "look"}, nil }
func (*bench) Close() error                { return nil }

func (b *bench) Poll(out *Batch) error {
	out.Arrived, out.Samples = b.next.Arrived, append(out.Samples, b.next.Samples...)
	return b.err
}

// newBench returns an open driver whose bodies a and b have been heard up to tick 0, for long enough to be timed.
func newBench(t testing.TB, settings input.Tracker) *bench {
	b := &bench{start: clock.Now()}
	b.driver = NewDriver(b, settings, units.Screen{})
	heard := func(tick int) Batch {
		return Batch{Arrived: b.start.Add(time.Duration(tick) * period), Samples: []Sample{pose("a", tick), pose("b", tick)}}
	}
	b.next = heard(-600)
	inputtest.Open(t, b.driver)
	for tick := -599; tick <= 0; tick++ {
		b.driver.batch = heard(tick)
		b.driver.take(nil)
	}
	for _, s := range b.driver.streams {
		s.connected, s.deliveries = b.start, pace{}
	}
	b.driver.heard, b.driver.reviewed, b.driver.reported = b.start, b.start, b.start
	return b
}

func pose(body string, tick int) Sample {
	return Sample{Kind: input.PoseSample, Body: body, Stamp: 1e9 + int64(tick)*int64(period), Pose: units.PoseAt(units.Vec3{float64(tick), 0, 0})}
}

func (b *bench) read(tick int, samples ...Sample) error {
	b.next = Batch{Arrived: b.start.Add(time.Duration(tick) * period), Samples: samples}
	return b.driver.Read(b.log.Add)
}

func (b *bench) steady(from, to int, bodies ...string) {
	for tick := from; tick <= to; tick++ {
		for _, body := range bodies {
			_ = b.read(tick, pose(body, tick))
		}
	}
}

func (b *bench) only(kind input.Kind, source string) []input.Event {
	return slices.DeleteFunc(slices.Clone(b.log), func(e input.Event) bool { return e.Kind != kind || e.Source != source })
}

func headOnly() input.Tracker { return input.Tracker{Device: "test:1", Head: &input.Stream{Body: "a"}} }

func TestEveryMishapIsCountedAndNothingStaleIsPassedOn(t *testing.T) {
	t.Parallel()
	b := newBench(t, headOnly())
	b.steady(1, 30, "a")
	_ = b.read(31, pose("a", 30), pose("a", 28))
	b.steady(34, 40, "a")
	broken, lost := pose("a", 41), pose("a", 42)
	broken.Pose.Position[1], lost.Invalid = math.NaN(), true
	_ = b.read(42, broken, lost)
	_ = b.read(46, pose("a", 43), pose("a", 44), pose("a", 45), pose("a", 46))
	want := input.StreamHealth{Source: input.Head, Samples: 43, Lost: 3, Repeated: 2, Invalid: 2, Late: 1, Rate: 42 / 0.45}
	if got := b.driver.Health()[0]; got.String() != want.String() {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	for i, e := range b.log {
		tick := (e.DeviceTime - 1e9) / int64(period)
		if e.Time != b.start.Add(time.Duration(tick)*period) || i > 0 && e.Time <= b.log[i-1].Time || e.Invalid && e.Pose != (units.Pose{}) {
			t.Fatalf("event %d is %+v", i, e)
		}
	}
}

func TestADevicesOwnNumbersCountItsLosses(t *testing.T) {
	t.Parallel()
	b := newBench(t, headOnly())
	for tick, number := range []int64{1, 2, 7, 8} {
		sample := pose("a", tick+1)
		sample.Number, sample.Numbered = number, true
		_ = b.read(tick+1, sample)
	}
	if got := b.driver.Health()[0]; got.Lost != 4 {
		t.Errorf("got %v", got)
	}
}

func TestTimeRunsOnThroughARestartOfTheDevice(t *testing.T) {
	t.Parallel()
	b := newBench(t, headOnly())
	b.steady(1, 200, "a")
	for tick := 201; tick <= 250; tick++ {
		_ = b.read(tick, pose("a", tick-300))
	}
	samples := b.only(input.PoseSample, input.Head)
	if health := b.driver.Health()[0]; len(samples) != 250 || samples[249].Time != b.start.Add(250*period) || health.Restarts != 1 || health.Lost != 0 {
		t.Errorf("got %v, ending with %+v", health, samples[len(samples)-1])
	}
}

func TestASilentBodyExpiresOnceAndAFrozenDeviceIsLost(t *testing.T) {
	t.Parallel()
	settings := headOnly()
	settings.Paddle = &input.Stream{Body: "b"}
	b := newBench(t, settings)
	b.steady(1, 30, "a", "b")
	b.steady(31, 60, "a")
	if paddle := b.only(input.PoseSample, input.Paddle); len(paddle) != 31 || !paddle[30].Invalid || paddle[30].Arrived != b.start.Add(36*period) {
		t.Errorf("the paddle ends with %+v", paddle[29:])
	}
	if err := b.read(160, pose("a", 60)); err != nil {
		t.Error(err)
	}
	err := b.read(161, pose("a", 60))
	if head := b.only(input.PoseSample, input.Head); err == nil || err.Error() != "test:1 has sent nothing new for 1s: look" || len(head) != 61 || !head[60].Invalid {
		t.Errorf("got %v after %+v", err, head[59:])
	}
}

func TestADeviceThatSendsInChunksDoesNotExpireBetweenThem(t *testing.T) {
	t.Parallel()
	b := newBench(t, headOnly())
	var chunk []Sample
	for tick := 1; tick <= 400; tick++ {
		if chunk = append(chunk, pose("a", tick)); tick%10 != 0 {
			_ = b.read(tick)
			continue
		}
		_ = b.read(tick, chunk...)
		if chunk = nil; tick == 200 {
			b.log = nil // by now its ways are known
		}
	}
	if got := len(slices.DeleteFunc(b.only(input.PoseSample, input.Head), func(e input.Event) bool { return e.Invalid })); got != 200 {
		t.Errorf("200 samples gave %d events", got)
	}
}

func TestAHangUpIsALossInASessionAndTheEndOfASurvey(t *testing.T) {
	t.Parallel()
	for ends, settings := range map[bool]input.Tracker{false: headOnly(), true: {}} {
		b := newBench(t, settings)
		b.err = io.EOF
		if err := b.read(1); err == nil || errors.Is(err, io.EOF) != ends {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFloodIsLimitedCountedAndShown(t *testing.T) {
	t.Parallel()
	settings := headOnly()
	settings.MaxRate = 50
	b := newBench(t, settings)
	b.steady(1, 1000, "a")
	overflow := 0
	for _, e := range b.only(input.Overflow, input.Head) {
		overflow += e.ID
	}
	passed, status, notices := len(b.only(input.PoseSample, input.Head)), b.only(input.StreamStatus, input.Head), b.only(input.Notice, input.Head)
	if passed < 590 || passed > 600 || passed+overflow != 1000 || len(status) == 0 || status[len(status)-1].ID > passed {
		t.Errorf("%d passed and %d overflowed; the status is %+v", passed, overflow, status)
	}
	if len(notices) != len(status) || !strings.Contains(notices[0].Name, "sends too fast") {
		t.Errorf("the experimenter was told %+v", notices)
	}
}

func TestAFloodThatCannotBeKeptUpWithIsNeverPassedOffAsNew(t *testing.T) {
	t.Parallel()
	b := newBench(t, headOnly())
	b.steady(1, 100, "a")
	// From here each read is over budget, and gets only half way to the present.
	for tick := 101; tick <= 700; tick++ {
		b.driver.governor.spent = time.Hour
		b.driver.governor.began = b.driver.batch.Arrived.Add(-governorWindow)
		sample := pose("a", 100)
		sample.Stamp += int64(tick-100) * int64(period) / 2
		if err := b.read(tick, sample); err != nil {
			t.Fatal(err)
		}
	}
	samples := b.only(input.PoseSample, input.Head)
	for _, e := range samples {
		if !e.Invalid && e.Time != b.start.Add(time.Duration(e.DeviceTime-1e9)) {
			t.Fatalf("%+v has a false time", e)
		}
	}
	if health := b.driver.Health()[0]; health.Samples+health.Excess != 700 || health.Excess < 490 || !samples[len(samples)-1].Invalid {
		t.Errorf("got %v", health)
	}
}

func TestAMissingBodyIsNamedWithThoseThatCame(t *testing.T) {
	t.Parallel()
	b := &bench{next: Batch{Arrived: clock.Now(), Samples: []Sample{pose("b", 0), {Body: "7", Alias: "Wand"}}}}
	_, err := NewDriver(sleepy{b}, headOnly(), units.Screen{}).Open()
	if err == nil || !strings.Contains(err.Error(), `test:1 sends no body "a" for head, only "7" ("Wand"), "b"`) {
		t.Errorf("got %v", err)
	}
}

type sleepy struct{ *bench }

func (s sleepy) Poll(out *Batch) error {
	time.Sleep(PollWait)
	return s.bench.Poll(out)
}

func TestUnitsAxesAlignmentAndMountAgreeWithPointsMovedOneByOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vector := func() units.Vec3 {
			return units.Vec3(rapid.SliceOfN(rapid.Float64Range(-1, 1), 3, 3).Draw(t, "vector"))
		}
		turn := func() units.Rotation { v := vector().Mul(3); return mgl64.AnglesToQuat(v[0], v[1], v[2], mgl64.XYZ) }
		var axes input.Axes
		for _, pair := range rapid.Permutation([][]string{{"right", "left"}, {"up", "down"}, {"forward", "back"}}).Draw(t, "axes") {
			axes = append(axes, rapid.SampledFrom(pair).Draw(t, "way"))
		}
		at, q, offset := vector(), turn(), vector()
		settings := input.Tracker{Unit: "cm", Axes: axes, Alignment: &input.Alignment{Position: at[:], Rotation: append(q.V[:], q.W)}}
		raw := units.Pose{Position: vector().Mul(100), Orientation: turn()}

		var e input.Event
		s := newSpace(settings, Device{}, units.Screen{})
		s.place(&e, &Sample{Kind: input.PoseSample, Pose: raw}, input.Stream{Offset: offset[:]}.Mount())
		onBody := axes.Matrix().Transpose().Mul3x1(offset).Mul(100)
		want := units.Pose{Position: at, Orientation: q}.Apply(axes.Matrix().Mul3x1(raw.Apply(onBody)).Mul(0.01))
		if e.Pose.Position.Sub(want).Len() > 1e-9 {
			t.Fatalf("got %v, want %v", e.Pose.Position, want)
		}
	})
}

func steadyState(t testing.TB) func() {
	b := newBench(t, headOnly())
	samples, tick := make([]Sample, 1), 0
	return func() {
		tick++
		samples[0] = pose("a", tick)
		b.driver.batch = Batch{Arrived: b.start.Add(time.Duration(tick) * period), Samples: samples}
		b.driver.take(inputtest.Discard)
	}
}

func TestASampleAllocatesNothing(t *testing.T) {
	step := steadyState(t)
	inputtest.NoAllocation(t, func() {
		for range 1000 {
			step()
		}
	})
}

func BenchmarkSample(b *testing.B) { inputtest.Rate(b, 1, steadyState(b)) }
