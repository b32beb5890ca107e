package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func parseText(name string, content io.Reader, options Options) (*Table, error) {
	if options.Sheet != "" {
		return nil, fmt.Errorf("%s is not an xlsx workbook, so it has no sheet %q", name, options.Sheet)
	}
	source := &textSource{name: name, from: transform.NewReader(content, unicode.BOMOverride(transform.Nop))}
	top, err := io.ReadAll(io.LimitReader(source, headerWithinBytes))
	if err != nil {
		return nil, err
	}
	// Excel's "CSV (Macintosh)" ends lines with a carriage return alone.
	if source.returnsEndLines = bytes.IndexByte(top, '\n') < 0; source.returnsEndLines {
		returnsToNewlines(top)
	}
	separator, start, found := findHeader(top, options.wantedKeys())
	if !found {
		return nil, errNoHeader(name)
	}
	source.limitsRows = options.limited
	line := bytes.Count(top[:start], []byte("\n"))
	above, reader := line, newReader(bufio.NewReaderSize(io.MultiReader(bytes.NewReader(top[start:]), source), 64<<10), separator)
	var t *Table
	for {
		source.inRow = 0
		cells, err := reader.Read()
		if err != nil {
			return t, explain(err, name, above, line)
		}
		line, _ = reader.FieldPos(0)
		if line += above; t == nil {
			t, err = newChecked(name, cells, options)
		} else {
			err = t.Append(line, cells)
		}
		if err != nil {
			return nil, err
		}
	}
}

// explain words what ended the reading, if that was not the end of the file.
func explain(err error, name string, aboveHeader, lastLine int) error {
	switch broken, isBroken := errors.AsType[*csv.ParseError](err); {
	case errors.Is(err, io.EOF):
		return nil
	case isBroken:
		return fmt.Errorf(`%s, row %d has a stray quote ("): put the whole value in quotes, and double any quote inside it`, name, aboveHeader+broken.StartLine)
	case errors.Is(err, errLongRow):
		return fmt.Errorf(`%s: the row after row %d is longer than %d MB: look for a quote (") that is not closed`, name, lastLine, maxRowBytes>>20)
	}
	return err
}

var errLongRow = errors.New("a row is too long")

// textSource stops as soon as a file proves too large, or not to be text.
type textSource struct {
	name                        string
	from                        io.Reader
	returnsEndLines, limitsRows bool
	inAll, inRow                int
}

func (s *textSource) Read(into []byte) (int, error) {
	n, err := s.from.Read(into)
	s.inAll, s.inRow = s.inAll+n, s.inRow+n
	switch {
	case bytes.IndexByte(into[:n], 0) >= 0:
		return 0, fmt.Errorf("%s is not a table that can be read: save it as CSV UTF-8, or as .xlsx with no password", s.name)
	case s.inAll > maxBytes:
		return 0, errTooLarge(s.name, maxBytes)
	case s.limitsRows && s.inRow > maxRowBytes:
		return 0, errLongRow
	case s.returnsEndLines:
		returnsToNewlines(into[:n])
	}
	return n, err
}

func returnsToNewlines(text []byte) { copy(text, bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))) }

func newReader(content io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(content)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// findHeader returns the separator and the offset that give the likeliest header.
func findHeader(content []byte, wanted map[string]bool) (separator rune, start int, found bool) {
	var best likeness
	for _, candidate := range ",;\t|" {
		reader := newReader(bytes.NewReader(content), candidate)
		reader.LazyQuotes = true
		for range headerWithin {
			offset := reader.InputOffset()
			cells, err := reader.Read()
			if err != nil {
				break
			}
			if l := likenessOf(cells, wanted); l.beats(best) {
				best, separator, start, found = l, candidate, int(offset), true
			}
		}
	}
	return separator, start, found
}
