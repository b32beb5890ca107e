package sessions

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestNumbersAreWrittenAsTheLibraryWritesThemButForTheSignOfZero(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		decimals := rapid.IntRange(-1, 17).Draw(t, "decimals")
		tie := (float64(rapid.Int64Range(-1<<52, 1<<52).Draw(t, "units")) + 0.5) / math.Pow10(decimals)
		for _, value := range []float64{
			tie, math.Nextafter(tie, 0), math.Nextafter(tie, 2*tie), rapid.Float64().Draw(t, "any"), rapid.Float64Range(-1e5, 1e5).Draw(t, "usual"),
			math.Copysign(0, -1), -1e-30, math.NaN(), math.Inf(-1),
		} {
			want := strconv.FormatFloat(value, 'f', decimals, 64)
			if strings.Trim(want, "-0.") == "" {
				want = strings.TrimPrefix(want, "-")
			}
			if got := string(AppendNumber([]byte("1,"), value, decimals)); got != "1,"+want {
				t.Fatalf("%v to %d decimals is %s, not %s", value, decimals, got[2:], want)
			}
		}
	})
}
