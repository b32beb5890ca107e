package vrpn

import (
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/link"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/units"
)

func TestCapturesDecodeHoweverTheyAreCut(t *testing.T) {
	for _, name := range []string{"vrpn_spin", "vrpn_head_paddle"} {
		data, rows := trackingtest.Capture(t, name+".server.bin"), trackingtest.Table(t, name+".expected.csv")
		rapid.Check(t, func(t *rapid.T) {
			got, err := trackingtest.Decode(&Decoder{}, trackingtest.Cut(t, data)...)
			if err != nil || got.Garbled != 0 || len(got.Samples) != len(rows) {
				t.Fatalf("%s: %d of %d samples, %d garbled, error %v", name, len(got.Samples), len(rows), got.Garbled, err)
			}
			for i, row := range rows {
				s, full := got.Samples[i], row["sender"]+"/"+row["sensor"]
				if s.Body != full && s.Alias != full || s.Stamp != int64(row.Number("sec"))*1e9+int64(row.Number("usec"))*1e3 ||
					!slices.Equal(trackingtest.Flat(s.Pose), row.Numbers("x y z qx qy qz qw")) {
					t.Fatalf("%s: got %+v, want %v", name, s, row)
				}
			}
		})
	}
}

func newDriver(address string, settings input.Tracker) *tracking.Driver {
	settings.Device = "vrpn:" + address
	return tracking.NewDriver(&Source{Address: address}, settings, units.Screen{})
}

func replay(t *testing.T, data []byte) string {
	return trackingtest.Serving(t)(standin.ServeTCP(standin.AnyPort, func(_ context.Context, conn net.Conn) {
		_, _ = io.ReadFull(conn, make([]byte, len(cookie)))
		_, _ = conn.Write(data)
	}))
}

func TestASurveyGivesEveryPoseOfACaptureAndEnds(t *testing.T) {
	driver := newDriver(replay(t, trackingtest.Capture(t, "vrpn_head_paddle.server.bin")), input.Tracker{})
	inputtest.Open(t, driver)
	counts := map[string]int{}
	var err error
	for err == nil {
		err = driver.Read(func(e input.Event) { counts[e.Source]++ })
	}
	if !errors.Is(err, io.EOF) || len(counts) != 2 || counts["Head"] != 225 || counts["Paddle"] != 205 {
		t.Errorf("got %v and %v", counts, err)
	}
	if health := driver.Health(); health[0].Lost != 0 || health[1].Lost != 20 {
		t.Errorf("the paddle's 20 silent frames should be the only loss: %v", health)
	}
}

func TestOneServerFeedsTwoRoles(t *testing.T) {
	address := trackingtest.Serving(t)(StandIn(standin.AnyPort, standin.Script{Rate: 500, Bodies: 3}))
	driver := newDriver(address, trackingtest.Patient(input.Tracker{Head: &input.Stream{Body: "Body2/0"}, Paddle: &input.Stream{Body: "body1"}}))
	inputtest.Open(t, driver)
	trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Head, 50), 2)
	trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Paddle, 50), 1)
}

func TestAnotherKindOfServerIsNamedAsSuch(t *testing.T) {
	_, err := newDriver(replay(t, []byte("HTTP/1.1 400 Bad Request\r\n\r\n")), input.Tracker{}).Open()
	if err == nil || !strings.Contains(err.Error(), "not that of VRPN 7") {
		t.Errorf("got %v", err)
	}
}

func greeting() []byte {
	return appendDescription(appendDescription([]byte(cookie), describeType, 4, poseType), describeSender, 2, "Head")
}

func pose() []byte { return append(appendHeader(nil, poseSize, 1e9, 2, 4), make([]byte, poseSize)...) }

func steadyState(t testing.TB) func() {
	var (
		decoder  Decoder
		splitter tracking.Splitter
		out      tracking.Batch
	)
	_ = splitter.Feed(greeting(), &decoder, &out)
	data := pose()
	return func() {
		if out.Reset(); splitter.Feed(data, &decoder, &out) != nil || len(out.Samples) != 1 {
			t.Fatal("no sample")
		}
	}
}

func TestDecodingAllocatesNothing(t *testing.T) { inputtest.NoAllocation(t, steadyState(t)) }

func BenchmarkDecode(b *testing.B) { inputtest.Rate(b, 1, steadyState(b)) }

func FuzzDecoder(f *testing.F) {
	trackingtest.FuzzStream(f, append(greeting(), pose()...), func() tracking.Decoder { return &Decoder{} })
}

func TestASessionLosesAndFindsAServerThatRestartsWithANewClock(t *testing.T) {
	server, err := StandIn(trackingtest.SpareAddress(t), standin.Script{Rate: 200, Bodies: 1, Epoch: time.Hour})
	address, queue := trackingtest.Serving(t)(server, err), input.NewQueue()
	connection, err := link.Open(newDriver(address, trackingtest.Patient(input.Tracker{Head: &input.Stream{Body: "Body0"}})), "mocap", queue.Push)
	if err != nil {
		t.Fatal(err)
	}
	defer connection.Close()
	var latest input.Event
	await := func(kind input.Kind) (e input.Event) {
		for e.Kind != kind || e.Invalid {
			if e = <-queue.Events(); e.Kind == input.PoseSample {
				if e.Time < latest.Time {
					t.Fatalf("%+v came after %+v", e, latest)
				}
				latest = e
			}
		}
		return e
	}
	await(input.PoseSample)
	server.Close()
	if lost := await(input.DeviceLost); lost.Source != "mocap" || !latest.Invalid {
		t.Errorf("%+v came after %+v", lost, latest)
	}
	trackingtest.Serving(t)(StandIn(address, standin.Script{Rate: 200, Bodies: 1}))
	found := await(input.DeviceFound)
	if e := await(input.PoseSample); e.DeviceTime > int64(time.Minute) || e.Time.Sub(found.Time).Abs() > 10*time.Second {
		t.Errorf("%+v came after %+v", e, found)
	}
}
