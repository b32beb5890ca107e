// Package table reads a user's table, CSV or xlsx, as people really save them: with any usual separator, a title above
// the header, empty rows, or decimal commas. Every complaint names the row, the column and the remedy.
package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Options says what to look for.
type Options struct {
	// Wanted lists the names of the columns to keep; the header is the row that has the most of them. With none,
	// every named column is kept, and the header is the first row with the most words.
	Wanted []string
	// Sheet chooses a workbook's sheet. With none, it is the one sheet that has the header.
	Sheet string
	// MaxCells, unless 0, is the most rows times kept columns.
	MaxCells int

	limited bool
}

// Table is the rows below a header, less the empty ones, comments, and repeats of the header.
type Table struct {
	// Name says where the table came from.
	Name string
	// Header has every column's name, as written.
	Header  []string
	Columns []*Column

	lines       []int32
	bytes       int
	options     Options
	commaIsUsed commaUse
}

// New returns a table with no rows yet.
func New(name string, header []string, options Options) *Table {
	t := &Table{Name: name, options: options}
	wanted := options.wantedKeys()
	for index, title := range header {
		t.Header = append(t.Header, strings.TrimSpace(title))
		if key := Key(title); wanted[key] || len(wanted) == 0 && key != "" {
			t.Columns = append(t.Columns, &Column{Name: t.Header[index], table: t, index: index})
		}
	}
	return t
}

func newChecked(name string, header []string, options Options) (*Table, error) {
	if options.limited && len(header) > maxColumns {
		return nil, fmt.Errorf("%s has more than %d columns: give it a row for each observation, and remove columns that are not needed", name, maxColumns)
	}
	return New(name, header, options), nil
}

// Append adds the row found on a line, unless it holds no data.
func (t *Table) Append(line int, cells []string) error {
	last := len(cells) - 1
	for last >= 0 && strings.TrimSpace(cells[last]) == "" {
		last--
	}
	switch {
	case last < 0, last == 0 && len(t.Header) > 1 && strings.HasPrefix(cells[0], "#"), t.repeatsHeader(cells):
		return nil
	case last >= len(t.Header):
		return fmt.Errorf("%s, row %d has %d cells, but the header has %d: name every column, and put quotes around a value that holds the separator",
			t.Name, line, last+1, len(t.Header))
	case len(t.lines) == maxRows:
		return fmt.Errorf("%s has more than %d rows: split it", t.Name, maxRows)
	case t.options.MaxCells > 0 && (len(t.lines)+1)*len(t.Columns) > t.options.MaxCells:
		return fmt.Errorf("%s has more than %d cells: remove rows or columns", t.Name, t.options.MaxCells)
	}
	row := len(t.lines)
	t.lines = append(t.lines, int32(line))
	for _, column := range t.Columns {
		cell := ""
		if column.index <= last {
			cell = strings.TrimSpace(cells[column.index])
		}
		if t.options.limited && len(cell) > maxCellBytes {
			return column.Errorf(row, "%.40q... is longer than %d bytes: shorten it, or look for a quote (\") that is not closed", cell, maxCellBytes)
		}
		column.add(cell)
		t.bytes += len(cell)
	}
	// A workbook keeps a repeated text once, so its size does not bound this.
	if t.bytes > maxBytes {
		return errTooLarge(t.Name, maxBytes)
	}
	return nil
}

// repeatsHeader recognises the seam between files that were joined end to end.
func (t *Table) repeatsHeader(cells []string) bool {
	return len(cells) > 1 && slices.EqualFunc(cells, t.Header, func(cell, title string) bool {
		return strings.Trim(cell, " \ufeff") == title
	})
}

// Rows returns how many rows there are. They are indexed from 0.
func (t *Table) Rows() int { return len(t.lines) }

// Line returns the number that a row has in an editor or a spreadsheet.
func (t *Table) Line(row int) int { return int(t.lines[row]) }

// Column returns the column that has the earliest of the names, or nil. Names match as their Keys do.
func (t *Table) Column(names ...string) (*Column, error) {
	for _, name := range names {
		var found *Column
		for _, column := range t.Columns {
			if Key(column.Name) != Key(name) {
				continue
			}
			if found != nil {
				return nil, fmt.Errorf("%s: columns %d and %d are both called %q: rename one", t.Name, found.index+1, column.index+1, name)
			}
			found = column
		}
		if found != nil {
			return found, nil
		}
	}
	return nil, nil
}

// Key reduces a name to its letters and digits in lower case, so that "Target X (cm)" is target_x_cm.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKC.String(name))
}

func (o Options) wantedKeys() map[string]bool {
	keys := map[string]bool{}
	for _, name := range o.Wanted {
		keys[Key(name)] = true
	}
	return keys
}

// likeness is how much a row looks like the header.
type likeness struct{ wanted, words int }

func likenessOf(cells []string, wanted map[string]bool) (l likeness) {
	var seen []string
	for _, cell := range cells {
		key := Key(cell)
		if wanted[key] && !slices.Contains(seen, key) {
			seen = append(seen, key)
			l.wanted++
		}
		if strings.ContainsFunc(key, unicode.IsLetter) {
			l.words++
		}
	}
	return l
}

func (l likeness) beats(m likeness) bool {
	return l.wanted > m.wanted || l.wanted == m.wanted && l.words > m.words
}

func errNoHeader(name string) error {
	return fmt.Errorf("%s is empty, or has no row of column names in its first %d rows", name, headerWithin)
}
