package table

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Column is one column's cells, with the space around each removed.
type Column struct {
	Name  string
	table *Table
	index int
	cells
}

// Errorf words a complaint about one cell.
func (c *Column) Errorf(row int, format string, values ...any) error {
	return fmt.Errorf("%s, row %d, column %q: %w", c.table.Name, c.table.Line(row), c.Name, fmt.Errorf(format, values...))
}

// Text returns a cell as text.
func (c *Column) Text(row int) (string, error) {
	if !utf8.ValidString(c.Cell(row)) {
		return "", c.Errorf(row, "%.40q is not UTF-8: save the file as CSV UTF-8, or as .xlsx", c.Cell(row))
	}
	return norm.NFC.String(c.Cell(row)), nil
}

// Missing reports whether a cell is empty, or holds one of the usual marks for a missing value.
func (c *Column) Missing(row int) bool {
	switch strings.ToLower(c.Cell(row)) {
	case "", "na", "n/a", "#n/a", "nan", "null", "none", ".", "-":
		return true
	}
	return false
}

// Number returns a cell as a finite number, or NaN if it is Missing.
func (c *Column) Number(row int) (float64, error) {
	cell := c.Cell(row)
	number, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsNaN(number) {
		if c.Missing(row) {
			return math.NaN(), nil
		}
		cell = strings.Map(plainDigits, norm.NFKC.String(cell))
		use := commaUnknown
		if strings.Contains(cell, ",") {
			use = c.table.commaUse()
		}
		switch {
		case use == commaForDecimals && decimalComma.MatchString(cell):
			cell = strings.Replace(strings.ReplaceAll(cell, ".", ""), ",", ".", 1)
		case use == commaForThousands && grouped.MatchString(cell):
			cell = strings.ReplaceAll(cell, ",", "")
		case grouped.MatchString(cell) || decimalComma.MatchString(cell):
			return 0, c.Errorf(row, "%q may have a decimal comma or a thousands separator: save numbers with a decimal point and no separator", cell)
		}
		number, err = strconv.ParseFloat(cell, 64)
	}
	if err != nil || math.IsInf(number, 0) || math.IsNaN(number) {
		return 0, c.Errorf(row, "%.40q is not a number: keep units, remarks and totals out of the table", c.Cell(row))
	}
	return number, nil
}

func plainDigits(r rune) rune {
	switch {
	case r == '−':
		return '-'
	case unicode.IsSpace(r):
		return -1
	}
	return r
}

// Flag returns a cell as yes or no. It is not known if it is Missing.
func (c *Column) Flag(row int) (yes, known bool, err error) {
	switch strings.ToLower(c.Cell(row)) {
	case "1", "true", "t", "yes", "y", "hit", "correct", "wahr", "vrai", "verdadero", "waar":
		return true, true, nil
	case "0", "false", "f", "no", "n", "miss", "incorrect", "falsch", "faux", "falso", "onwaar":
		return false, true, nil
	}
	number, err := c.Number(row)
	if err != nil || number != 0 && number != 1 && !math.IsNaN(number) {
		return false, false, c.Errorf(row, "%.40q is neither yes nor no: write 1 or 0, or leave it empty if it is unknown", c.Cell(row))
	}
	return number == 1, !math.IsNaN(number), nil
}

// commaUse is what a comma within a number means in one table.
type commaUse int

const (
	commaUnexamined commaUse = iota
	commaUnknown
	commaForDecimals
	commaForThousands
)

var (
	grouped      = regexp.MustCompile(`^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$`)
	decimalComma = regexp.MustCompile(`^[-+−]?(\d*|[1-9]\d{0,2}(\.\d{3})+),\d+([eE][-+]?\d+)?$`)
)

// commaUse looks for a number that can be read only one way, since "1,234" alone could be either.
func (t *Table) commaUse() commaUse {
	if t.commaIsUsed != commaUnexamined {
		return t.commaIsUsed
	}
	t.commaIsUsed = commaUnknown
	for row := range t.Rows() {
		for _, column := range t.Columns {
			cell := column.Cell(row)
			if !strings.Contains(cell, ",") {
				continue
			}
			if thousands, decimals := grouped.MatchString(cell), decimalComma.MatchString(cell); thousands != decimals {
				if t.commaIsUsed = commaForThousands; decimals {
					t.commaIsUsed = commaForDecimals
				}
				return t.commaIsUsed
			}
		}
	}
	return t.commaIsUsed
}
