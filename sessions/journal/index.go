package journal

// Grow lets Next go on into what has been appended to a journal since it was opened.
func (r *Reader) Grow(size int64) { r.size = max(r.size, size) }

// Seeker reads single records at offsets that a Reader has found. It shares nothing with that Reader but the source.
type Seeker struct{ reader Reader }

// Seeker returns one for this journal.
func (r *Reader) Seeker() *Seeker { return &Seeker{Reader{source: r.source, size: 1<<63 - 1}} }

// Decode reads the payload of the record that begins at the offset.
func (s *Seeker) Decode(offset int64, into any) error {
	h, whole, err := s.reader.readAt(offset)
	if err != nil {
		return err
	}
	if !whole {
		return &DamageError{offset, offset + headerSize + int64(h.length)}
	}
	return Record{Offset: offset, reader: &s.reader}.Decode(into)
}
