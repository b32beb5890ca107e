package typeset

import (
	"slices"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/shaping"
	classes "golang.org/x/text/unicode/bidi"
)

// direction is that of the first strong character, as rule P2 of Unicode's bidirectional algorithm has it.
func direction(paragraph []rune) di.Direction {
	for _, r := range paragraph {
		switch properties, _ := classes.LookupRune(r); properties.Class() {
		case classes.L:
			return di.DirectionLTR
		case classes.R, classes.AL:
			return di.DirectionRTL
		}
	}
	return di.DirectionLTR
}

// levels returns how deeply each character is nested in changes of direction.
func (s *Setter) levels(paragraph []rune) []bidi.Level {
	start := bidi.LeftToRight
	if direction(paragraph) == di.DirectionRTL {
		start = bidi.RightToLeft
	}
	levels := make([]bidi.Level, len(paragraph))
	runs := s.bidi.Segment(paragraph, start)
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		if start == bidi.LeftToRight && run.IsLeftToRight() {
			// The library joins a number that ends a right-to-left phrase to the unnested text after it.
			run.End = run.Start + numberLength(paragraph[run.Start:run.End])
		}
		for at := run.Start; at < run.End; at++ {
			levels[at] = run.Level
		}
	}
	return levels
}

// numberLength returns how far the digits reach before the first left-to-right letter.
func numberLength(text []rune) (length int) {
	for i, r := range text {
		switch properties, _ := classes.LookupRune(r); properties.Class() {
		case classes.L:
			return length
		case classes.EN, classes.AN, classes.ET:
			length = i + 1
		}
	}
	return length
}

// reorder puts a line's runs in order from the left, by rule L2. The wrapper's own order knows only two levels, and
// so misplaces a number within Arabic within English.
func reorder(runs shaping.Line, levels []bidi.Level) {
	for depth := slices.Max(levels); depth > 0; depth-- {
		start := 0
		for i := range len(runs) + 1 {
			if i == len(runs) || levels[runs[i].Runes.Offset] < depth {
				slices.Reverse(runs[start:i])
				start = i + 1
			}
		}
	}
}
