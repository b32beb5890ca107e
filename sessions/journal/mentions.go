package journal

import "bytes"

// Mentions reports whether a text stands anywhere in the record at an offset, which is quicker to learn than to decode it.
func (s *Seeker) Mentions(offset int64, text string) (bool, error) {
	found, err := s.load(offset, true)
	if err != nil {
		return false, err
	} else if found == nil {
		return false, &DamageError{offset, offset + headerSize}
	}
	plain, err := s.unpack()
	return bytes.Contains(plain, []byte(text)), err
}
