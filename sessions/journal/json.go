package journal

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"
)

var errForeignValue = errors.New("the journal holds a kind of value that handeye never writes")

// AppendJSON turns the first value of a payload into JSON, and returns the rest of the payload. Going through Go
// values would lose the order of keys, NaN and the difference between 1 and 1.0, at several times the cost. What
// JSON lacks becomes an object of one key: $float, $bytes, or $text for the bytes of text that is not UTF-8.
func AppendJSON(into, payload []byte) (out, rest []byte, err error) {
	var item rawItem
	if rest, err = decoding.UnmarshalFirst(payload, &item); err != nil {
		return into, nil, err
	}
	t := transcoder{out: into, in: cursor(item)}
	t.value()
	return t.out, rest, t.err
}

// rawItem is one well-formed value, still in its payload.
type rawItem []byte

func (r *rawItem) UnmarshalCBOR(data []byte) error {
	*r = data
	return nil
}

// EachJSON gives use the payload at an offset as JSON or, if that is a list, each value in it. They last for the call.
func (s *Seeker) EachJSON(offset int64, use func(value []byte)) error {
	var payload rawItem
	if err := s.Decode(offset, &payload); err != nil {
		return err
	}
	t := transcoder{in: cursor(payload)}
	if payload[0]>>5 == majorArray {
		t.in.head()
	}
	for len(t.in) > 0 && t.err == nil {
		if t.value(); t.err == nil {
			use(t.out)
		}
		t.out = t.out[:0]
	}
	return t.err
}

// transcoder reads only what the decoder has found well-formed, which bounds both lengths and depth.
type transcoder struct {
	in  cursor
	out []byte
	err error
}

func (t *transcoder) value() {
	major, width, argument := t.in.head()
	switch {
	case major == majorUnsigned:
		t.out = strconv.AppendUint(t.out, argument, 10)
	case major == majorNegative && argument <= math.MaxInt64:
		t.out = strconv.AppendInt(t.out, ^int64(argument), 10)
	case major == majorBytes || major == majorText:
		t.text(t.in.take(argument), major == majorText)
	case major == majorArray:
		t.list(argument, '[', ']')
	case major == majorMap:
		t.list(argument, '{', '}')
	case major == majorTag && argument == 0: // a date, as text
		t.value()
	case major == majorSimple && width > 1:
		t.float(floatOf(width, argument))
	case major == majorSimple && argument >= simpleFalse && argument <= simpleNull:
		t.out = append(t.out, [...]string{"false", "true", "null"}[argument-simpleFalse]...)
	default:
		t.err = errForeignValue
	}
}

func (t *transcoder) list(length uint64, opening, closing byte) {
	t.out = append(t.out, opening)
	for i := uint64(0); i < length && t.err == nil; i++ {
		if i > 0 {
			t.out = append(t.out, ',')
		}
		if opening == '{' {
			t.key()
		}
		if t.err == nil {
			t.value()
		}
	}
	t.out = append(t.out, closing)
}

// key quotes one that is not text, such as a number.
func (t *transcoder) key() {
	start := len(t.out)
	if t.value(); t.err == nil && t.out[start] != '"' {
		key := slices.Clone(t.out[start:])
		t.out = t.out[:start]
		t.text(key, true)
	}
	t.out = append(t.out, ':')
}

func (t *transcoder) text(content []byte, isText bool) {
	switch {
	case !isText:
		t.out = append(base64.StdEncoding.AppendEncode(append(t.out, `{"$bytes":"`...), content), `"}`...)
	case !slices.ContainsFunc(content, func(b byte) bool { return b < ' ' || b > '~' || b == '"' || b == '\\' }):
		t.out = append(append(append(t.out, '"'), content...), '"')
	case utf8.Valid(content):
		quoted, _ := json.Marshal(string(content)) // a string always can be
		t.out = append(t.out, quoted...)
	default:
		t.out = append(base64.StdEncoding.AppendEncode(append(t.out, `{"$text":"`...), content), `"}`...)
	}
}

func (t *transcoder) float(value float64) {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		t.out = append(strconv.AppendFloat(append(t.out, `{"$float":"`...), value, 'g', -1, 64), `"}`...)
	case value == math.Trunc(value) && math.Abs(value) < 1e21:
		t.out = strconv.AppendFloat(t.out, value, 'f', 1, 64)
	default:
		t.out = strconv.AppendFloat(t.out, value, 'g', -1, 64)
	}
}
