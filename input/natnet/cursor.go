package natnet

import (
	"bytes"
	"encoding/binary"
)

// zeros is never written. It is longer than any record.
var zeros [64]byte

// cursor reads a payload from the front. Past its end it gives zeros, and is marked short.
type cursor struct {
	rest  []byte
	short bool
}

func (c *cursor) take(count int) []byte {
	if count < 0 || count > len(c.rest) {
		c.rest, c.short = nil, true
		return zeros[:]
	}
	taken := c.rest[:count]
	c.rest = c.rest[count:]
	return taken
}

func (c *cursor) int32() int { return int(int32(binary.LittleEndian.Uint32(c.take(4)))) }

func (c *cursor) int64() int64 { return int64(binary.LittleEndian.Uint64(c.take(8))) }

// count reads a number of items. Each takes at least a byte, which bounds every loop by the payload.
func (c *cursor) count() int {
	count := c.int32()
	if count < 0 || count > len(c.rest) {
		c.take(-1)
		return 0
	}
	return count
}

func (c *cursor) text() []byte {
	text := c.take(bytes.IndexByte(c.rest, 0))
	if c.take(1); c.short {
		return nil
	}
	return text
}

// each calls read for each of so many items, or until the payload runs out.
func (c *cursor) each(count int, read func()) {
	for ; count > 0 && !c.short; count-- {
		read()
	}
}
