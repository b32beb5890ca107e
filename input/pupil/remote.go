package pupil

import (
	"fmt"
	"net"
	"strconv"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
	"github.com/go-zeromq/zmq4/security/null"

	"handeye/input/tracking"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	firstReadings   = 20
	readingInterval = 100 * time.Millisecond
)

// handshake makes a connection one of ZeroMQ's.
func handshake(conn net.Conn, kind zmq4.SocketType, server bool) (*zmq4.Conn, error) {
	_ = conn.SetDeadline(time.Now().Add(tracking.AnswerPatience))
	defer func() { _ = conn.SetDeadline(time.Time{}) }()
	return zmq4.Open(conn, null.Security(), kind, zmq4.SocketIdentity("handeye-"+conn.LocalAddr().String()), server, nil)
}

// remote is Pupil Remote. It keeps asking the time, since a gaze record's own delay includes all of the image
// processing, and the answer's only the network.
type remote struct {
	conn     net.Conn
	requests *zmq4.Conn
	stop     chan struct{}
	asking   sync.WaitGroup

	mutex sync.Mutex
	clock tracking.ClockMap
	// quickest is the shortest round trip. Half of it is taken for the answer's least delay.
	quickest time.Duration
}

func openRemote(address string) (*remote, error) {
	conn, err := tracking.Dial(address, remotePort, "Pupil Remote")
	if err != nil {
		return nil, err
	}
	r := &remote{conn: conn, stop: make(chan struct{}), quickest: time.Hour}
	if r.requests, err = handshake(r.conn, zmq4.Req, false); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("%s is not Pupil Remote (%s): use the port shown in Pupil Capture's Network API plugin", conn.RemoteAddr(), err.Error())
	}
	return r, nil
}

func (r *remote) ask(request string) (string, error) {
	_ = r.conn.SetDeadline(time.Now().Add(tracking.AnswerPatience))
	var reply zmq4.Msg
	err := r.requests.SendMsg(zmq4.NewMsgFrom(nil, []byte(request)))
	if err == nil {
		reply, err = r.requests.RecvMsg()
	}
	if err != nil || len(reply.Frames) == 0 {
		return "", fmt.Errorf("no answer to %q from Pupil Remote at %s: restart Pupil Capture", request, r.conn.RemoteAddr())
	}
	return string(reply.Frames[len(reply.Frames)-1]), nil
}

func (r *remote) readClock() error {
	asked := clock.Now()
	reply, err := r.ask("t")
	answered := clock.Now()
	if err != nil {
		return err
	}
	seconds, err := strconv.ParseFloat(reply, 64)
	if err != nil {
		return fmt.Errorf("asked the time, Pupil Remote said %.40q: check the port", reply)
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.clock.Observe(nanoseconds(seconds), answered)
	r.quickest = min(r.quickest, answered.Sub(asked))
	return nil
}

// followClock reads the clock now, and then until close. A reading that fails is sent on the channel, and is the last.
func (r *remote) followClock() (<-chan error, error) {
	for range firstReadings {
		if err := r.readClock(); err != nil {
			return nil, err
		}
	}
	failed := make(chan error, 1)
	r.asking.Go(func() {
		ticker := time.NewTicker(readingInterval)
		defer ticker.Stop()
		for {
			select {
			case <-r.stop:
				return
			case <-ticker.C:
			}
			if err := r.readClock(); err != nil {
				failed <- err
				return
			}
		}
	})
	return failed, nil
}

func (r *remote) ourTime(stamp int64) units.Time {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.clock.Map(stamp).Add(-r.quickest / 2)
}

func (r *remote) close() error {
	close(r.stop)
	defer r.asking.Wait()
	return r.conn.Close()
}
