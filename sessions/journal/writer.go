package journal

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"

	"handeye/input"
	"handeye/units"
)

// Writer appends records. It makes one write for each, and leaves syncing to its caller.
type Writer struct {
	out           io.Writer
	next          uint32
	plain, buffer bytes.Buffer
	packer        *zlib.Writer
}

// Create begins a new journal.
func Create(out io.Writer, session *Session) error {
	if _, err := fmt.Fprintf(out, bannerFormat, Version); err != nil {
		return err
	}
	return NewWriter(out, 0).Write(KindSession, 0, session)
}

// NewWriter goes on with a journal that holds so many whole records.
func NewWriter(out io.Writer, records uint32) *Writer {
	packer, _ := zlib.NewWriterLevel(nil, zlib.BestSpeed) // the level is valid
	return &Writer{out: out, next: records, packer: packer}
}

// Write appends a record. Its time lets a reader seek without decoding.
func (w *Writer) Write(kind Kind, at units.Time, value any) error {
	var room [headerSize]byte
	w.buffer.Reset()
	w.buffer.Write(room[:])
	w.plain.Reset()
	if err := encoding.MarshalToBuffer(value, &w.plain); err != nil {
		return fmt.Errorf("encoding a journal record: %w", err)
	}
	w.packer.Reset(&w.buffer)
	_, _ = w.packer.Write(w.plain.Bytes()) // a bytes.Buffer never fails
	_ = w.packer.Close()
	// No byte of the marker is this one, so the next sitting's first bytes can never complete a torn record.
	w.buffer.WriteByte('\n')
	record := w.buffer.Bytes()
	payload := record[headerSize:]
	if max(len(payload), w.plain.Len()) > MaxRecord {
		return fmt.Errorf("a journal record of %d bytes is over the limit of %d", w.plain.Len(), MaxRecord)
	}
	var flags byte
	steps, areSteps := value.([]Step)
	if slices.ContainsFunc(steps, func(s Step) bool { return s.Scene != nil }) {
		flags |= flagScene
	}
	if areSteps && !slices.ContainsFunc(steps, func(s Step) bool { return s.Event != nil && s.Event.Kind == input.Overflow }) {
		flags |= flagCalm
	}
	header{kind, w.next, at, uint32(len(payload)), crc32.ChecksumIEEE(payload), flags}.put(record)
	w.next++
	_, err := w.out.Write(record)
	return err
}
