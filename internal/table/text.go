package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

func parseText(name string, content []byte, options Options) (*Table, error) {
	content, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil || bytes.IndexByte(content, 0) >= 0 {
		return nil, fmt.Errorf("%s is not a table that can be read: save it as CSV UTF-8, or as .xlsx with no password", name)
	}
	// Excel's "CSV (Macintosh)" ends lines with a carriage return alone.
	if bytes.IndexByte(content, '\n') < 0 {
		content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	}
	separator, start, found := findHeader(content, options.wantedKeys())
	if !found {
		return nil, errNoHeader(name)
	}
	above := bytes.Count(content[:start], []byte("\n"))
	reader := newReader(content[start:], separator)
	var t *Table
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return t, nil
		}
		if broken, is := errors.AsType[*csv.ParseError](err); is {
			return nil, fmt.Errorf(`%s, row %d has a stray quote ("): put the whole value in quotes, and double any quote inside it`, name, above+broken.StartLine)
		}
		if line, _ := reader.FieldPos(0); t == nil {
			t = New(name, cells, options)
			// A row has a separator for each cell, so blank lines cannot claim much memory.
			t.reserve(min(bytes.Count(content, []byte("\n")), len(content)/len(cells), MaxRows))
		} else if err := t.Append(above+line, cells); err != nil {
			return nil, err
		}
	}
}

func newReader(content []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(content))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// findHeader returns the separator and the offset that give the likeliest header.
func findHeader(content []byte, wanted map[string]bool) (separator rune, start int, found bool) {
	const searched = 1 << 20
	var best likeness
	for _, candidate := range ",;\t|" {
		reader := newReader(content[:min(len(content), searched)], candidate)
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
