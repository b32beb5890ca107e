package journal

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
)

// DamageError reports bytes or records that are wrong or missing before a whole record. Reading can go on after it.
type DamageError struct{ From, To int64 }

func (e *DamageError) Error() string {
	return fmt.Sprintf("the journal is damaged from byte %d to %d", e.From, e.To)
}

// ErrBeginning comes with a Reader that has no Session. It can still read the records that follow.
var ErrBeginning = errors.New("the journal's beginning is damaged, or this is not a handeye journal")

// Reader reads a journal's records in order.
type Reader struct {
	// Session is the first record.
	Session Session
	// Flips lists the wrong bits that have been passed so far.
	Flips []Flip

	seeker  Seeker
	end     int64 // of the last whole record
	records uint32
	// searched is how far the bytes after end are known to begin no sound record.
	searched int64
	held     *Record // found beyond damage, and returned after it is reported
}

// Open reads the start of a journal of the given size.
func Open(source io.ReaderAt, size int64) (*Reader, error) {
	if size > MaxSize {
		return nil, fmt.Errorf("the journal has %d GiB, over the limit of %d: no session is so long, so restore it from a copy", size>>30, MaxSize>>30)
	}
	r := &Reader{seeker: Seeker{source: source, size: size}}
	start, flips, err := readBanner(source)
	if errors.Is(err, ErrBeginning) {
		return r, err
	} else if err != nil {
		return nil, err
	}
	first, err := r.seeker.load(start, true)
	if err != nil {
		return nil, err
	}
	if first == nil || first.kind != KindSession || first.number != 0 {
		return r, ErrBeginning
	}
	r.end, r.Flips = start, flips
	record, _ := r.accept(first) // it follows the banner, and is numbered 0
	return r, record.Decode(&r.Session)
}

// readBanner returns where the first line ends.
func readBanner(source io.ReaderAt) (end int64, flips []Flip, err error) {
	want := fmt.Appendf(nil, bannerFormat, Version)
	line := make([]byte, 2*len(want))
	if _, err := source.ReadAt(line, 0); err != nil && !errors.Is(err, io.EOF) {
		return 0, nil, unreadable(0, err)
	}
	var version int
	if _, err := fmt.Sscanf(string(line), bannerFormat, &version); err == nil && version > Version {
		return 0, nil, fmt.Errorf("the journal has format %d, and this handeye reads up to %d: install a newer one. "+
			"If session.json gives a lower format, the journal's first line is damaged: put that number back with a hex editor", version, Version)
	}
	sound := func(line []byte) bool { return bytes.Equal(line, want) }
	if line = line[:len(want)]; sound(line) {
		return int64(len(want)), nil, nil
	}
	if flip, ok := unflip(line, sound); ok {
		return int64(len(want)), []Flip{flip}, nil
	}
	return 0, nil, ErrBeginning
}

// Next returns the next record, a *DamageError, or io.EOF. A torn record is passed over: the last one, or one that
// the sitting after it vouches for.
func (r *Reader) Next() (Record, error) {
	if held := r.held; held != nil {
		r.held = nil
		return *held, nil
	}
	next, err := r.search()
	if err == nil && (next == nil || !r.follows(next)) {
		next, err = r.mendBefore(next)
	}
	if err != nil {
		return Record{}, err
	}
	if next == nil {
		return Record{}, io.EOF
	}
	return r.accept(next)
}

// Whole returns how many records have been read, and where the last of them ended.
func (r *Reader) Whole() (records uint32, end int64) { return r.records, r.end }

// Grow lets Next go on into what has been appended to a journal since it was opened.
func (r *Reader) Grow(size int64) { r.seeker.size, r.searched = max(r.seeker.size, size), 0 }

// search returns the next record that is sound as it stands, or nil.
func (r *Reader) search() (next *loaded, err error) {
	for r.searched = max(r.searched, r.end); r.searched < r.seeker.size && err == nil; {
		if next, err = r.seeker.load(r.searched, false); r.isNew(next) || err != nil {
			return next, err
		}
		r.searched, err = r.findMarker(r.searched + 1)
	}
	return nil, err
}

// isNew refuses a record that a botched copy has repeated.
func (r *Reader) isNew(record *loaded) bool { return record != nil && record.number >= r.records }

// mendBefore returns the first record that only a flipped bit hid from the search, and otherwise next.
func (r *Reader) mendBefore(next *loaded) (mended *loaded, err error) {
	for offset := r.end; offset < r.searched && err == nil; offset, err = r.findMarker(offset + 1) {
		if mended, err = r.seeker.load(offset, true); r.isNew(mended) || err != nil {
			return mended, err
		}
	}
	if next == nil || err != nil {
		return nil, err
	}
	return r.seeker.load(next.offset, false) // the tries have overwritten its payload
}

func (r *Reader) follows(next *loaded) bool {
	if next.number != r.records || next.offset == r.end {
		return next.number == r.records
	}
	var sitting Sitting
	return next.kind == KindSitting && r.seeker.record(next).Decode(&sitting) == nil && sitting.Follows == r.end
}

func (r *Reader) accept(next *loaded) (Record, error) {
	record := r.seeker.record(next)
	sound, from := r.follows(next), r.end
	r.records, r.end, r.Flips = next.number+1, next.offset+headerSize+int64(next.length), append(r.Flips, next.flips...)
	if sound {
		return record, nil
	}
	held := record
	r.held = &held
	return Record{}, &DamageError{from, next.offset}
}

// findMarker returns the next offset at which a record may begin, a flipped bit aside, or the size if there is none.
func (r *Reader) findMarker(offset int64) (int64, error) {
	want := binary.LittleEndian.Uint32([]byte(marker))
	// The window grows, so that neither many near markers nor one far away is slow.
	for window := make([]byte, 256); offset < r.seeker.size; {
		n, err := r.seeker.source.ReadAt(window, offset)
		if err != nil && !errors.Is(err, io.EOF) {
			return 0, unreadable(offset, err)
		}
		for i := 0; i+len(marker) <= n; i++ {
			if bits.OnesCount32(binary.LittleEndian.Uint32(window[i:])^want) <= 1 {
				return offset + int64(i), nil
			}
		}
		if offset += int64(len(window) - len(marker)); len(window) < 1<<20 {
			window = make([]byte, 4*len(window))
		}
	}
	return r.seeker.size, nil
}
