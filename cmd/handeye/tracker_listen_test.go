//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/drivers"
	"handeye/input/natnet"
	"handeye/input/polhemus"
	"handeye/input/pupil"
	"handeye/input/tracking/standin"
	"handeye/input/tracking/trackingtest"
	"handeye/internal/ptytest"
	"handeye/units"
)

// replayInPieces serves a capture in pieces of any size, heedless of what the client says, and then hangs up.
func replayInPieces(t *testing.T, capture string) string {
	data := trackingtest.Capture(t, capture)
	return trackingtest.Serving(t)(standin.ServeTCP(standin.AnyPort, func(_ context.Context, conn net.Conn) {
		for random := rand.New(rand.NewPCG(1, 1)); len(data) > 0; time.Sleep(50 * time.Microsecond) {
			written, err := conn.Write(data[:min(1+random.IntN(300), len(data))])
			if data = data[written:]; err != nil {
				return
			}
		}
		_ = conn.(*net.TCPConn).CloseWrite()
		_, _ = io.Copy(io.Discard, conn)
	}))
}

func expectListenedPoses(l *lab, output string, want []trackingtest.Row, expected func(trackingtest.Row) (source string, pose []float64)) {
	l.write("heard.csv", output)
	got := l.table("heard.csv")
	if !strings.HasPrefix(output, "time_s,source,valid,x,y,z,qx,qy,qz,qw\n") || len(got) != len(want) {
		l.t.Fatalf("%d of %d rows:\n%.300s", len(got), len(want), output)
	}
	for i, row := range got {
		source, pose := expected(want[i])
		if row["source"] != source || (row["valid"] == "1") != (pose != nil) ||
			pose != nil && !trackingtest.Near(trackingtest.Row(row).Numbers("x y z qx qy qz qw"), pose, 2e-7) {
			l.t.Fatalf("got %v, want %v", row, want[i])
		}
	}
}

func TestListenPrintsAVRPNCapture(t *testing.T) {
	l := newTestLab(t)
	expectListenedPoses(l, l.ok("listen", "vrpn:"+replayInPieces(t, "vrpn_head_paddle.server.bin")), trackingtest.Table(t, "vrpn_head_paddle.expected.csv"),
		func(row trackingtest.Row) (string, []float64) { return row["sender"], row.Numbers("x y z qx qy qz qw") })
}

func TestListenPrintsAnOWL2Capture(t *testing.T) {
	l := newTestLab(t)
	expectListenedPoses(l, l.ok("listen", "owl2:"+replayInPieces(t, "owl2_synthetic.server.bin")), trackingtest.Table(t, "owl2_synthetic.expected.csv"),
		func(row trackingtest.Row) (string, []float64) {
			pose := row.Numbers("x_mm y_mm z_mm qx qy qz qw")
			if pose[0], pose[1], pose[2] = pose[0]/1000, pose[1]/1000, pose[2]/1000; row["kind"] == "marker" {
				pose[6] = 1
			}
			if row.Number("cond") <= 0 {
				pose = nil
			}
			return row["kind"] + row["id"], pose
		})
}

func TestListenPrintsPolhemusCaptures(t *testing.T) {
	for _, model := range []string{"fastrak", "liberty"} {
		t.Run(model, func(t *testing.T) {
			l, name := newTestLab(t), "polhemus_"+model+"_synthetic"
			data, want := trackingtest.Capture(t, name+".bin"), trackingtest.Table(t, name+".expected.csv")
			cable := ptytest.New(t, func(far *os.File) {
				if _, err := far.Read(make([]byte, 200)); err == nil {
					_, _ = far.Write(data)
				}
			})
			p := l.start("listen", model+":"+cable.Path+"@57600")
			p.until("every record", func() bool { return strings.Count(p.stdout.String(), "\n") > len(want) })
			cable.Unplug()
			expectListenedPoses(l, p.succeeds(), want,
				func(row trackingtest.Row) (string, []float64) {
					return row["station"], row.Numbers("x_m y_m z_m qx qy qz qw")
				})
		})
	}
}

func TestListenPrintsStandInsUntilInterrupted(t *testing.T) {
	l, serving, script := newTestLab(t), trackingtest.Serving(t), standin.Script{Rate: 100, Bodies: 2, Epoch: time.Hour}
	cable := ptytest.New(t, func(far *os.File) { polhemus.StandIn(far, polhemus.Liberty, script) })
	for device, want := range map[string]string{
		"natnet:" + serving(natnet.StandIn(standin.AnyPort, script, natnet.Version{4, 1})): ",2,1,0,1,0,0,0,0,1\n",
		"pupil:" + serving(pupil.StandIn(standin.AnyPort, script)):                         ",gaze,1,0.25,0.25,-0.408248290464,0.408248290464,-0.816496580928\n",
		"liberty:" + cable.Path: ",1,1,0,0,0,0,0,0,1\n",
	} {
		p := l.start("listen", device)
		p.until(fmt.Sprintf("%q from %s", want, device), func() bool { return strings.Contains(p.stdout.String(), want) })
		_ = p.Process.Signal(os.Interrupt)
		if p.wait(); !strings.Contains(p.stderr.String(), " samples at ") {
			t.Errorf("%s gave no counts:\n%s", device, &p.stderr)
		}
	}
}

func TestTheRealSMICaptureIsHeardAndNeedsItsLayoutForASession(t *testing.T) {
	l, lines := newTestLab(t), trackingtest.Capture(t, "smi_et_spl.txt")
	address := trackingtest.Serving(t)(standin.ServeUDP(standin.AnyPort, func(request standin.Request) {
		for line := range bytes.Lines(lines) {
			if bytes.HasPrefix(request.Data, []byte("ET_STR")) {
				_, _ = request.Socket.WriteToUDP(line, request.From)
			}
		}
	}))
	p := l.start("listen", fmt.Sprintf("smi:%s@%d", address, trackingtest.SparePort(t)))
	p.until("five samples", func() bool { return strings.Contains(p.stdout.String(), ",gaze,1,789,250,") })
	p.says(`read here as "%ET %TS %SX %SY %EX %EY %EZ"`, 1)
	p.kill()

	settings := input.Tracker{Device: "smi:" + address, ListenPort: trackingtest.SparePort(t), Gaze: &input.Stream{}}
	for layout, want := range map[string]string{"": `give layout in the rig file for lines like "ET_SPL b 1005`, "%ET %TS %SX %SY %EX %EY %EZ": "<nil>"} {
		settings.Layout = layout
		driver, _ := drivers.Tracker(settings, units.Screen{})
		_, err := driver.Open()
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("the layout %q gave %v", layout, err)
		} else if err == nil {
			_ = driver.Close()
		}
	}
}

func TestListenSaysWhyATrackerCannotBeReached(t *testing.T) {
	l := newTestLab(t)
	mute := trackingtest.Serving(t)(standin.ServeTCP(standin.AnyPort, func(_ context.Context, conn net.Conn) { _, _ = conn.Read(make([]byte, 100)) }))
	l.refuses("check the driver's name and the port", "listen", "vrpn:"+mute)
	l.refuses("is not Pupil Remote", "listen", "pupil:"+mute)
	l.refuses("needs an address", "listen", "owl2")
	l.refuses("is not an address", "listen", "natnet:127.0.0.1:port")
}
