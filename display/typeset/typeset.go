// Package typeset turns text in any language into pixels.
package typeset

import (
	"fmt"
	"image"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/goregular"

	"handeye/display"
)

// Setter sets text in one font. It is for one goroutine at a time.
type Setter struct {
	faces     faces
	bidi      bidi.Paragraph
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
	wrapper   shaping.LineWrapper
}

// New reads a TrueType or OpenType file, or the first font of a collection. Go Regular supplies whatever that
// lacks, or everything if it is nil.
func New(fontFile []byte) (*Setter, error) {
	var s Setter
	for _, file := range [][]byte{fontFile, goregular.TTF} {
		if file == nil {
			continue
		}
		face, err := readFace(file)
		if err != nil {
			return nil, fmt.Errorf("the font cannot be read (%w): use a .ttf, .otf or .ttc file", err)
		}
		s.faces = append(s.faces, face)
	}
	return &s, nil
}

// Covers reports the first character of the texts that the font cannot draw.
func Covers(fontFile []byte, texts []string) error {
	s, err := New(fontFile)
	if err != nil {
		return err
	}
	which := "the font"
	if fontFile == nil {
		which = "the built-in font"
	}
	plain := map[rune]bool{'\n': true}
	for _, text := range texts {
		if count := utf8.RuneCountInString(text); count > display.MaxCharacters {
			return fmt.Errorf("the text that starts %.40q has %d characters, too many for a screen: keep to %d", text, count, display.MaxCharacters)
		}
		if !strings.ContainsFunc(text, func(r rune) bool { return !s.hasOutline(r, plain) }) {
			continue // shaping is slow, and a table may hold 200,000 texts
		}
		if r, ok := s.missing(text); ok {
			return fmt.Errorf("%s cannot draw %#U, in %.60q: set font to a .ttf or .otf file that covers this language, such as one of the Noto fonts", which, r, text)
		}
	}
	return nil
}

// hasOutline reports whether a font draws the character by itself, and remembers the answer.
func (s *Setter) hasOutline(r rune, known map[rune]bool) bool {
	drawable, asked := known[r]
	if !asked {
		face := s.faces.ResolveFace(r)
		if glyph, ok := face.NominalGlyph(r); ok && glyph != 0 {
			_, drawable = face.GlyphDataOutline(glyph)
		}
		known[r] = drawable
	}
	return drawable
}

// missing goes by shaped glyphs, since a font may compose a letter that it lacks, and needs no joiners or marks of direction.
func (s *Setter) missing(text string) (rune, bool) {
	for _, paragraph := range paragraphs(text) {
		for _, run := range s.shape(paragraph) {
			for _, glyph := range run.Glyphs {
				if _, drawable := run.Face.GlyphDataOutline(glyph.GlyphID); drawable && glyph.GlyphID != 0 {
					continue
				}
				cluster := paragraph[glyph.TextIndex():][:glyph.RunesCount()]
				for _, r := range cluster {
					if _, ok := run.Face.NominalGlyph(r); !ok && !unicode.Is(unicode.Cf, r) {
						return r, true
					}
				}
				return cluster[0], true
			}
		}
	}
	return 0, false
}

// Request is a text and the room that it has, in pixels. It can be a map's key.
type Request struct {
	Text string
	// EmWidth and EmHeight are the font's size. They differ where pixels are not square.
	EmWidth, EmHeight float64
	Width, Height     int
}

// Room returns how many pixels a text may fill that is centred on a place along a span of them.
func Room(place, span float64) int {
	const share = 0.94
	return int(2 * share * min(place, span-place))
}

// Unbounded returns the request with all the room that any text can use.
func (r Request) Unbounded() Request {
	r.Width, r.Height = math.MaxInt32, math.MaxInt32
	return r
}

// Need returns the room past which a text comes out the same as if it were Unbounded.
func (s *Setter) Need(r Request) image.Point {
	width, height := extent(s.layOut(r.Text, math.Inf(1)), r.EmWidth/unitsPerEm, r.EmHeight/unitsPerEm)
	return image.Pt(int(min(width+r.EmWidth, math.MaxInt32)), int(min(height+1, math.MaxInt32)))
}

func extent(lines []line, scaleX, scaleY float64) (width, height float64) {
	for _, line := range lines {
		width, height = max(width, line.width*scaleX), height+line.height*scaleY
	}
	return width, height
}

// Set draws the text with its lines centred, wrapped and if need be shrunk to fit. Each pixel of the result is the
// share that ink covers. The text's centre is at (0, 0), and y runs down.
func (s *Setter) Set(r Request) *image.Alpha {
	if r.Width <= 0 || r.Height <= 0 || !(r.EmWidth > 0 && r.EmHeight > 0) || math.IsInf(r.EmWidth+r.EmHeight, 0) {
		return &image.Alpha{}
	}
	// The scale is in pixels to a unit of the shaped text.
	start := min(1, float64(r.Height)/r.EmHeight) / unitsPerEm
	scaleX, scaleY := r.EmWidth*start, r.EmHeight*start
	for {
		lines := s.layOut(r.Text, float64(r.Width)/scaleX)
		width, height := extent(lines, scaleX, scaleY)
		fit := min(float64(r.Width)/width, float64(r.Height)/height)
		if fit >= 1 || scaleY*unitsPerEm < 1 {
			return paint(lines, scaleX, scaleY, min(width, float64(r.Width)), min(height, float64(r.Height)))
		}
		// Smaller text also takes fewer lines, hence the root.
		shrink := min(math.Sqrt(fit), 0.95)
		scaleX, scaleY = scaleX*shrink, scaleY*shrink
	}
}
