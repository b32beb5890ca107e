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

// The first bytes of the two items that make up most of a journal.
const (
	wideUnsigned = majorUnsigned<<5 | 27
	wideFloat    = majorSimple<<5 | 27
)

// head returns the first item's major type, the width of its argument in bytes, that argument, and what follows.
func head(in []byte) (major byte, width int, argument uint64, rest []byte) {
	if len(in) == 0 {
		return majorForeign, 0, 0, nil
	}
	switch major, small := in[0]>>5, in[0]&31; {
	case small < 24:
		return major, 0, uint64(small), in[1:]
	case small == 27 && len(in) > 8:
		return major, 8, binary.BigEndian.Uint64(in[1:]), in[9:]
	case small == 26 && len(in) > 4:
		return major, 4, uint64(binary.BigEndian.Uint32(in[1:])), in[5:]
	case small == 25 && len(in) > 2:
		return major, 2, uint64(binary.BigEndian.Uint16(in[1:])), in[3:]
	case small == 24 && len(in) > 1:
		return major, 1, uint64(in[1]), in[2:]
	}
	return majorForeign, 0, 0, nil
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
