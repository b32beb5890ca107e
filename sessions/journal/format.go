package journal

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/fxamacker/cbor/v2"

	"handeye/units"
)

// Version is the format's version, which the first line of a journal states.
const Version = 1

const (
	bannerFormat = "handeye journal %d\n"
	marker       = "\xffREC"
	headerSize   = 30
	// MaxRecord is the largest payload in bytes, packed or not.
	MaxRecord = 1 << 26
	// MaxSize is the largest journal in bytes: about a week of four trackers at 1 kHz.
	MaxSize = 64 << 30
)

// header precedes each payload. It has a checksum of its own, so that a damaged length is never believed.
type header struct {
	kind     Kind
	number   uint32
	time     units.Time
	length   uint32
	checksum uint32
	flags    byte
}

// flagScene marks steps among which is a scene, so that a reader finds what was on screen without decoding.
const flagScene = 1

// flagCalm marks steps among which is no overflow. The first release never set it.
const flagCalm = 2

func (h header) put(into []byte) {
	order := binary.LittleEndian
	into = append(append(into[:0], marker...), byte(h.kind))
	into = order.AppendUint64(order.AppendUint32(into, h.number), uint64(h.time))
	into = append(order.AppendUint32(order.AppendUint32(into, h.length), h.checksum), h.flags)
	order.AppendUint32(into, crc32.ChecksumIEEE(into))
}

func parseHeader(b []byte) (header, bool) {
	order := binary.LittleEndian
	if len(b) < headerSize || string(b[:4]) != marker || order.Uint32(b[26:]) != crc32.ChecksumIEEE(b[:26]) {
		return header{}, false
	}
	h := header{Kind(b[4]), order.Uint32(b[5:]), units.Time(order.Uint64(b[9:])), order.Uint32(b[17:]), order.Uint32(b[21:]), b[25]}
	return h, h.length <= MaxRecord
}

// The options are constant and valid, so neither mode can fail to be made.
var (
	encoding, _ = cbor.EncOptions{Time: cbor.TimeRFC3339Nano, TimeTag: cbor.EncTagRequired, ShortestFloat: cbor.ShortestFloat16}.UserBufferEncMode()
	decoding, _ = cbor.DecOptions{IntDec: cbor.IntDecConvertSignedOrBigInt, UTF8: cbor.UTF8DecodeInvalid}.DecMode()
)

// Encode gives a value as a journal stores it.
func Encode(value any) ([]byte, error) { return encoding.Marshal(value) }

// Decode reads what Encode gave, such as a note's value.
func Decode(payload []byte, into any) error { return decoding.Unmarshal(payload, into) }
