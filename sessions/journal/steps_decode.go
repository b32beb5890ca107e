package journal

import (
	"cmp"
	"math"
	"reflect"
	"strings"
	"unsafe"
)

// Steps are nearly all of a journal, and the CBOR library takes over twice as long over them as this does. It reads
// only what the Writer writes, with keys in their order. Whatever else it meets is left to the library, which so
// remains the judge of what a record means and of what is wrong with it.

// mostElements is the library's limit on a list.
const mostElements = 1 << 17

// shape says how to fill a value of some type, given its address.
type shape struct {
	of   reflect.Type
	kind reflect.Kind
	size uintptr
	// inner is the shape of a pointer's, an array's or a slice's element, and length an array's.
	inner  *shape
	length uint64
	fields []field
}

type field struct {
	key    string
	offset uintptr
	*shape
}

var stepsShape = shapeOf(reflect.TypeFor[[]Step]())

func shapeOf(t reflect.Type) *shape {
	s := &shape{of: t, kind: t.Kind(), size: t.Size()}
	switch s.kind {
	case reflect.Array:
		s.inner, s.length = shapeOf(t.Elem()), uint64(t.Len())
	case reflect.Pointer, reflect.Slice:
		s.inner = shapeOf(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			key, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			s.fields = append(s.fields, field{cmp.Or(key, f.Name), f.Offset, shapeOf(f.Type)})
		}
	}
	if t == reflect.TypeFor[Note]() {
		s.kind = reflect.Invalid // its value may be anything
	}
	return s
}

type stepsDecoder struct {
	cursor
	// words holds texts that were met lately, since a record repeats a few names many times.
	words [32]string
}

// decodeSteps reports whether it could read the payload.
func decodeSteps(payload []byte) (steps []Step, ok bool) {
	d := stepsDecoder{cursor: payload}
	ok = d.fill(unsafe.Pointer(&steps), stepsShape) && len(d.cursor) == 0
	return steps, ok
}

func (d *stepsDecoder) fill(at unsafe.Pointer, s *shape) bool {
	switch s.kind {
	case reflect.Pointer:
		element := reflect.New(s.inner.of).UnsafePointer()
		*(*unsafe.Pointer)(at) = element
		return d.fill(element, s.inner)
	case reflect.Interface:
		return d.fillCell((*any)(at))
	case reflect.Invalid:
		rest, err := decoding.UnmarshalFirst(d.cursor, (*Note)(at))
		d.cursor = rest
		return err == nil
	}
	switch major, width, argument := d.head(); {
	case s.kind == reflect.Float64 && major == majorSimple && width > 1:
		*(*float64)(at) = floatOf(width, argument)
	case s.kind == reflect.Struct && major == majorMap:
		return d.fillFields(at, s.fields, argument)
	case s.kind == reflect.Array && major == majorArray && argument == s.length:
		return d.fillElements(at, s.inner, argument)
	case s.kind == reflect.String && major == majorText && argument <= uint64(len(d.cursor)):
		*(*string)(at) = d.word(argument)
	case (s.kind == reflect.Int64 || s.kind == reflect.Int && s.size == 8) && major <= majorNegative && argument <= math.MaxInt64:
		*(*int64)(at) = integerOf(major, argument)
	case s.kind == reflect.Float32 && major == majorSimple && (width == 2 || width == 4):
		*(*float32)(at) = float32(floatOf(width, argument))
	case s.kind == reflect.Slice && major == majorArray && argument > 0 && argument <= uint64(min(len(d.cursor), mostElements)):
		slice := reflect.NewAt(s.of, at).Elem()
		slice.Grow(int(argument))
		slice.SetLen(int(argument))
		return d.fillElements(slice.UnsafePointer(), s.inner, argument)
	case s.kind == reflect.Uint8 && major == majorUnsigned && argument <= math.MaxUint8:
		*(*uint8)(at) = uint8(argument)
	case s.kind == reflect.Bool && major == majorSimple && width == 0 && argument == simpleTrue:
		*(*bool)(at) = true
	default:
		return false
	}
	return true
}

func (d *stepsDecoder) fillFields(at unsafe.Pointer, fields []field, count uint64) bool {
	for i := 0; count > 0; i, count = i+1, count-1 {
		major, _, length := d.head()
		if major != majorText || length > uint64(len(d.cursor)) {
			return false
		}
		for key := d.take(length); i < len(fields) && fields[i].key != string(key); {
			i++
		}
		if i == len(fields) || !d.fill(unsafe.Add(at, fields[i].offset), fields[i].shape) {
			return false
		}
	}
	return true
}

func (d *stepsDecoder) fillElements(first unsafe.Pointer, element *shape, count uint64) bool {
	for i := range uintptr(count) {
		if !d.fill(unsafe.Add(first, i*element.size), element) {
			return false
		}
	}
	return true
}

// fillCell reads one of a trial's values.
func (d *stepsDecoder) fillCell(cell *any) bool {
	switch major, width, argument := d.head(); {
	case major == majorSimple && width > 1:
		*cell = floatOf(width, argument)
	case major <= majorNegative && argument <= math.MaxInt64:
		*cell = integerOf(major, argument)
	case major == majorText && argument <= uint64(len(d.cursor)):
		*cell = d.word(argument)
	case major == majorSimple && width == 0 && (argument == simpleFalse || argument == simpleTrue):
		*cell = argument == simpleTrue
	default:
		return major == majorSimple && width == 0 && argument == simpleNull
	}
	return true
}

func integerOf(major byte, argument uint64) int64 {
	if major == majorNegative {
		return ^int64(argument)
	}
	return int64(argument)
}

func (d *stepsDecoder) word(length uint64) string {
	text := d.take(length)
	if length == 0 {
		return ""
	}
	known := &d.words[(length+uint64(text[0]))%uint64(len(d.words))]
	if *known != string(text) {
		*known = string(text)
	}
	return *known
}
