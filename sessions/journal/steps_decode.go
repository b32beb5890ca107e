package journal

import (
	"encoding/binary"
	"math"
	"reflect"
	"unsafe"
)

// Steps are nearly all of a journal, and the CBOR library takes several times as long over them as this does. It reads
// only what the Writer writes, with keys in their order. Whatever else it meets is left to the library, which so
// remains the judge of what a record means and of what is wrong with it.

// mostElements is the library's limit on a list.
const mostElements = 1 << 17

// StepsDecoder decodes steps into memory that it can use again. Its zero value is ready.
type StepsDecoder struct {
	supplies []supply
	// words holds texts that were met lately, since a record repeats a few names many times.
	words [32]string
}

// supply is a slice of zero values, of which the first are in use.
type supply struct {
	values      reflect.Value
	first       unsafe.Pointer
	used, count uintptr
}

// Reuse takes back the memory of all the steps that were decoded so far.
func (d *StepsDecoder) Reuse() {
	for i := range d.supplies {
		if s := &d.supplies[i]; s.used > 0 {
			s.values.Slice(0, int(s.used)).Clear()
			s.used = 0
		}
	}
}

// take returns room for so many elements of a pointer or a slice.
func (d *StepsDecoder) take(of *shape, count uintptr) unsafe.Pointer {
	s := &d.supplies[of.supply]
	if s.used+count > s.count {
		s.used, s.count = 0, max(count, 2*s.count)
		s.values = reflect.MakeSlice(reflect.SliceOf(of.inner.of), int(s.count), int(s.count))
		s.first = s.values.UnsafePointer()
	}
	s.used += count
	return unsafe.Add(s.first, (s.used-count)*of.inner.size)
}

func (d *StepsDecoder) decode(payload []byte) ([]Step, error) {
	if steps, ok := d.decodeUsual(payload); ok {
		return steps, nil
	}
	var steps []Step
	err := decoding.Unmarshal(payload, &steps)
	return steps, err
}

// decodeUsual reports whether it could read the payload.
func (d *StepsDecoder) decodeUsual(payload []byte) (steps []Step, ok bool) {
	if d.supplies == nil {
		d.supplies = make([]supply, stepsShape.supply+1) // the outermost is numbered last
	}
	rest, ok := d.fill(payload, unsafe.Pointer(&steps), stepsShape)
	return steps, ok && len(rest) == 0
}

// fill reads the first value of the input, and returns what follows it.
func (d *StepsDecoder) fill(in []byte, at unsafe.Pointer, s *shape) (rest []byte, ok bool) {
	switch s.kind {
	case reflect.Pointer:
		element := d.take(s, 1)
		*(*unsafe.Pointer)(at), at, s = element, element, s.inner
	case reflect.Interface:
		return d.fillCell(in, (*any)(at))
	case reflect.Invalid:
		rest, err := decoding.UnmarshalFirst(in, (*Note)(at))
		return rest, err == nil
	}
	major, width, argument, in := head(in)
	switch {
	case s.kind == reflect.Struct && major == majorMap:
		return d.fillFields(in, at, s.fields, argument)
	case s.kind == reflect.String && major == majorText && argument <= uint64(len(in)):
		*(*string)(at), in = d.word(in[:argument]), in[argument:]
	case s.kind == reflect.Array && major == majorArray && argument == s.length:
		return d.fillElements(in, at, s.inner, argument)
	case s.kind == reflect.Float64 && major == majorSimple && width > 1:
		*(*float64)(at) = floatOf(width, argument)
	case s.kind == reflect.Int64 && major <= majorNegative && argument <= math.MaxInt64:
		*(*int64)(at) = integerOf(major, argument)
	case s.kind == reflect.Float32 && major == majorSimple && (width == 2 || width == 4):
		*(*float32)(at) = float32(floatOf(width, argument))
	case s.kind == reflect.Slice && major == majorArray && argument > 0 && argument <= uint64(min(len(in), mostElements)):
		// Every slice is laid out as one of bytes is.
		first := d.take(s, uintptr(argument))
		*(*[]byte)(at) = unsafe.Slice((*byte)(first), argument)
		return d.fillElements(in, first, s.inner, argument)
	case s.kind == reflect.Uint8 && major == majorUnsigned && argument <= math.MaxUint8:
		*(*uint8)(at) = uint8(argument)
	case s.kind == reflect.Bool && major == majorSimple && width == 0 && argument == simpleTrue:
		*(*bool)(at) = true
	default:
		return nil, false
	}
	return in, true
}

// isWide reports whether the input begins with a number whose eight bytes are the value's own.
func isWide(in []byte, s *shape) bool {
	return len(in) > 8 && (in[0] == wideFloat && s.kind == reflect.Float64 || in[0] == wideUnsigned && s.kind == reflect.Int64 && in[1] < 0x80)
}

func (d *StepsDecoder) fillFields(in []byte, at unsafe.Pointer, fields []field, count uint64) (rest []byte, ok bool) {
	for i := 0; count > 0; i, count = i+1, count-1 {
		if i = match(fields, i, in); i == len(fields) {
			return nil, false
		}
		f := &fields[i]
		if in = in[len(f.key):]; isWide(in, f.shape) {
			*(*uint64)(unsafe.Add(at, f.offset)), in = binary.BigEndian.Uint64(in[1:]), in[9:]
		} else if in, ok = d.fill(in, unsafe.Add(at, f.offset), f.shape); !ok {
			return nil, false
		}
	}
	return in, true
}

func (d *StepsDecoder) fillElements(in []byte, first unsafe.Pointer, element *shape, count uint64) (rest []byte, ok bool) {
	for i := range uintptr(count) {
		if at := unsafe.Add(first, i*element.size); isWide(in, element) {
			*(*uint64)(at), in = binary.BigEndian.Uint64(in[1:]), in[9:]
		} else if in, ok = d.fill(in, at, element); !ok {
			return nil, false
		}
	}
	return in, true
}

// fillCell reads one of a trial's values.
func (d *StepsDecoder) fillCell(in []byte, cell *any) (rest []byte, ok bool) {
	major, width, argument, in := head(in)
	switch {
	case major == majorSimple && width > 1:
		*cell = floatOf(width, argument)
	case major <= majorNegative && argument <= math.MaxInt64:
		*cell = integerOf(major, argument)
	case major == majorText && argument <= uint64(len(in)):
		*cell, in = d.word(in[:argument]), in[argument:]
	case major == majorSimple && width == 0 && (argument == simpleFalse || argument == simpleTrue):
		*cell = argument == simpleTrue
	default:
		return in, major == majorSimple && width == 0 && argument == simpleNull
	}
	return in, true
}

func integerOf(major byte, argument uint64) int64 {
	if major == majorNegative {
		return ^int64(argument)
	}
	return int64(argument)
}

func (d *StepsDecoder) word(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	known := &d.words[(len(text)+int(text[0]))%len(d.words)]
	if *known != string(text) {
		*known = string(text)
	}
	return *known
}
