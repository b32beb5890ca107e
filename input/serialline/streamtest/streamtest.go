// Package streamtest runs the checks that every serial decoder must pass.
package streamtest

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"handeye/input"
	"handeye/input/inputtest"
	"handeye/input/serialline"
	"handeye/internal/serialport"
	"handeye/units"
)

const byteTime = time.Millisecond

// Play feeds reads to a decoder at one byte a millisecond. An empty read is a silence.
func Play(decoder serialline.Decoder, reads ...[]byte) (events inputtest.Log) {
	stream, now := serialline.NewStream(decoder, byteTime), units.Time(0)
	for _, read := range reads {
		if now = now.Add(time.Duration(len(read)) * byteTime); len(read) == 0 {
			now = now.Add(serialport.Timeout)
		}
		stream.Feed(read, now, events.Add)
	}
	return events
}

// Fuzz requires any bytes to give orderly events, and the same ones however the reads are split.
func Fuzz(f *testing.F, newDecoder func() serialline.Decoder, seeds ...[]byte) {
	for _, seed := range seeds {
		f.Add(seed, uint8(2))
	}
	f.Fuzz(func(t *testing.T, data []byte, split uint8) {
		whole := Play(newDecoder(), data, nil, data, nil)
		pieces := append(slices.Collect(slices.Chunk(data, 1+int(split))), nil)
		orderly := inputtest.Orderly(t)
		for _, e := range whole {
			orderly(e)
		}
		inputtest.Expect(t, Play(newDecoder(), slices.Concat(pieces, pieces)...), inputtest.Spell(whole))
	})
}

// Step returns a step that decodes the packets once over, a byte a read: the slowest way that they can come.
func Step(decoder serialline.Decoder, packets ...[]byte) func() {
	stream, data := serialline.NewStream(decoder, byteTime), bytes.Join(packets, nil)
	var last input.Event
	emit := func(e input.Event) { last = e }
	return func() {
		for i := range data {
			stream.Feed(data[i:i+1], last.Arrived+1, emit)
		}
	}
}
