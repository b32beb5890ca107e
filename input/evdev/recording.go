package evdev

import (
	"errors"
	"strconv"

	"handeye/input"
	"handeye/input/recording"
	"handeye/units"
)

// Recording is the recording.Format of evemu-record's files. What the device can do is judged by what it did.
type Recording struct {
	// Role is as for New.
	Role string

	name    string
	keys    [keyCount / 8]byte
	axes    [axisCount / 8]byte
	decoder decoder
}

// Header implements recording.Format.
func (r *Recording) Header(letter byte, text []byte) error {
	switch letter {
	case 'N':
		r.name = string(text)
	case 'R':
		return errors.New("a report descriptor has no place here")
	}
	return nil
}

// Entry implements recording.Format.
func (r *Recording) Entry(into, text []byte) ([]byte, error) {
	var numbers [3]int64
	for i, base := range [3]int{16, 16, 10} {
		var word []byte
		word, text = recording.Word(text)
		number, err := strconv.ParseInt(string(word), base, 32)
		if err != nil || base == 16 && uint64(number) > 0xFFFF {
			return nil, errors.New("expected a type and a code in hexadecimal, then a value in decimal")
		}
		numbers[i] = number
	}
	e := raw{kind: uint16(numbers[0]), code: uint16(numbers[1]), value: int32(numbers[2])}
	if e.kind == typeKey && e.code < keyCount {
		r.keys[e.code/8] |= 1 << (e.code % 8)
	} else if e.kind == typeAbsolute && e.code < axisCount {
		r.axes[e.code/8] |= 1 << (e.code % 8)
	}
	return pack(into, e), nil
}

// Start implements recording.Format.
func (r *Recording) Start() (input.Info, error) {
	abilities := Abilities{Keys: r.keys[:], Axes: r.axes[:]}
	if !anySet(abilities.Keys) && !abilities.canTouch() {
		return input.Info{}, errors.New("it holds no E: lines with touches or keys")
	}
	state, err := abilities.newState(r.Role)
	r.decoder = decoder{state: state}
	return input.Info{Name: r.name}, err
}

// Play implements recording.Format. A file cannot be asked for its state, so after dropped events the next frame
// is marked uncertain instead.
func (r *Recording) Play(entry []byte, at units.Time, emit func(input.Event)) {
	e := unpack(entry)
	e.at = at
	r.decoder.decode(e, at, emit)
}
