package recording

import (
	"io"
	"time"

	"handeye/input"
	"handeye/internal/clock"
)

const (
	longestWait = 100 * time.Millisecond
	batch       = 4096
)

// Player is the input.Driver of a recording.
type Player struct {
	Path      string
	NewFormat func() Format
	// FullSpeed plays without waiting, and keeps the file's own times. Otherwise the first entry is played at the
	// first Read, and the rest keep their distance from it.
	FullSpeed bool

	tape  *Tape
	next  int
	shift time.Duration
}

// Open implements input.Driver.
func (p *Player) Open() (input.Info, error) {
	tape, err := Load(p.Path, p.NewFormat())
	if err != nil {
		return input.Info{}, err
	}
	p.tape, p.next = tape, 0
	return tape.Info, nil
}

// Read implements input.Driver.
func (p *Player) Read(emit func(input.Event)) error {
	if p.next == p.tape.Len() {
		return io.EOF
	}
	if p.FullSpeed {
		for end := min(p.next+batch, p.tape.Len()); p.next < end; p.next++ {
			p.tape.Play(p.next, 0, emit)
		}
		return nil
	}
	if p.next == 0 {
		p.shift = clock.Now().Sub(p.tape.time(0))
	}
	if wait := p.tape.time(p.next).Add(p.shift).Sub(clock.Now()); wait > 0 {
		time.Sleep(min(wait, longestWait))
		return nil
	}
	p.tape.Play(p.next, p.shift, emit)
	p.next++
	return nil
}

// Close implements input.Driver.
func (p *Player) Close() error { return nil }
