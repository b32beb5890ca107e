package natnet

import (
	"context"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"net"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/tracking"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/units"
)

func decode(t testing.TB, decoder *Decoder, datagrams ...[]byte) (out tracking.Batch) {
	for _, datagram := range datagrams {
		if err := decoder.Decode(datagram, &out); err != nil {
			t.Fatal(err)
		}
	}
	return out
}

func TestMotivesOwnTrafficDecodes(t *testing.T) {
	var datagrams [][]byte
	for _, row := range trackingtest.Table(t, "natnet3_motive21.datagrams.csv") {
		if datagram, _ := hex.DecodeString(row["hex"]); row["from"] != "client" {
			datagrams = append(datagrams, datagram)
		}
	}
	var decoder Decoder
	got, rows := decode(t, &decoder, datagrams...), trackingtest.Table(t, "natnet3_motive21.expected.csv")
	if len(got.Samples) != len(rows) || got.Garbled != 0 {
		t.Fatalf("%d of %d samples, %d garbled", len(got.Samples), len(rows), got.Garbled)
	}
	if server := fmt.Sprint(*decoder.Server); server != "{Motive 2.1 [3 0] 3312787 true 239.255.42.99:1511}" || decoder.Models[2] != "RaceQuad" {
		t.Errorf("got %s and %v", server, decoder.Models)
	}
	for i, row := range rows {
		s, exposed := got.Samples[i], row.Number("mid_exposure")/3312787
		times := []float64{float64(s.Stamp)/1e9 - exposed, s.Age.Seconds()}
		if s.Body != row["body"] || s.Number != int64(row.Number("frame")) || s.Invalid != (row["valid"] != "1") ||
			!trackingtest.Near(trackingtest.Flat(s.Pose), row.Numbers("x y z qx qy qz qw"), 1e-7) ||
			!trackingtest.Near(times, []float64{0, row.Number("transmit")/3312787 - exposed}, 1e-8) {
			t.Fatalf("got %+v, want %v", s, row)
		}
	}
}

func TestAnOccludedMarkerIsAbsent(t *testing.T) {
	got := decode(t, &Decoder{Markers: true}, hello(Version{3, 0}), trackingtest.Capture(t, "natnet3_occluded.bin"))
	var bodies []string
	for _, s := range got.Samples {
		bodies = append(bodies, s.Body)
	}
	if fmt.Sprint(bodies) != "[7 marker7.2 marker7.3 marker7.4 marker7.5]" || got.Samples[0].Number != 269007 || got.Samples[0].Invalid ||
		!trackingtest.Near(got.Samples[0].Pose.Position[:], []float64{-0.154131562, 0.282944798, 0.470664322}, 1e-7) {
		t.Errorf("got %v in %+v", bodies, got)
	}
}

func hello(version Version) []byte {
	return message(messageServer, encodeServer(version, net.UDPAddr{}))
}

func open(t *testing.T, address string) *tracking.Driver {
	settings := trackingtest.Patient(input.Tracker{
		Device: "natnet:" + address, Head: &input.Stream{Body: "1"}, Paddle: &input.Stream{Body: "Body1"}, Finger: &input.Stream{Body: "marker2.1"},
	})
	driver := tracking.NewDriver(&Source{Settings: settings}, settings, units.Screen{})
	inputtest.Open(t, driver)
	return driver
}

func TestEachVersionStreamsInUnicast(t *testing.T) {
	for _, version := range []Version{{3, 0}, {3, 1}, {4, 0}, {4, 1}, {4, 2}} {
		t.Run(fmt.Sprint(version), func(t *testing.T) {
			t.Parallel()
			driver := open(t, trackingtest.Serving(t)(StandIn(standin.AnyPort, standin.Script{Rate: 240, Bodies: 2, Epoch: time.Hour}, version)))
			trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Head, 20), 0)
			trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Paddle, 20), 1)
			finger := trackingtest.Samples(t, driver, input.Finger, 1)[0]
			if finger.Pose.Position.Y() != 1 || finger.Arrived.Sub(finger.Time) < StandInProcessing {
				t.Errorf("the marker should be timed at its exposure: %+v", finger)
			}
		})
	}
}

func TestAServerThatSaysItMulticastsIsHeardOnEitherSocket(t *testing.T) {
	for _, relayed := range []bool{false, true} {
		t.Run(fmt.Sprint("relayed ", relayed), func(t *testing.T) { hearMulticaster(t, relayed) })
	}
}

// The stand-in's socket is bound to loopback, so the system sends its multicasts nowhere else.
func hearMulticaster(t *testing.T, relayed bool) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux is known to keep these multicasts on loopback")
	}
	group := net.UDPAddr{IP: net.IPv4(239, 255, 42, 99), Port: trackingtest.SparePort(t)}
	version, script := Version{4, 1}, standin.Script{Rate: 240, Bodies: 2, Epoch: time.Hour}
	driver := open(t, trackingtest.Serving(t)(standin.ServeUDP(standin.AnyPort, func(request standin.Request) {
		switch binary.LittleEndian.Uint16(request.Data) {
		case messageAskModels:
			_, _ = request.Socket.WriteToUDP(message(messageModels, encodeModels(2, version)), request.From)
			return
		case messageKeepAlive:
			return
		}
		_, _ = request.Socket.WriteToUDP(message(messageServer, encodeServer(version, group)), request.From)
		request.Stream(func(ctx context.Context) {
			script.Play(ctx, func(tick standin.Tick) error {
				_, err := request.Socket.WriteToUDP(message(messageFrame, encodeFrame(script, tick, version)), map[bool]*net.UDPAddr{false: &group, true: request.From}[relayed])
				return err
			})
		})
	})))
	trackingtest.ExpectCircling(t, trackingtest.Samples(t, driver, input.Paddle, 20), 1)
}

func frame(version Version) []byte {
	untracked := func(body int, tick standin.Tick) (units.Pose, bool) { return standin.Circling(body, tick), body == 0 }
	return encodeFrame(standin.Script{Bodies: 2, Pose: untracked}, standin.Tick{Stamp: time.Second}, version)
}

func TestAnUntrackedBodyIsInvalidAndAShortFrameGivesNothing(t *testing.T) {
	for _, version := range []Version{{3, 0}, {4, 1}} {
		var decoder Decoder
		whole := frame(version)
		if got := decode(t, &decoder, hello(version), message(messageFrame, whole)).Samples; len(got) != 2 || got[0].Invalid || !got[1].Invalid {
			t.Errorf("got %+v", got)
		}
		const unread = 14 // the flags, the end tag and any precision stamp
		for length := range len(whole) - unread {
			if got := decode(t, &decoder, message(messageFrame, whole[:length])); len(got.Samples) != 0 || got.Garbled != 1 {
				t.Fatalf("%d bytes gave %+v", length, got)
			}
		}
	}
}

func TestARenamedBodyIsFollowedAndAStrayGreetingIgnored(t *testing.T) {
	version, script := Version{4, 1}, standin.Script{Rate: 240, Bodies: 2, Epoch: time.Hour}
	var swapped, asked atomic.Bool
	driver := open(t, trackingtest.Serving(t)(standin.ServeUDP(standin.AnyPort, func(request standin.Request) {
		send := func(datagram []byte) { _, _ = request.Socket.WriteToUDP(datagram, request.From) }
		switch binary.LittleEndian.Uint16(request.Data) {
		case messageAskModels:
			models := encodeModels(2, version)
			if asked.Store(swapped.Load()); asked.Load() {
				models = []byte(strings.NewReplacer("Body0", "Body1", "Body1", "Body0").Replace(string(models)))
				send(hello(Version{2, 0}))
			}
			send(message(messageModels, models))
		case messageConnect:
			send(hello(version))
			request.Stream(func(ctx context.Context) {
				script.Play(ctx, func(tick standin.Tick) error {
					frame := encodeFrame(script, tick, version)
					if swapped.Load() && !asked.Load() {
						frame[len(frame)-6] = modelsChanged
					}
					send(message(messageFrame, frame))
					return nil
				})
			})
		}
	})))
	swapped.Store(true)
	for i := 0; trackingtest.Samples(t, driver, input.Paddle, 1)[0].Pose.Position.Y() != 0; i++ {
		if i == 5000 {
			t.Fatal("the paddle is still the body that had its name")
		}
	}
}

func TestOtherVersionsAreRefused(t *testing.T) {
	if err := new(Decoder).Decode(hello(Version{2, 10}), &tracking.Batch{}); err == nil || !strings.Contains(err.Error(), "NatNet 2.10") {
		t.Errorf("got %v", err)
	}
}

func TestDecodingAllocatesNothing(t *testing.T) {
	decoder, data := Decoder{Markers: true}, message(messageFrame, frame(Version{3, 0}))
	out := decode(t, &decoder, hello(Version{3, 0}))
	inputtest.NoAllocation(t, func() { out.Reset(); _ = decoder.Decode(data, &out) })
}

func FuzzDecoder(f *testing.F) {
	for _, version := range []Version{{3, 0}, {4, 0}, {4, 2}} {
		f.Add(version[0], version[1], frame(version))
		f.Add(version[0], version[1], encodeModels(2, version))
	}
	f.Fuzz(func(t *testing.T, major, minor byte, payload []byte) {
		decoder := Decoder{Markers: true}
		got := decode(t, &decoder, hello(Version{3 + ^major&1, minor}), message(messageModels, payload), message(messageFrame, payload))
		if len(got.Samples)*markerSize > len(payload) {
			t.Fatalf("%d samples from %d bytes", len(got.Samples), len(payload))
		}
		_ = decoder.Decode(payload, &got)
	})
}
