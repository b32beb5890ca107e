package typeset

import (
	"bytes"
	"encoding/binary"
	"fmt"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
)

// maxFontBytes bounds a font's tables, as its directory states them.
const maxFontBytes = 128 << 20

// faces are fonts in order of preference.
type faces []*font.Face

// ResolveFace returns the first font that has the character.
func (f faces) ResolveFace(r rune) *font.Face {
	for _, face := range f {
		if _, ok := face.NominalGlyph(r); ok {
			return face
		}
	}
	return f[0]
}

// readFace reads a font, or the first of a collection.
func readFace(file []byte) (*font.Face, error) {
	if claimed := tableBytes(file); claimed > maxFontBytes {
		return nil, fmt.Errorf("its tables claim %d MiB, and the limit is %d", claimed>>20, maxFontBytes>>20)
	}
	loaders, err := opentype.NewLoaders(bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	parsed, err := font.NewFont(loaders[0])
	if err != nil {
		return nil, err
	}
	return font.NewFace(parsed), nil
}

// tableBytes adds up the lengths in the first font's directory, for which the reader sets memory aside unchecked.
func tableBytes(file []byte) (total int64) {
	const lengthAt = 12
	word := func(at int) int {
		if at < 0 || at+4 > len(file) {
			return 0
		}
		return int(binary.BigEndian.Uint32(file[at:]))
	}
	start := 0
	if bytes.HasPrefix(file, []byte("ttcf")) {
		start = min(word(12), len(file))
	}
	var count, first, entrySize int
	switch string(file[start:min(start+4, len(file))]) {
	case "wOFF":
		count, first, entrySize = word(start+12)>>16, start+44, 20
	case "\x00\x01\x00\x00", "OTTO", "true", "typ1":
		count, first, entrySize = word(start+4)>>16, start+12, 16
	}
	for i := range count {
		total += int64(word(first + i*entrySize + lengthAt))
	}
	return total
}
