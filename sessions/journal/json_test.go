package journal

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func asJSON(t rapid.TB, value any) string {
	t.Helper()
	payload, err := Encode(value)
	if err != nil {
		t.Fatal(err)
	}
	out, err := AppendJSON(nil, payload)
	if err != nil || !json.Valid(out) {
		t.Fatalf("%v gave %s: %v", value, out, err)
	}
	return string(out)
}

func TestJSONKeepsWhatJSONLacks(t *testing.T) {
	got := asJSON(t, []any{1, 1.0, math.Copysign(0, -1), uint64(math.MaxUint64), int64(math.MinInt64), math.NaN(), math.Inf(-1),
		[]byte{0, 255}, "a\"\n\u00e9", "\xff", nil, true, map[int]string{7: "x"}, struct{ Z, A int }{1, 2}})
	const want = `[1,1.0,-0.0,18446744073709551615,-9223372036854775808,{"$float":"NaN"},{"$float":"-Inf"},` +
		`{"$bytes":"AP8="},"a\"\né",{"$text":"/w=="},null,true,{"7":"x"},{"Z":1,"A":2}]`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestJSONGivesBackEveryFloatAndText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		number := rapid.OneOf(rapid.Float64(), rapid.Map(rapid.Float32(), func(f float32) float64 { return float64(f) })).Draw(t, "number")
		if back, err := strconv.ParseFloat(asJSON(t, number), 64); err != nil || math.Float64bits(back) != math.Float64bits(number) {
			t.Fatalf("%v came back as %v: %v", number, back, err)
		}
		text, back := rapid.String().Draw(t, "text"), ""
		if err := json.Unmarshal([]byte(asJSON(t, text)), &back); err != nil || back != text {
			t.Fatalf("%q came back as %q: %v", text, back, err)
		}
	})
}

func FuzzAppendJSON(f *testing.F) {
	seed, _ := Encode([]Step{{Trials: [][]any{{1, 2.5, "x", nil}}}})
	f.Add(seed)
	f.Add([]byte{0x9f, 0xbf, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, payload []byte) {
		if out, err := AppendJSON(nil, payload); err == nil && (!json.Valid(out) || bytes.ContainsRune(out, '\n')) {
			t.Fatalf("%x gave %s", payload, out)
		}
	})
}
