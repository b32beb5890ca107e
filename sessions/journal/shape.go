package journal

import (
	"cmp"
	"encoding/binary"
	"reflect"
	"strings"
)

// shape says how to fill a value of some type, given its address.
type shape struct {
	of   reflect.Type
	kind reflect.Kind
	size uintptr
	// inner is the shape of a pointer's, an array's or a slice's element, and length an array's.
	inner  *shape
	length uint64
	fields []field
	// supply numbers the pointers and slices, each of which takes its elements from a supply of its own.
	supply int
}

type field struct {
	// key is encoded. Its first bytes, up to eight, are start and are marked in mask.
	key         string
	start, mask uint64
	offset      uintptr
	*shape
}

var stepsShape = shapeOf(reflect.TypeFor[[]Step](), new(int))

func shapeOf(t reflect.Type, supplies *int) *shape {
	s := &shape{of: t, kind: t.Kind(), size: t.Size()}
	switch {
	case t == reflect.TypeFor[Note]():
		s.kind = reflect.Invalid // its value may be anything
	case s.kind == reflect.Int && s.size == 8:
		s.kind = reflect.Int64
	case s.kind == reflect.Array:
		s.inner, s.length = shapeOf(t.Elem(), supplies), uint64(t.Len())
	case s.kind == reflect.Pointer || s.kind == reflect.Slice:
		s.inner = shapeOf(t.Elem(), supplies)
		s.supply = *supplies
		*supplies++
	case s.kind == reflect.Struct:
		for f := range t.Fields() {
			name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
			key, _ := Encode(cmp.Or(name, f.Name)) // a string always can be
			var start [8]byte
			length := copy(start[:], key)
			s.fields = append(s.fields, field{string(key), binary.LittleEndian.Uint64(start[:]), 1<<(8*length) - 1, f.Offset, shapeOf(f.Type, supplies)})
		}
	}
	return s
}

// match returns the place of the first field from some place on whose key begins the input, or len(fields).
func match(fields []field, from int, in []byte) int {
	var start [8]byte
	if len(in) >= len(start) {
		start = [8]byte(in)
	} else {
		copy(start[:], in)
	}
	for word := binary.LittleEndian.Uint64(start[:]); from < len(fields); from++ {
		if f := &fields[from]; word&f.mask == f.start && len(in) >= len(f.key) && (len(f.key) <= len(start) || string(in[:len(f.key)]) == f.key) {
			break
		}
	}
	return from
}
