package journal

import (
	"fmt"

	"handeye/units"
)

// Record is one whole record, not yet decoded. It can be decoded until the next is read.
type Record struct {
	Kind   Kind
	Time   units.Time
	Offset int64
	// HasScene is set for steps among which is a scene.
	HasScene bool
	// Calm is set for steps that are known to hold no overflow.
	Calm   bool
	seeker *Seeker
}

// Decode reads the payload into the type that its kind names. Steps get memory of their own.
func (r Record) Decode(into any) error {
	return r.read(func(plain []byte) (err error) {
		if list, areSteps := into.(*[]Step); areSteps {
			*list, err = new(StepsDecoder).decode(plain)
			return err
		}
		return Decode(plain, into)
	})
}

// Steps is Decode into the decoder's memory.
func (r Record) Steps(decoder *StepsDecoder) (steps []Step, err error) {
	err = r.read(func(plain []byte) (err error) {
		steps, err = decoder.decode(plain)
		return err
	})
	return steps, err
}

func (r Record) read(use func(plain []byte) error) error {
	plain, err := r.seeker.unpack()
	if err == nil {
		err = use(plain)
	}
	if err != nil {
		return fmt.Errorf("the journal's record at byte %d cannot be read: %w", r.Offset, err)
	}
	return nil
}
