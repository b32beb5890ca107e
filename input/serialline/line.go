package serialline

import (
	"slices"
	"time"

	"handeye/input"
	"handeye/internal/clock"
	"handeye/internal/serialport"
)

// mostEarly bounds what is kept of a device that floods while it is being set up.
const mostEarly = 1024

// Line is an open port with its decoder.
type Line struct {
	*serialport.Port
	// Pulse is set for a device that answers it.
	Pulse *Pulse
	// ByteGap, unless 0, follows each byte that is sent.
	ByteGap time.Duration

	stream *Stream
	// early holds what happened during Start, for the first Read.
	early []input.Event
}

// Use sets the decoder, and forgets all that was read before.
func (l *Line) Use(decoder Decoder) {
	l.stream, l.early = NewStream(decoder, serialport.ByteTime(l.Baud)), nil
}

// Send writes a command.
func (l *Line) Send(command []byte) error {
	if l.ByteGap == 0 {
		return l.Write(command)
	}
	for one := range slices.Chunk(command, 1) {
		if err := l.Write(one); err != nil {
			return err
		}
		time.Sleep(l.ByteGap)
	}
	return nil
}

// Ask sends a command, and reports whether the decoder's count of answers rose in time.
func (l *Line) Ask(command []byte, limit time.Duration, answers *int) (bool, error) {
	before := *answers
	if err := l.Send(command); err != nil {
		return false, err
	}
	for deadline := clock.Now().Add(limit); *answers == before; {
		if clock.Now() > deadline {
			return false, nil
		}
		data, now, err := l.Read()
		if err != nil {
			return false, err
		}
		l.stream.Feed(data, now, l.keepEarly)
	}
	return true, nil
}

func (l *Line) keepEarly(e input.Event) {
	if len(l.early) < mostEarly {
		l.early = append(l.early, e)
	}
}
