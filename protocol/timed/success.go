package timed

import (
	"fmt"
	"slices"
	"strings"
)

// checkSuccesses points to each outcome that is a failure only by default, where that looks like an oversight.
func (s *Study) checkSuccesses() {
	const remedy = "add hit = true if it is a success, or else hit = false"
	learns := s.staircase() != nil || s.model != nil
	for _, o := range s.outcomes.rules {
		least, most := o.points.extremes()
		switch asksSomething := o.pressed != (word{}) || len(o.touched) > 0 || o.after != (number{}) || o.before != (number{}) || o.unanswered; {
		case o.hit || o.hitStated:
		case least > 0 && learns && slices.ContainsFunc(s.outcomes.rules, o.outdoes):
			s.complain(o.key, "wins as much as a success, but the staircase or model would learn from it as a failure: %s", remedy)
		case least > 0:
			s.remark(o.key, "wins points, but has hit = 0: %s", remedy)
		case asksSomething && most >= 0 && !slices.ContainsFunc(s.outcomes.rules, o.isRivalledBy):
			s.remark(o.key, "has hit = 0, as has all else on its trials: %s", remedy)
		}
	}
	if learns && !slices.ContainsFunc(s.outcomes.all, func(o *outcome) bool { return o.hit }) {
		s.complain("outcomes", "has no success for the staircase or model to learn from: add hit = true to the outcomes that are one")
	}
}

// outdoes reports whether another outcome is a success that never wins more than o.
func (o *outcome) outdoes(other *outcome) bool {
	least, _ := o.points.extremes()
	_, most := other.points.extremes()
	return other.hit && most <= least
}

// isRivalledBy reports whether another outcome is the success on some of o's trials. Withholding is so often the right
// thing that only another way of withholding stands in for it.
func (o *outcome) isRivalledBy(other *outcome) bool {
	return other.hit && (other.unanswered || !o.unanswered) && !slices.ContainsFunc(o.when, func(mine match) bool {
		return slices.ContainsFunc(other.when, func(theirs match) bool {
			return mine.variable == theirs.variable && !slices.ContainsFunc(mine.texts, func(text string) bool { return slices.Contains(theirs.texts, text) })
		})
	})
}

// successes says what the column hit will mean.
func (s *Study) successes() string {
	var names []string
	for _, o := range s.outcomes.all {
		if o.hit {
			names = append(names, o.name)
		}
	}
	if names == nil {
		return "No outcome is a success, so hit is always 0.\n"
	}
	return fmt.Sprintf("hit is 1 for the outcome %s, and 0 for any other.\n", strings.Join(names, " or "))
}
