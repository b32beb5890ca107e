package serialline

import (
	"fmt"
	"sync/atomic"
	"time"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/internal/serialport"
	"handeye/units"
)

const (
	// ReplyLimit is how long a device may take to answer.
	ReplyLimit = time.Second
	// A press must wait its turn during a ping, its answer and the gap after that. For a SmartSet, which has the
	// longest, they take as long as answerBytes; answerDelay allows for a device that wants its bytes spaced.
	answerBytes, answerDelay = 35, 4 * time.Millisecond
)

// Pulse is how a device is asked for a sign of life. A device that has never answered is left alone. One that has is
// lost when it stops, and stays lost until it answers again.
type Pulse struct {
	// Name is what the device is called in messages.
	Name string
	Ping []byte

	answers bool
	// powered is set once DSR has been seen high.
	powered bool
}

// Greet sends a first command, and reports whether the decoder's count of answers rose. If not, that is a fault.
func (p *Pulse) Greet(line *Line, command []byte, answers *int, info *input.Info) (answered bool, err error) {
	switch answered, err = line.Ask(command, ReplyLimit, answers); {
	case err != nil:
	case answered:
		p.answers, line.Pulse = true, p
	case p.answers:
		err = p.Silent(line)
	default:
		info.Faults = append(info.Faults, input.Fault{
			Problem: fmt.Sprintf("the %s on %s does not answer, so its settings are unknown, and its silence cannot be told from a miss", p.Name, line.Path),
			Remedy:  "some never do, and work all the same; if `handeye listen` shows nothing from it, check its power, cable and baud rate",
		})
	}
	return answered, err
}

// WatchPower is a Watcher's Watch for a device that holds DSR high while it has power. On a three-wire cable that line is
// never high, so only its fall counts.
func (p *Pulse) WatchPower(line *Line) error {
	powered := line.Powered()
	if p.powered && !powered {
		return p.Silent(line)
	}
	p.powered = powered
	return nil
}

// Silent returns the error of a device that shows no sign of life.
func (p *Pulse) Silent(line *Line) error {
	return fmt.Errorf("the %s on %s has fallen silent: check its power and its cable", p.Name, line.Path)
}

// caller is the input.Callable part of a Driver. Pings leave from a goroutine of its own, since the reader may be
// waiting on the port, and a write may keep the loop waiting.
type caller struct {
	// heard is 0 while there is no line that answers.
	heard, pinged atomic.Int64
	calling       atomic.Bool
	pings         chan struct{}
	stop, stopped chan struct{}
	waited        time.Duration
	answerTime    time.Duration
}

// Call implements input.Callable.
func (c *caller) Call() {
	if !c.calling.Swap(true) {
		c.ping()
	}
}

// Heard implements input.Callable.
func (c *caller) Heard() units.Time {
	if heard := c.heard.Load(); heard != 0 {
		return units.Time(heard)
	}
	return clock.Now()
}

func (c *caller) ping() {
	select {
	case c.pings <- struct{}{}:
	default:
	}
}

func (c *caller) start(line *Line) {
	c.stop, c.stopped, c.waited = make(chan struct{}), make(chan struct{}), 0
	c.answerTime = answerBytes*serialport.ByteTime(line.Baud) + answerDelay
	c.heard.Store(int64(clock.Now()))
	c.calling.Store(false)
	go func() {
		defer close(c.stopped)
		for {
			select {
			case <-c.stop:
				return
			case <-c.pings:
				c.pinged.Store(int64(clock.Now()))
				_ = line.Send(line.Pulse.Ping) // a failure shows as silence
			}
		}
	}()
}

func (c *caller) end() {
	c.heard.Store(0)
	close(c.stop)
	<-c.stopped
}

// follow takes the outcome of a read that took so long, and reports whether the device may still be alive.
func (c *caller) follow(heard units.Time, took time.Duration, quiet bool) bool {
	if heard > units.Time(c.heard.Load()) {
		c.heard.Store(int64(heard))
		c.calling.Store(false)
		c.waited = 0
	} else if c.calling.Load() {
		// A stall of this program is not held against the device, nor is one ping that the line destroyed.
		if c.waited += min(took, serialport.Timeout); quiet && c.waited > serialport.Timeout {
			c.ping()
		}
	}
	return c.waited <= ReplyLimit
}

// heldBack reports whether an event may have waited in the device behind the answer to a ping.
func (c *caller) heldBack(e *input.Event) bool {
	since := e.Time.Sub(units.Time(c.pinged.Load()))
	return since >= 0 && since < c.answerTime
}
