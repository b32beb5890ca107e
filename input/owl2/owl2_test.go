package owl2

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/units"
)

func TestTheCaptureDecodesHoweverItIsCut(t *testing.T) {
	data, rows := trackingtest.Capture(t, "owl2_synthetic.server.bin"), trackingtest.Table(t, "owl2_synthetic.expected.csv")
	rapid.Check(t, func(t *rapid.T) {
		got, err := trackingtest.Decode(&Decoder{}, trackingtest.Cut(t, data)...)
		if !errors.Is(err, io.EOF) || got.Garbled != 0 || len(got.Samples) != len(rows) {
			t.Fatalf("%d of %d samples, %d garbled, error %v", len(got.Samples), len(rows), got.Garbled, err)
		}
		for i, row := range rows {
			s, want := got.Samples[i], row.Numbers("x_mm y_mm z_mm qx qy qz qw")
			if row["kind"] == "marker" {
				want[6] = 1
			}
			if s.Body != row["kind"]+row["id"] || s.Stamp != int64(row.Number("time"))*1e3 || s.Invalid != (row.Number("cond") <= 0) ||
				!trackingtest.Near(trackingtest.Flat(s.Pose), want, 1e-7) {
				t.Fatalf("got %+v, want %v", s, row)
			}
		}
	})
}

func TestRequestsAreFramedAsTheVendorsClientFramesThem(t *testing.T) {
	vendors := trackingtest.Capture(t, "owl2_synthetic.client.bin")
	for id, text := range map[uint16]string{26: "id=1 type=rigid name=head", 27: "tid=1 mid=0 name=m0 pos=100,0,-200", 22: ""} {
		if !bytes.Contains(vendors, appendMessage(nil, id, typeText, 0, []byte(text))) {
			t.Errorf("%q is framed otherwise", text)
		}
	}
}

func open(t *testing.T, settings input.Tracker) (driver *tracking.Driver, closeAndHear func() []string) {
	heard := make(chan string, 100)
	server, err := StandIn(standin.AnyPort, standin.Script{Rate: 480, Bodies: 2}, func(request string) { heard <- request })
	settings.Device = "owl2:" + trackingtest.Serving(t)(server, err)
	driver = tracking.NewDriver(&Source{Settings: settings}, trackingtest.Patient(settings), units.Screen{})
	if _, err := driver.Open(); err != nil {
		t.Fatal(err)
	}
	return driver, func() (requests []string) {
		_ = driver.Close()
		for request := <-heard; request != ""; request = <-heard { // the last, "done", has no content
			requests = append(requests, request)
		}
		return requests
	}
}

func TestAMasterDefinesItsBodiesAndGetsMetres(t *testing.T) {
	leds := []input.LED{{ID: 4, PositionMM: []float64{100, 0, -20.5}}}
	driver, finish := open(t, input.Tracker{Rate: 480, Paddle: &input.Stream{Body: "2", LEDs: leds}, Finger: &input.Stream{Body: "marker1"}})
	trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Paddle, 50), 1)
	if finger := trackingtest.Samples(t, driver, input.Finger, 1)[0]; finger.Pose.Position.Y() != 1 || finger.Pose.Orientation.W != 1 {
		t.Errorf("the marker is %+v", finger)
	}
	want := []string{"id=2 type=rigid name=rigid2", "tid=2 mid=4 name=m4 pos=100,0,-20.5", string(standin.AppendFloats(nil, 480)), "\x01\x00\x00\x00"}
	if got := finish()[2:]; !slices.Equal(got, want) {
		t.Errorf("the server heard %q", got)
	}
}

func TestASlaveChangesNothing(t *testing.T) {
	_, finish := open(t, input.Tracker{Slave: true, Head: &input.Stream{Body: "rigid1"}})
	if got := finish(); len(got) != 3 || !strings.HasSuffix(got[1], " slave=1") {
		t.Errorf("the server heard %q", got)
	}
}

func session(texts ...string) (data []byte) {
	for _, text := range append([]string{standInNames}, texts...) {
		data = appendMessage(data, 0, typeText, 0, []byte(text))
	}
	return data
}

func marker() []byte {
	return appendMessage(nil, standInMarkers, typeMarkers, 0, standin.AppendFloats([]byte{7, 8: 96, 15: 0}, 1, 2, 3, 1))
}

func TestAnotherClientsTimeBaseAndScaleAreFollowed(t *testing.T) {
	got, err := trackingtest.Decode(&Decoder{}, session("initialized=1 timebase=1,960 scale=0.5"), marker())
	if err != nil || len(got.Samples) != 1 || got.Samples[0].Stamp != 1e8 || got.Samples[0].Pose.Position != (units.Vec3{2, 4, 6}) {
		t.Errorf("got %+v and %v", got, err)
	}
}

func TestAnInvalidRecordTakesItsFramesTime(t *testing.T) {
	got, _ := trackingtest.Decode(&Decoder{}, session(), appendMessage(nil, standInMarkers, typeMarkers, 5000, make([]byte, markerSize)))
	if len(got.Samples) != 1 || !got.Samples[0].Invalid || got.Samples[0].Stamp != 5e6 {
		t.Errorf("got %+v", got)
	}
}

func TestASessionThatEndsWithinItsFirstReadIsGivenOnce(t *testing.T) {
	settings := input.Tracker{Device: "owl2:" + trackingtest.Serving(t)(standin.ServeTCP(standin.AnyPort, func(_ context.Context, conn net.Conn) {
		_, _ = conn.Write(slices.Concat(session("opened=1", "initialized=1"), marker(), session("initialized=0")))
		_, _ = io.Copy(io.Discard, conn)
	}))}
	driver := tracking.NewDriver(&Source{Settings: settings}, settings, units.Screen{})
	inputtest.Open(t, driver)
	if err := inputtest.ReadUntilError(t, driver); !errors.Is(err, io.EOF) || driver.Health()[0].Samples != 1 || driver.Health()[0].Repeated != 0 {
		t.Errorf("got %v and %v", driver.Health(), err)
	}
}

func TestARefusalIsQuoted(t *testing.T) {
	const internal, named = 0, 3
	for _, id := range []uint16{internal, named} {
		_, err := trackingtest.Decode(&Decoder{}, session("opened=1"), appendMessage(nil, id, typeError, 0, []byte("master in use")))
		if err == nil || !strings.Contains(err.Error(), `"master in use": close any other client`) {
			t.Errorf("under id %d, got %v", id, err)
		}
	}
}

func TestDecodingAllocatesNothing(t *testing.T) {
	var decoder Decoder
	out, _ := trackingtest.Decode(&decoder, session())
	data := marker()
	inputtest.NoAllocation(t, func() { out.Reset(); _, _ = decoder.Decode(data, &out) })
	if len(out.Samples) != 1 {
		t.Error("no sample")
	}
}

func FuzzDecoder(f *testing.F) {
	trackingtest.FuzzStream(f, append(session("initialized=1 timebase=1,960"), marker()...), func() tracking.Decoder { return &Decoder{} })
}
