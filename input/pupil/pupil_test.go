package pupil

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vmihailenco/msgpack/v5"
	"pgregory.net/rapid"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/internal/shareddata"
	"handeye/units"
)

func framed(record []byte) []byte {
	return append(binary.BigEndian.AppendUint64([]byte("\x01\x05gaze.\x02"), uint64(len(record))), record...)
}

func marshal(t testing.TB, value any) []byte {
	data, err := msgpack.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func realRecords(t testing.TB) (data []byte) {
	for file := msgpack.NewDecoder(bytes.NewReader(trackingtest.Capture(t, "pupil_gaze.pldata"))); ; {
		var pair [2][]byte
		if file.Decode(&pair) != nil {
			return data
		}
		data = append(data, framed(pair[1])...)
	}
}

func matches(row trackingtest.Row, stamp int64, x, y float64, direction units.Vec3) bool {
	want := units.Vec3{row.Number("point_x"), -row.Number("point_y"), -row.Number("point_z")}
	return trackingtest.Near([]float64{float64(stamp)/1e9 - row.Number("timestamp"), x, 1 - y, float64(units.AngleBetween(direction, want))},
		[]float64{0, row.Number("norm_x"), row.Number("norm_y"), 0}, 1e-9)
}

func TestRealRecordsDecodeHoweverTheyAreCut(t *testing.T) {
	data, rows := realRecords(t), trackingtest.Table(t, "pupil_gaze.expected.csv")
	rapid.Check(t, func(t *rapid.T) {
		const least = 0.978
		got, err := trackingtest.Decode(&Decoder{MinConfidence: least}, trackingtest.Cut(t, data)...)
		if err != nil || len(got.Samples) != len(rows) {
			t.Fatalf("%d of %d samples, error %v", len(got.Samples), len(rows), err)
		}
		for i, s := range got.Samples {
			if s.Invalid != (rows[i].Number("confidence") < least) || !matches(rows[i], s.Stamp, s.X, s.Y, s.Vector) {
				t.Fatalf("got %+v, want %v", s, rows[i])
			}
		}
	})
}

func newDriver(address string, gaze *input.Stream) *tracking.Driver {
	settings := trackingtest.Patient(input.Tracker{Device: "pupil:" + address, Gaze: gaze})
	return tracking.NewDriver(&Source{Settings: settings}, settings, units.Screen{})
}

func TestRealRecordsArriveThroughLibzmq(t *testing.T) {
	const python = "/usr/bin/python3"
	if exec.Command(python, "-c", "import zmq, msgpack").Run() != nil {
		t.Skip("needs the packages python3-zmq and python3-msgpack")
	}
	peer := exec.CommandContext(t.Context(), python, "testdata/capture.py", shareddata.Path(t, "devices/streams/pupil_gaze.pldata"))
	output, _ := peer.StdoutPipe()
	if err := peer.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = peer.Wait() })
	var port string
	if _, err := fmt.Fscan(output, &port); err != nil {
		t.Fatal(err)
	}
	driver, rows := newDriver("127.0.0.1:"+port, nil), trackingtest.Table(t, "pupil_gaze.expected.csv")
	inputtest.Open(t, driver)
	for i, e := range trackingtest.Samples(t, driver, input.Gaze, len(rows)) {
		if e.Invalid || !matches(rows[i], e.DeviceTime, e.X, e.Y, e.Vector) {
			t.Fatalf("got %+v, want %v", e, rows[i])
		}
	}
}

func TestGazeIsTimedAtItsImageOnANegativeClock(t *testing.T) {
	script := standin.Script{Rate: 200, Epoch: -time.Hour, Gaze: func(standin.Tick) (float64, float64, bool) { return 1, 0.5, true }}
	driver := newDriver(trackingtest.Serving(t)(StandIn(standin.AnyPort, script)), &input.Stream{})
	inputtest.Open(t, driver)
	samples := trackingtest.Samples(t, driver, input.Gaze, 40)
	for _, e := range samples {
		if e.Invalid || e.Arrived.Sub(e.Time) < StandInProcessing/2 || units.AngleBetween(e.Vector, units.Vec3{1, 0, -1}) > 1e-6 {
			t.Fatalf("got %+v", e)
		}
	}
}

func TestAStepOfTheClockShowsInTheNextRoundTrip(t *testing.T) {
	const trip = 500 * time.Microsecond
	for _, step := range []time.Duration{0, -time.Hour, -3 * time.Millisecond, 3 * time.Millisecond, 15 * time.Millisecond, time.Hour} {
		// The step comes long before the mapping has settled.
		r, asked := remote{quickest: time.Hour}, units.Time(time.Minute)
		for _, shift := range []time.Duration{0, 0, step} {
			asked = asked.Add(readingInterval)
			r.observe(int64(asked.Add(trip/2+shift)), asked, asked.Add(trip))
		}
		out := tracking.Batch{Samples: []tracking.Sample{{Stamp: int64(asked.Add(step))}}}
		if r.stamp(&out); (out.JumpedAfter != 0) != (step != 0) || out.Samples[0].Exchanged != asked {
			t.Errorf("a step of %v gave %+v", step, out)
		}
	}
}

func TestAnAnswerThatClaimsAnySizeIsRefused(t *testing.T) {
	for _, answer := range []string{"\x02\x7F\xFF\xFF\xFF\xFF\xFF\xFF\xFF", "\x02\x00\x00\x00\x00\x00\x01\x00\x00" + strings.Repeat("x", 2000), strings.Repeat("\x01\x00", 2000)} {
		near, far := net.Pipe()
		go func() { _, _ = far.Read(make([]byte, 10)); _, _ = far.Write([]byte(answer)) }()
		if _, err := (&peer{Conn: near}).exchange([]byte("t")); !errors.Is(err, errNotZeroMQ) {
			t.Errorf("%.12q gave %v", answer, err)
		}
		_ = near.Close()
	}
}

func TestOddRecords(t *testing.T) {
	decode := func(record map[string]any) tracking.Batch {
		got, _ := trackingtest.Decode(&Decoder{MinConfidence: 0.6}, framed(marshal(t, record)))
		return got
	}
	flat := decode(map[string]any{"timestamp": 3, "confidence": 1, "norm_pos": []float32{0.25, 0.75}}).Samples[0]
	if !flat.InPicture || flat.Invalid || flat.X != 0.25 || flat.Y != 0.25 {
		t.Errorf("a 2D record gave %+v", flat)
	}
	behind := decode(map[string]any{"timestamp": 3, "confidence": 0.5, "gaze_point_3d": []int{-1, 0, -9}}).Samples[0]
	if !behind.Invalid || behind.Vector != (units.Vec3{1, 0, -9}) {
		t.Errorf("a doubtful point behind the camera gave %+v", behind)
	}
	if timeless := decode(map[string]any{"confidence": 1}); len(timeless.Samples) != 0 || timeless.Garbled != 1 {
		t.Errorf("a record with no time gave %+v", timeless)
	}
}

func steadyState(t testing.TB) (records int, step func()) {
	var (
		decoder  Decoder
		splitter tracking.Splitter
		out      tracking.Batch
	)
	data := realRecords(t)
	return 200, func() { out.Reset(); _ = splitter.Feed(data, &decoder, &out) }
}

func TestDecodingAllocatesNothing(t *testing.T) {
	_, step := steadyState(t)
	inputtest.NoAllocation(t, step)
}

func BenchmarkDecode(b *testing.B) {
	records, step := steadyState(b)
	inputtest.Rate(b, records, step)
}

func FuzzDecoder(f *testing.F) {
	seed := framed(marshal(f, encode(standin.Script{}, standin.Tick{}, time.Second)))
	trackingtest.FuzzStream(f, slices.Repeat(seed, 2), func() tracking.Decoder { return &Decoder{} })
}
