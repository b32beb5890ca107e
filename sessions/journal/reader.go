package journal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"handeye/units"
)

// Record is one whole record, not yet decoded. It can be decoded until the next is read.
type Record struct {
	Kind   Kind
	Time   units.Time
	Offset int64
	// HasScene is set for steps among which is a scene.
	HasScene bool
	reader   *Reader
}

// Decode reads the payload into the type that its kind names.
func (r Record) Decode(into any) error {
	plain, err := r.reader.unpack()
	if err == nil {
		err = Decode(plain, into)
	}
	if err != nil {
		return fmt.Errorf("the journal's record at byte %d cannot be read: %w", r.Offset, err)
	}
	return nil
}

// DamageError reports bytes or records that are wrong or missing before a whole record. Reading can go on after it.
type DamageError struct{ From, To int64 }

func (e *DamageError) Error() string {
	if e.From == e.To {
		return fmt.Sprintf("the journal is damaged: records are missing or out of order at byte %d", e.From)
	}
	return fmt.Sprintf("the journal is damaged from byte %d to %d", e.From, e.To)
}

// Reader reads a journal's records in order.
type Reader struct {
	// Session is the first record.
	Session Session

	source   io.ReaderAt
	size     int64
	end      int64 // of the last whole record
	records  uint32
	payload  []byte
	plain    bytes.Buffer
	unpacker io.ReadCloser
	held     *Record // found beyond damage, and returned after it is reported
}

// Open reads the start of a journal of the given size.
func Open(source io.ReaderAt, size int64) (*Reader, error) {
	line, _ := bufio.NewReader(io.NewSectionReader(source, 0, 64)).ReadString('\n') // a short line fails the test below
	var version int
	if _, err := fmt.Sscanf(line, bannerFormat, &version); err != nil || line != fmt.Sprintf(bannerFormat, version) || version < 1 {
		return nil, errors.New("the journal's first line is damaged, or this is not a handeye journal")
	}
	if version > Version {
		return nil, fmt.Errorf("the journal has format %d, and this handeye reads up to %d: install a newer one", version, Version)
	}
	r := &Reader{source: source, size: size, end: int64(len(line))}
	record, err := r.Next()
	if errors.Is(err, io.EOF) || err == nil && record.Kind != KindSession {
		err = errors.New("the journal is damaged: it lacks its first record")
	}
	if err != nil {
		return nil, err
	}
	return r, record.Decode(&r.Session)
}

// Next returns the next record, a *DamageError, or io.EOF. A torn record is passed over: the last one, or one that
// the sitting after it vouches for.
func (r *Reader) Next() (Record, error) {
	if held := r.held; held != nil {
		r.held = nil
		return *held, nil
	}
	for offset := r.end; offset < r.size; {
		h, whole, err := r.readAt(offset)
		if err != nil {
			return Record{}, err
		}
		if whole {
			return r.accept(h, offset)
		}
		if offset, err = r.findMarker(offset + 1); err != nil {
			return Record{}, err
		}
	}
	return Record{}, io.EOF
}

// Whole returns how many records have been read, and where the last of them ended.
func (r *Reader) Whole() (records uint32, end int64) { return r.records, r.end }

func (r *Reader) accept(h header, offset int64) (Record, error) {
	record := Record{Kind: h.kind, Time: h.time, Offset: offset, HasScene: h.flags&flagScene != 0, reader: r}
	sound := h.number == r.records
	if sound && offset != r.end {
		var sitting Sitting
		sound = h.kind == KindSitting && record.Decode(&sitting) == nil && sitting.Follows == r.end
	}
	from := r.end
	r.records, r.end = h.number+1, offset+headerSize+int64(h.length)
	if sound {
		return record, nil
	}
	held := record
	r.held = &held
	return Record{}, &DamageError{from, offset}
}

func (r *Reader) readAt(offset int64) (h header, whole bool, err error) {
	var raw [headerSize]byte
	if r.size-offset < headerSize {
		return h, false, nil
	}
	if _, err := r.source.ReadAt(raw[:], offset); err != nil {
		return h, false, fmt.Errorf("reading the journal: %w", err)
	}
	h, ok := parseHeader(raw[:])
	if !ok || r.size-offset-headerSize < int64(h.length) {
		return h, false, nil
	}
	r.payload = slices.Grow(r.payload[:0], int(h.length))[:h.length]
	if n, err := r.source.ReadAt(r.payload, offset+headerSize); n < len(r.payload) {
		return h, false, fmt.Errorf("reading the journal: %w", err)
	}
	return h, crc32.ChecksumIEEE(r.payload) == h.checksum, nil
}

// unpack inflates the payload last read.
func (r *Reader) unpack() (plain []byte, err error) {
	if resetter, ok := r.unpacker.(zlib.Resetter); ok {
		err = resetter.Reset(bytes.NewReader(r.payload), nil)
	} else {
		r.unpacker, err = zlib.NewReader(bytes.NewReader(r.payload))
	}
	if err != nil {
		return nil, err
	}
	r.plain.Reset()
	_, err = r.plain.ReadFrom(io.LimitReader(r.unpacker, MaxRecord)) // what is cut short here fails to decode
	return r.plain.Bytes(), err
}

// findMarker returns the next offset at which a record may begin, or the size if there is none.
func (r *Reader) findMarker(offset int64) (int64, error) {
	var window [4096]byte
	for ; offset < r.size; offset += int64(len(window) - len(marker)) {
		n, err := r.source.ReadAt(window[:], offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, fmt.Errorf("reading the journal: %w", err)
		}
		if i := bytes.Index(window[:n], []byte(marker)); i >= 0 {
			return offset + int64(i), nil
		}
	}
	return r.size, nil
}
