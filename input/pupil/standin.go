package pupil

import (
	"context"
	"fmt"
	"net"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"
	"github.com/vmihailenco/msgpack/v5"

	"handeye/input/tracking/standin"
	"handeye/internal/clock"
)

// StandInProcessing is how long after its image each of the stand-in's records is sent.
const StandInProcessing = 8 * time.Millisecond

// accept speaks through the Go library, which shares no code with the driver.
func accept(conn net.Conn, kind zmq4.SocketType, script standin.Script) (*zmq4.Conn, error) {
	return zmq4.Open(noisy{conn, script.Mishaps}, null.Security(), kind, nil, true, nil)
}

type noisy struct {
	net.Conn
	mishaps *standin.Mishaps
}

func (n noisy) Write(data []byte) (int, error) {
	_, err := n.Conn.Write(n.mishaps.Garble(data))
	return len(data), err
}

// StandIn serves a script as Pupil Capture would, with a scene camera that spans 90° each way.
func StandIn(address string, script standin.Script) (*standin.Server, error) {
	start := clock.Now()
	return standin.ServeTCP(address, func(_ context.Context, conn net.Conn) {
		publisher, err := standin.ServeTCP(standin.AnyPort, func(ctx context.Context, conn net.Conn) {
			subscriber, err := accept(conn, zmq4.Pub, script)
			if err != nil {
				return
			}
			if request, err := subscriber.RecvMsg(); err != nil || string(request.Bytes()) != subscription {
				return
			}
			script.Play(ctx, func(tick standin.Tick) error {
				record, _ := msgpack.Marshal(encode(script, tick, script.StampAt(tick.Time.Sub(start)-StandInProcessing))) // plain values
				return subscriber.SendMsg(zmq4.NewMsgFrom([]byte("gaze.3d.01."), record))
			})
		})
		if err != nil {
			return
		}
		defer publisher.Close()
		_, port, _ := net.SplitHostPort(publisher.Address)
		client, err := accept(conn, zmq4.Rep, script)
		for err == nil {
			var request zmq4.Msg
			if request, err = client.RecvMsg(); err == nil {
				replies := map[string]string{"v": "stand-in", "SUB_PORT": port, "t": fmt.Sprint(script.StampAt(clock.Now().Sub(start)).Seconds())}
				err = client.SendMsg(zmq4.NewMsgFrom(nil, []byte(replies[string(request.Bytes())])))
			}
		}
	})
}

func encode(script standin.Script, tick standin.Tick, stamp time.Duration) map[string]any {
	x, y, open := script.GazeAt(tick)
	confidence := 0.1
	if open {
		confidence = 0.95
	}
	return map[string]any{
		"topic": "gaze.3d.01.", "timestamp": stamp.Seconds(), "confidence": confidence,
		"norm_pos": []float64{x, 1 - y}, "gaze_point_3d": []float64{(x - 0.5) * 2000, (y - 0.5) * 2000, 1000},
		"gaze_normals_3d": map[string][]float64{"0": {0, 0, 1}, "1": {0, 0, 1}}, "base_data": []map[string]any{{"id": 0}, {"id": 1}},
	}
}
