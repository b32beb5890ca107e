package typeset

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/bidi"
)

const (
	// unitsPerEm is the size at which all text is shaped, before it is scaled: the shaper takes only whole sizes.
	unitsPerEm = 256 << 6
	// lineSpacing is the least distance between baselines, in ems.
	lineSpacing = 1.35
	// maxLineEms keeps lines short enough to read on a wide screen.
	maxLineEms = 40
)

// line is glyphs in their places, in the units of unitsPerEm.
type line struct {
	glyphs []placedGlyph
	// baseline is measured down from the top.
	width, height, baseline float64
}

// placedGlyph is measured from the left end of the baseline, with y up.
type placedGlyph struct {
	face *font.Face
	id   font.GID
	x, y float64
}

func paragraphs(text string) [][]rune {
	var all [][]rune
	for paragraph := range strings.Lines(strings.ReplaceAll(text, "\t", " ")) {
		all = append(all, []rune(strings.TrimSpace(paragraph)))
	}
	return all
}

// direction is that of the first strong character, as rule P2 of Unicode's bidirectional algorithm has it.
func direction(paragraph []rune) di.Direction {
	for _, r := range paragraph {
		switch properties, _ := bidi.LookupRune(r); properties.Class() {
		case bidi.L:
			return di.DirectionLTR
		case bidi.R, bidi.AL:
			return di.DirectionRTL
		}
	}
	return di.DirectionLTR
}

func (s *Setter) shape(paragraph []rune) []shaping.Output {
	if len(paragraph) == 0 {
		return nil
	}
	whole := shaping.Input{Text: paragraph, RunEnd: len(paragraph), Direction: direction(paragraph), Size: unitsPerEm}
	var runs []shaping.Output
	for _, run := range s.segmenter.Split(whole, s.faces) {
		runs = append(runs, s.shaper.Shape(run))
	}
	return runs
}

// layOut breaks the text into lines. A word wider than a whole line stays whole, for Set to shrink, unless it is
// longer than a line should ever be: Thai, for one, has no spaces.
func (s *Setter) layOut(text string, width float64) []line {
	policy := shaping.Never
	if width >= maxLineEms*unitsPerEm {
		policy, width = shaping.WhenNecessary, maxLineEms*unitsPerEm
	}
	var lines []line
	for _, paragraph := range paragraphs(text) {
		if len(paragraph) == 0 {
			lines = append(lines, place(nil))
			continue
		}
		config := shaping.WrapConfig{Direction: direction(paragraph), BreakPolicy: policy}
		wrapped, _ := s.wrapper.WrapParagraphF(config, fixed.Int26_6(width), paragraph, shaping.NewSliceIterator(s.shape(paragraph)))
		for _, runs := range wrapped {
			lines = append(lines, place(runs))
		}
	}
	return lines
}

func place(runs shaping.Line) line {
	slices.SortFunc(runs, func(a, b shaping.Output) int { return cmp.Compare(a.VisualIndex, b.VisualIndex) })
	var l line
	var ascent, descent float64
	for _, run := range runs {
		ascent, descent = max(ascent, float64(run.LineBounds.Ascent)), max(descent, -float64(run.LineBounds.Descent))
		for _, glyph := range run.Glyphs {
			l.glyphs = append(l.glyphs, placedGlyph{run.Face, glyph.GlyphID, l.width + float64(glyph.XOffset), float64(glyph.YOffset)})
			l.width += float64(glyph.Advance)
		}
	}
	l.height = max(ascent+descent, lineSpacing*unitsPerEm)
	l.baseline = (l.height + ascent - descent) / 2
	return l
}
