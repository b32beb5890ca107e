package journal

import (
	"hash/crc32"
)

// Flip is one wrong bit that was found and read as it had been written. The file still holds it.
type Flip struct {
	Offset int64
	Mask   byte
}

// unflip looks for the one bit of a short text whose change makes it sound, and leaves it changed.
func unflip(text []byte, sound func([]byte) bool) (Flip, bool) {
	for bit := range 8 * len(text) {
		flip := Flip{int64(bit / 8), 1 << (bit % 8)}
		if text[flip.Offset] ^= flip.Mask; sound(text) {
			return flip, true
		}
		text[flip.Offset] ^= flip.Mask
	}
	return Flip{}, false
}

// unflipPayload does the same in one pass. A CRC is linear, so each bit changes it by a value that depends only on
// the bit's distance from the end, and below 512 MiB no two bits share one.
func unflipPayload(payload []byte, checksum uint32) (Flip, bool) {
	wanted, change := crc32.ChecksumIEEE(payload)^checksum, uint32(1)
	for bit := 8*len(payload) - 1; bit >= 0; bit-- {
		if change = change>>1 ^ crc32.IEEE*(change&1); change == wanted {
			flip := Flip{int64(bit / 8), 1 << (bit % 8)}
			payload[flip.Offset] ^= flip.Mask
			return flip, true
		}
	}
	return Flip{}, false
}
