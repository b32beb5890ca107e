package typeset

import (
	"image"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-text/typesetting/font"
	"golang.org/x/image/font/gofont/goregular"
	"pgregory.net/rapid"

	"handeye/display"
)

const (
	dejaVu = "/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf"
	droid  = "/usr/share/fonts/truetype/droid/DroidSansFallbackFull.ttf"
)

func readFont(t testing.TB, path string) []byte {
	file, err := os.ReadFile(path)
	if err != nil {
		t.Skip("needs the packages fonts-dejavu-core and fonts-droid-fallback")
	}
	return file
}

func setter(t testing.TB, fontFile []byte) *Setter {
	s, err := New(fontFile)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func inked(mask *image.Alpha) (box image.Rectangle) {
	for y := mask.Rect.Min.Y; y < mask.Rect.Max.Y; y++ {
		for x := mask.Rect.Min.X; x < mask.Rect.Max.X; x++ {
			if mask.AlphaAt(x, y).A > 1 {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

func glyphs(l line) (ids []font.GID) {
	for _, glyph := range l.glyphs {
		ids = append(ids, glyph.id)
	}
	return ids
}

func TestMixedDirectionsAreSetInVisualOrder(t *testing.T) {
	s := setter(t, readFont(t, dejaVu))
	for text, fromLeft := range map[string]string{
		"אב 12 (ג)!":      "!(ג) 12 בא",
		"go אב גד now":    "go דג בא now",
		"go אב 12 גד now": "go דג 12 בא now",
		"go אב 12":        "go 12 בא",
		"go אב 12 now":    "go 12 בא now",
		"אב go now גד.":   ".דג go now בא",
		"سلام":            "\u0645\uFEFC\uFEB3", // joined, with the ligature of lam and alef
	} {
		var want []font.GID
		for _, r := range fromLeft {
			id, _ := s.faces[0].NominalGlyph(r)
			want = append(want, id)
		}
		if got := glyphs(s.layOut(text, 30*unitsPerEm)[0]); !slices.Equal(got, want) {
			t.Errorf("%q is set as %v, want %v", text, got, want)
		}
	}
}

func TestChineseWrapsWithoutSpacesButNotBeforeAFullStop(t *testing.T) {
	s := setter(t, readFont(t, droid))
	var lengths []int
	for _, l := range s.layOut("请按空格。然后触摸圆点", 4.5*unitsPerEm) {
		lengths = append(lengths, len(l.glyphs))
	}
	if !slices.Equal(lengths, []int{3, 4, 4}) {
		t.Errorf("lines hold %v characters", lengths)
	}
}

func TestCoversNamesWhatIsMissing(t *testing.T) {
	if err := Covers(nil, []string{"Größe\t±0.5°\r\n\nПривет, γεια", "e\u0301 \u200Ea\u200Db\u00ADc\u00A0d", ""}); err != nil {
		t.Error(err)
	}
	for text, want := range map[string]string{"Press 空格": "U+7A7A '空'", strings.Repeat("x", display.MaxCharacters+1): "too many"} {
		if err := Covers(nil, []string{"fine", text}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, file := range [][]byte{{}, []byte("not a font at all"), goregular.TTF[:1000]} {
		if err := Covers(file, nil); err == nil || !strings.Contains(err.Error(), ".ttf") {
			t.Errorf("%d bytes of a font gave %v", len(file), err)
		}
	}
	if err := Covers(readFont(t, droid), []string{"Press 空格"}); err != nil {
		t.Errorf("the built-in font should supply the Latin: %v", err)
	}
}

func TestSizeIsExactAndFeetAreSharp(t *testing.T) {
	s := setter(t, nil)
	mask := s.Set(Request{Text: "L", EmWidth: 100.5, EmHeight: 100.5, Width: 500, Height: 500})
	box := inked(mask)
	if box.Dy() != 73 { // Go Regular's capitals are 1480/2048 of an em
		t.Errorf("a capital is %d pixels high", box.Dy())
	}
	if foot := mask.AlphaAt(0, box.Max.Y-1).A; foot != 255 {
		t.Errorf("the lowest row of ink is %d, want it solid", foot)
	}
}

func TestAnyTextIsCentredWithinItsRoom(t *testing.T) {
	s := setter(t, nil)
	words := rapid.SampledFrom([]string{"H", "HOH ", "OHHHHHHHHHHHHHHHHHHHO ", "H\nO"})
	rapid.Check(t, func(t *rapid.T) {
		em := rapid.Float64Range(8, 300).Draw(t, "em")
		r := Request{
			Text: strings.Join(rapid.SliceOfN(words, 1, 20).Draw(t, "words"), ""), EmWidth: em, EmHeight: em * rapid.Float64Range(0.7, 1.4).Draw(t, "aspect"),
			Width: rapid.IntRange(200, 500).Draw(t, "width"), Height: rapid.IntRange(150, 400).Draw(t, "height"),
		}
		box := inked(s.Set(r))
		room := image.Rect(-r.Width/2, -r.Height/2, r.Width/2, r.Height/2).Inset(-1)
		if lean := float64(box.Min.X + box.Max.X); box.Empty() || !box.In(room) || max(lean, -lean) > 2+em/10 {
			t.Fatalf("ink lies in %v, in a room of %v", box, room)
		}
	})
}

func FuzzSet(f *testing.F) {
	f.Add("Press space\n\n(שלום) 12 سلام\u2029e\u0301\xff\u202e\x00", 20.0, uint8(200), uint8(100))
	s := setter(f, nil)
	f.Fuzz(func(t *testing.T, text string, em float64, width, height uint8) {
		s.missing(text)
		mask := s.Set(Request{Text: text, EmWidth: em, EmHeight: em, Width: int(width), Height: int(height)})
		if size := mask.Rect.Size(); size.X > 1000 || size.Y > 1000 {
			t.Errorf("the mask is %v", size)
		}
	})
}

func BenchmarkSetPage(b *testing.B) {
	s := setter(b, nil)
	r := Request{Text: strings.Repeat("Touch the second dot as fast as you can. ", 20), EmWidth: 36, EmHeight: 36, Width: 1800, Height: 1000}
	for b.Loop() {
		s.Set(r)
	}
}
