package analysis

import (
	"image"
	"image/color"
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestEveryTickReadsItsOwnValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low, span := rapid.Float64Range(-2000, 2000).Draw(t, "low"), rapid.Float64Range(1e-4, 1e4).Draw(t, "span")
		ticks := roundTicks(low, low+span)
		if len(ticks) < 2 {
			t.Fatalf("only %v", ticks)
		}
		for _, tick := range ticks {
			if read, err := strconv.ParseFloat(tick.Label, 64); err != nil || math.Abs(read-tick.Value) > span*1e-6 {
				t.Fatalf("%v reads %s", tick.Value, tick.Label)
			}
		}
	})
}

func TestAPNGKeepsEveryPixel(t *testing.T) {
	for _, ink := range []color.RGBA{{90, 90, 90, 255}, {90, 90, 91, 255}, {90, 90, 90, 200}} {
		drawn := image.NewRGBA(image.Rect(0, 0, 2, 1))
		drawn.Set(0, 0, color.White)
		drawn.Set(1, 0, ink)
		if got := color.RGBAModel.Convert(indexedIfGrey(drawn).At(1, 0)); got != ink {
			t.Errorf("%v became %v", ink, got)
		}
	}
}
