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

// mostLevels is the library's limit on nesting.
const mostLevels = 32

// AppendJSON turns a value into JSON. Going through Go values would lose the order of keys, NaN and the difference
// between 1 and 1.0, at several times the cost. What JSON lacks becomes an object of one key: $float, $bytes, or $text
// for the bytes of text that is not UTF-8.
func AppendJSON(out, value []byte) ([]byte, error) {
	out, rest := appendValue(out, value, 0)
	if rest == nil || len(rest) > 0 {
		return nil, errForeignValue
	}
	return out, nil
}

// AppendJSONLines appends the payload as JSON or, if that is a list, each value in it, between a start and an end.
func (r Record) AppendJSONLines(out, start []byte, end string) ([]byte, error) {
	err := r.read(func(in []byte) error {
		major, _, count, rest := head(in)
		if major != majorArray {
			count, rest = 1, in
		}
		for ; count > 0 && rest != nil; count-- {
			out, rest = appendValue(append(out, start...), rest, 1)
			out = append(out, end...)
		}
		if rest == nil || len(rest) > 0 {
			return errForeignValue
		}
		return nil
	})
	return out, err
}

// appendValue also returns what follows the first value of the input, or nil if that cannot be read.
func appendValue(out, in []byte, level int) (text, rest []byte) {
	switch major, width, argument, in := head(in); {
	case major == majorSimple && width > 1:
		return appendFloat(out, floatOf(width, argument)), in
	case (major == majorText || major == majorBytes) && argument <= uint64(len(in)):
		return appendText(out, in[:argument], major == majorText), in[argument:]
	case major == majorUnsigned:
		return strconv.AppendUint(out, argument, 10), in
	case major == majorNegative && argument <= math.MaxInt64:
		return strconv.AppendInt(out, ^int64(argument), 10), in
	case major == majorSimple && width == 0 && argument >= simpleFalse && argument <= simpleNull:
		return append(out, [...]string{"false", "true", "null"}[argument-simpleFalse]...), in
	case level > mostLevels:
	case major == majorArray:
		return appendList(out, in, argument, '[', ']', level+1)
	case major == majorMap:
		return appendList(out, in, argument, '{', '}', level+1)
	case major == majorTag && argument == 0: // a date, as text
		return appendValue(out, in, level+1)
	}
	return out, nil
}

func appendList(out, in []byte, length uint64, opening, closing byte, level int) (text, rest []byte) {
	out = append(out, opening)
	for i := uint64(0); i < length && in != nil; i++ {
		if i > 0 {
			out = append(out, ',')
		}
		if opening == '{' {
			out, in = appendKey(out, in)
		}
		out, in = appendValue(out, in, level)
	}
	return append(out, closing), in
}

// appendKey quotes one that is not text, such as a number. Quoting doubles every backslash, so lists may not nest in a key.
func appendKey(out, in []byte) (text, rest []byte) {
	start := len(out)
	if out, in = appendValue(out, in, mostLevels); in != nil && out[start] != '"' {
		out = appendText(out[:start], slices.Clone(out[start:]), true)
	}
	return append(out, ':'), in
}

func appendText(out, content []byte, isText bool) []byte {
	switch {
	case !isText:
		return append(base64.StdEncoding.AppendEncode(append(out, `{"$bytes":"`...), content), `"}`...)
	case isPlain(content):
		return append(append(append(out, '"'), content...), '"')
	case utf8.Valid(content):
		quoted, _ := json.Marshal(string(content)) // a string always can be
		return append(out, quoted...)
	default:
		return append(base64.StdEncoding.AppendEncode(append(out, `{"$text":"`...), content), `"}`...)
	}
}

func appendFloat(out []byte, value float64) []byte {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return append(strconv.AppendFloat(append(out, `{"$float":"`...), value, 'g', -1, 64), `"}`...)
	case value == math.Trunc(value) && math.Abs(value) < 1e21:
		return strconv.AppendFloat(out, value, 'f', 1, 64)
	default:
		return strconv.AppendFloat(out, value, 'g', -1, 64)
	}
}

// isPlain reports whether a text needs no escapes.
func isPlain(text []byte) bool {
	for _, b := range text {
		if b < ' ' || b > '~' || b == '"' || b == '\\' {
			return false
		}
	}
	return true
}
