package typeset

import (
	"strings"
	"unicode"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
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

// paragraphs splits at every kind of line break: the wrapper panics on one within a paragraph.
func paragraphs(text string) [][]rune {
	text = strings.Map(func(r rune) rune {
		switch r {
		case '\t':
			return ' '
		case '\r', '\v', '\f', '\x1c', '\x1d', '\x1e', '\u0085', '\u2028', '\u2029':
			return '\n'
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
	var all [][]rune
	for paragraph := range strings.Lines(text) {
		all = append(all, []rune(strings.TrimSpace(paragraph)))
	}
	return all
}

func (s *Setter) shape(paragraph []rune) []shaping.Output {
	if len(paragraph) == 0 {
		return nil
	}
	whole := shaping.Input{Text: paragraph, RunEnd: len(paragraph), Direction: direction(paragraph), Size: unitsPerEm}
	var runs []shaping.Output
	levels := s.levels(paragraph)
	for _, run := range s.segmenter.Split(whole, s.faces) {
		for end := run.RunEnd; run.RunStart < end; run.RunStart = run.RunEnd {
			for run.RunEnd = run.RunStart; run.RunEnd < end && levels[run.RunEnd] == levels[run.RunStart]; {
				run.RunEnd++
			}
			runs = append(runs, s.shaper.Shape(run))
		}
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
		config := shaping.WrapConfig{Direction: direction(paragraph), BreakPolicy: policy, DisableTrailingWhitespaceTrim: true}
		wrapped, _ := s.wrapper.WrapParagraphF(config, fixed.Int26_6(width), paragraph, shaping.NewSliceIterator(s.shape(paragraph)))
		levels := s.levels(paragraph)
		for _, runs := range wrapped {
			trimEnd(&runs[len(runs)-1], paragraph)
			reorder(runs, levels)
			lines = append(lines, place(runs))
		}
	}
	return lines
}

// trimEnd takes the width from the spaces at which a line was broken, so that it is centred on its ink.
func trimEnd(last *shaping.Output, paragraph []rune) {
	end := last.Runes.Offset + last.Runes.Count
	for end > 0 && unicode.IsSpace(paragraph[end-1]) {
		end--
	}
	for i := range last.Glyphs {
		if last.Glyphs[i].TextIndex() >= end {
			last.Glyphs[i].Advance = 0
		}
	}
}

func place(runs shaping.Line) line {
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
