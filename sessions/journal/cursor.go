package journal

import (
	"encoding/binary"
	"math"

	"github.com/x448/float16"
)

// The major types of CBOR, from RFC 8949.
const (
	majorUnsigned = iota
	majorNegative
	majorBytes
	majorText
	majorArray
	majorMap
	majorTag
	majorSimple
	// majorForeign stands for what handeye never writes, and for the end of the input.
	majorForeign
)

// The simple values.
const (
	simpleFalse = 20 + iota
	simpleTrue
	simpleNull
)

// cursor is what is left to read of some CBOR.
type cursor []byte

// head returns an item's major type, the width of its argument in bytes, and that argument.
func (c *cursor) head() (major byte, width int, argument uint64) {
	in := *c
	if len(in) == 0 {
		return majorForeign, 0, 0
	}
	major, small := in[0]>>5, in[0]&31
	switch {
	case small < 24:
		argument = uint64(small)
	case small == 27 && len(in) > 8:
		width, argument = 8, binary.BigEndian.Uint64(in[1:])
	case small == 26 && len(in) > 4:
		width, argument = 4, uint64(binary.BigEndian.Uint32(in[1:]))
	case small == 25 && len(in) > 2:
		width, argument = 2, uint64(binary.BigEndian.Uint16(in[1:]))
	case small == 24 && len(in) > 1:
		width, argument = 1, uint64(in[1])
	default:
		return majorForeign, 0, 0
	}
	*c = in[1+width:]
	return major, width, argument
}

// take returns the next bytes, which must be there.
func (c *cursor) take(length uint64) (taken []byte) {
	taken, *c = (*c)[:length], (*c)[length:]
	return taken
}

// floatOf reads the argument of a simple value that is more than a byte wide.
func floatOf(width int, bits uint64) float64 {
	switch width {
	case 2:
		return float64(float16.Frombits(uint16(bits)).Float32())
	case 4:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}
