package tracking

// MaxMessage is the longest message that a device may send.
const MaxMessage = 1 << 20

// Decoder is the pure part of a driver whose device sends a stream of bytes.
type Decoder interface {
	// Decode acts on the message that data begins with, and returns its length, or 0 if it is not all there.
	// An error means that the stream cannot be followed any further.
	Decode(data []byte, out *Batch) (int, error)
}

// Splitter feeds a Decoder whole messages, however the bytes were cut. It allocates only to grow.
type Splitter struct{ pending []byte }

// Feed takes the next bytes. After an error, the next call begins at the message that failed, and so fails again.
func (s *Splitter) Feed(data []byte, decoder Decoder, out *Batch) (err error) {
	s.pending = append(s.pending, data...)
	rest := s.pending
	for len(rest) > 0 {
		var used int
		if used, err = decoder.Decode(rest, out); err != nil || used == 0 {
			break
		}
		rest = rest[used:]
	}
	if len(rest) < len(s.pending) {
		s.pending = append(s.pending[:0], rest...)
	}
	return err
}
