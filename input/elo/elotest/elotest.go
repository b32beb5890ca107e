// Package elotest is a stand-in Elo SmartSet controller for tests.
package elotest

import (
	"io"
	"os"
	"sync"
	"testing"

	"handeye/input/elo"
	"handeye/internal/ptytest"
	"handeye/internal/serialport"
	"handeye/units"
)

// Panel is an IntelliTouch 2500S at 9600 baud, on a cable that can be unplugged. Its device is "elo:" + Path.
type Panel struct {
	*ptytest.Cable

	mutex    sync.Mutex
	mute     bool
	stored   []byte
	commands [][]byte
}

// New returns a panel that is plugged in and answers commands.
func New(t testing.TB) *Panel {
	p := &Panel{}
	p.mutex.Lock() // it may not answer before it has its cable
	defer p.mutex.Unlock()
	p.Cable = ptytest.New(t, p.serve)
	return p
}

// Mute stops or restarts its answers.
func (p *Panel) Mute(mute bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.mute = mute
}

// Store sets the packets with which it answers a request for its settings.
func (p *Panel) Store(packets []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.stored = packets
}

// Commands returns the packets that it has received.
func (p *Panel) Commands() [][]byte {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.commands
}

// Tap touches and lifts at a raw position, at the pace of the wire. It returns when the touch began.
func (p *Panel) Tap(x, y int) units.Time {
	var packets []byte
	for _, status := range []byte{elo.FirstContact, elo.StillTouching, elo.Lifted} {
		packets = append(packets, Touch(status, x, y)...)
	}
	return p.Pace(packets, serialport.ByteTime(9600))
}

// Touch returns a touch packet as an IntelliTouch sends it.
func Touch(status byte, x, y int) []byte {
	const measuresPressure = 0x80
	return elo.Packet('T', status|measuresPressure, byte(x), byte(x>>8), byte(y), byte(y>>8), 0xFF)
}

func (p *Panel) serve(far *os.File) {
	for {
		command := make([]byte, 10)
		if _, err := io.ReadFull(far, command); err != nil {
			return
		}
		if answer := p.answer(command); answer != nil {
			p.Send(answer)
		}
	}
}

func (p *Panel) answer(command []byte) []byte {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.commands = append(p.commands, command)
	acknowledgement := elo.Packet('A', '0', '0', '0', '0')
	switch {
	case p.mute:
		return nil
	case command[1] == 'i':
		return append(elo.Packet('I', '2', '0', 0x80, 4, 1, 0, 6), acknowledgement...)
	case command[1] == 'g' && p.stored != nil:
		return p.stored
	}
	return acknowledgement
}
