package journal

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// Seeker reads single records at offsets that a Reader has found.
type Seeker struct {
	source   io.ReaderAt
	size     int64
	payload  []byte
	plain    bytes.Buffer
	unpacker io.ReadCloser
}

// NewSeeker returns one for a journal. Several may share the source, each on its own goroutine.
func NewSeeker(source io.ReaderAt) *Seeker { return &Seeker{source: source, size: math.MaxInt64} }

// Seeker returns one for this journal.
func (r *Reader) Seeker() *Seeker { return NewSeeker(r.seeker.source) }

// At returns the record that begins at the offset.
func (s *Seeker) At(offset int64) (Record, error) {
	found, err := s.load(offset, true)
	if err != nil {
		return Record{}, err
	}
	if found == nil {
		return Record{}, fmt.Errorf("the journal changed while it was read, at byte %d: try again", offset)
	}
	return s.record(found), nil
}

// Decode reads the payload of the record that begins at the offset.
func (s *Seeker) Decode(offset int64, into any) error {
	record, err := s.At(offset)
	if err != nil {
		return err
	}
	return record.Decode(into)
}

// StepsIfMentioned returns a record's steps only if a text stands somewhere in them, which is quicker to learn than to decode them.
func (s *Seeker) StepsIfMentioned(offset int64, text string) (steps []Step, err error) {
	record, err := s.At(offset)
	if err != nil {
		return nil, err
	}
	err = record.read(func(plain []byte) (err error) {
		if bytes.Contains(plain, []byte(text)) {
			steps, err = new(StepsDecoder).decode(plain)
		}
		return err
	})
	return steps, err
}

func (s *Seeker) record(found *loaded) Record {
	return Record{Kind: found.kind, Time: found.time, Offset: found.offset, HasScene: found.flags&flagScene != 0, Calm: found.flags&flagCalm != 0, seeker: s}
}

// loaded is a whole record whose payload the seeker holds.
type loaded struct {
	header
	offset int64
	flips  []Flip
}

// load returns the record at an offset, or nil if no whole one is there. With mend, its header and its payload may
// each have a flipped bit.
func (s *Seeker) load(offset int64, mend bool) (*loaded, error) {
	var raw [headerSize]byte
	if s.size-offset < headerSize {
		return nil, nil
	}
	if err := s.fill(raw[:], offset); err != nil {
		return nil, err
	}
	found := &loaded{offset: offset}
	parse := func(b []byte) (ok bool) {
		found.header, ok = parseHeader(b)
		return ok
	}
	if !parse(raw[:]) {
		if !mend {
			return nil, nil
		}
		flip, ok := unflip(raw[:], parse)
		if !ok {
			return nil, nil
		}
		found.flips = append(found.flips, Flip{offset + flip.Offset, flip.Mask})
	}
	if s.size-offset-headerSize < int64(found.length) {
		return nil, nil
	}
	s.payload = slices.Grow(s.payload[:0], int(found.length))[:found.length]
	if err := s.fill(s.payload, offset+headerSize); err != nil {
		return nil, err
	}
	if crc32.ChecksumIEEE(s.payload) == found.checksum {
		return found, nil
	}
	if !mend {
		return nil, nil
	}
	// Wider damage can look like one bit by chance. It cannot also pass zlib's own checksum.
	flip, ok := unflipPayload(s.payload, found.checksum)
	if _, err := s.unpack(); !ok || err != nil {
		return nil, nil //nolint:nilerr // not being whole is the answer, and no failure to read
	}
	found.flips = append(found.flips, Flip{offset + headerSize + flip.Offset, flip.Mask})
	return found, nil
}

func (s *Seeker) fill(into []byte, offset int64) error {
	if n, err := s.source.ReadAt(into, offset); n < len(into) {
		return unreadable(offset, err)
	}
	return nil
}

func unreadable(offset int64, err error) error {
	return fmt.Errorf("the journal cannot be read at byte %d: %w; if the disk is failing, copy the folder with a tool that skips bad sectors, such as ddrescue, and use the copy", offset, err)
}

// unpack inflates the payload last read.
func (s *Seeker) unpack() (plain []byte, err error) {
	if resetter, ok := s.unpacker.(zlib.Resetter); ok {
		err = resetter.Reset(bytes.NewReader(s.payload), nil)
	} else {
		s.unpacker, err = zlib.NewReader(bytes.NewReader(s.payload))
	}
	if err != nil {
		return nil, err
	}
	s.plain.Reset()
	_, err = s.plain.ReadFrom(io.LimitReader(s.unpacker, MaxRecord)) // what is cut short here fails to decode
	return s.plain.Bytes(), err
}
