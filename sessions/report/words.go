package report

import (
	"fmt"
	"slices"
	"strings"

	"handeye/sessions"
)

func fixed(value float64, decimals int) string {
	if !isKnown(value) {
		return ""
	}
	return sessions.FormatCell(value, decimals)
}

// suffixed adds a unit to a number that is known.
func suffixed(number, unit string) string {
	if number == "" {
		return ""
	}
	return number + unit
}

func percent(share float64) string { return suffixed(fixed(100*share, 1), "%") }

func decimals(places int) func(float64) string {
	return func(value float64) string { return fixed(value, places) }
}

func counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprint(count, " ", noun)
}

// listed joins the different words as a sentence would.
func listed(words []string, last string) string {
	var distinct []string
	for _, word := range words {
		if word != "" && !slices.Contains(distinct, word) {
			distinct = append(distinct, word)
		}
	}
	if n := len(distinct) - 1; n > 0 {
		return strings.Join(distinct[:n], ", ") + " " + last + " " + distinct[n]
	}
	return strings.Join(distinct, "")
}

// someOf gives the first few of a list that may be long.
func someOf(words []string) string {
	const most = 12
	if len(words) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
	}
	return strings.Join(words, ", ")
}
