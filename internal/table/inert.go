package table

import (
	"strconv"
	"strings"
)

// Inert returns text that a spreadsheet will show, and never run as a formula.
func Inert(text string) string {
	if text == "" || !strings.ContainsRune("=+-@\t\r", rune(text[0])) {
		return text
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return text
	}
	return "'" + text
}
