package pupil

import (
	"cmp"
	"fmt"
	"strconv"
	"sync"
	"time"

	"handeye/input/tracking"
	"handeye/internal/clock"
	"handeye/units"
)

const (
	firstReadings   = 20
	readingInterval = 100 * time.Millisecond
	// leastStep is how far outside its round trip an answer must seem to have been given, to show a step of the clock.
	leastStep = 2 * time.Millisecond
	// slowestTrip bounds the error of a time that is passed as good, at half of it.
	slowestTrip = 8 * time.Millisecond
	// inFlight is more than the time between two gaze records.
	inFlight = 50 * time.Millisecond
)

// remote is Pupil Remote. It keeps asking the time, since a gaze record's own delay includes all of the image
// processing, and the answer's only the network.
type remote struct {
	conn    *peer
	request []byte
	stop    chan struct{}
	asking  sync.WaitGroup

	mutex sync.Mutex
	clock tracking.ClockMap
	// quickest is the shortest round trip since the last jump. Half of it is taken for the answer's least delay.
	quickest time.Duration
	// asked is when the clock was last asked for, and jumpedAfter is for tracking.Batch.
	asked, jumpedAfter units.Time
}

func openRemote(address string) (*remote, error) {
	conn, err := tracking.Dial(address, remotePort, "Pupil Remote")
	if err != nil {
		return nil, err
	}
	r := &remote{stop: make(chan struct{}), quickest: time.Hour}
	if r.conn, err = greet(conn, "REQ"); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("%s is not Pupil Remote (%s): use the port shown in Pupil Capture's Network API plugin", conn.RemoteAddr(), err.Error())
	}
	return r, nil
}

// ask returns an answer that holds until the next call.
func (r *remote) ask(question string) ([]byte, error) {
	r.request = appendFrame(appendFrame(r.request[:0], frameMore, ""), 0, question)
	answer, err := r.conn.exchange(r.request)
	if err != nil {
		return nil, fmt.Errorf("no answer to %q from Pupil Remote at %s: restart Pupil Capture", question, r.conn.RemoteAddr())
	}
	return answer, nil
}

func (r *remote) readClock() error {
	asked := clock.Now()
	answer, err := r.ask("t")
	answered := clock.Now()
	if err != nil {
		return err
	}
	seconds, err := strconv.ParseFloat(string(answer), 64)
	if err != nil || !isTime(seconds) {
		return fmt.Errorf("asked the time, Pupil Remote said %.40q: check the port, or restart Pupil Capture", answer)
	}
	r.observe(nanoseconds(seconds), asked, answered)
	return nil
}

// observe takes a reading of the clock, which was made between the question and the answer.
func (r *remote) observe(stamp int64, asked, answered units.Time) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	// The mapping is late by less than the quickest trip.
	mapped := r.clock.Map(stamp)
	jumped := r.asked != 0 && (asked.Sub(mapped) > leastStep || mapped.Sub(answered) > leastStep+r.quickest)
	if jumped {
		r.clock.Forget()
	}
	if r.clock.Observe(stamp, answered) != tracking.NoJump || jumped {
		r.jumpedAfter, r.quickest = cmp.Or(r.jumpedAfter, r.asked.Add(-inFlight)), time.Hour
	}
	r.asked, r.quickest = asked, min(r.quickest, answered.Sub(asked))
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

// stamp gives a batch its times on our clock, and passes on any jump.
func (r *remote) stamp(out *tracking.Batch) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for i := range out.Samples {
		out.Samples[i].Exchanged = r.clock.Map(out.Samples[i].Stamp).Add(-r.quickest / 2)
		out.Samples[i].Stale = r.quickest > slowestTrip
	}
	out.JumpedAfter, r.jumpedAfter = r.jumpedAfter, 0
}

func (r *remote) close() error {
	close(r.stop)
	defer r.asking.Wait()
	return r.conn.Close()
}
