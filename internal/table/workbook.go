package table

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

func parseWorkbook(name string, content []byte, options Options) (*Table, error) {
	// Raw values, since a cell's format may round it.
	settings := excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes}
	// Where the system allows, the files are removed as soon as they are open, so that a kill leaves no data behind.
	unlink := func() {}
	if largest := largestHeld(content); options.limited && largest > 0 {
		folder, err := os.MkdirTemp("", "handeye-")
		if err != nil {
			return nil, fmt.Errorf("%s is too large to unpack in memory (%w): set TMPDIR to a folder with room, or save the table as CSV", name, err)
		}
		settings.UnzipXMLSizeLimit, settings.TmpDir, unlink = largest, folder, func() { _ = os.RemoveAll(folder) }
		defer unlink()
	}
	book, err := excelize.OpenReader(bytes.NewReader(content), settings)
	if err != nil {
		return nil, errDamaged(name, err)
	}
	defer func() { _ = book.Close() }()
	sheet, headerLine, err := findSheet(name, book, options)
	if err != nil {
		return nil, err
	}
	if book.SheetCount > 1 {
		name = fmt.Sprintf("%s, sheet %q", name, sheet)
	}
	var t *Table
	var refused error
	err = eachRow(book, sheet, func(line int, cells []string) bool {
		if line == headerLine {
			t, refused = newChecked(name, cells, options)
			unlink()
		} else if line > headerLine {
			// A cell cannot slip sideways in a workbook, so one beyond the header is only a remark.
			refused = t.Append(line, cells[:min(len(cells), len(t.Header))])
		}
		return refused == nil
	})
	if err != nil {
		return nil, errDamaged(name, err)
	}
	return t, refused
}

func findSheet(name string, book *excelize.File, options Options) (sheet string, headerLine int, err error) {
	sheets := book.GetSheetList()
	if options.Sheet != "" {
		at := slices.IndexFunc(sheets, func(s string) bool { return strings.EqualFold(s, options.Sheet) })
		if at < 0 {
			return "", 0, fmt.Errorf("%s has no sheet %q: it has %q", name, options.Sheet, sheets)
		}
		sheets = sheets[at : at+1]
	}
	var best likeness
	var equals []string
	wanted := options.wantedKeys()
	for _, candidate := range sheets {
		own, line := headerOf(book, candidate, wanted)
		switch {
		case line == 0 || own.wanted < best.wanted:
		case own.wanted == best.wanted && sheet != "":
			equals = append(equals, candidate)
		default:
			best, sheet, headerLine, equals = own, candidate, line, []string{candidate}
		}
	}
	if sheet == "" {
		return "", 0, errNoHeader(name)
	}
	if len(equals) > 1 {
		return "", 0, fmt.Errorf("%s has a table on each of the sheets %q: %w", name, equals, ErrManySheets)
	}
	return sheet, headerLine, nil
}

// ErrManySheets means that Options.Sheet must be given.
var ErrManySheets = errors.New("choose one")

func headerOf(book *excelize.File, sheet string, wanted map[string]bool) (best likeness, headerLine int) {
	// A sheet that has no rows to read, such as a chart, has no header.
	_ = eachRow(book, sheet, func(line int, cells []string) bool {
		if l := likenessOf(cells, wanted); l.beats(best) {
			best, headerLine = l, line
		}
		return line < headerWithin
	})
	return best, headerLine
}

func eachRow(book *excelize.File, sheet string, visit func(line int, cells []string) (more bool)) error {
	rows, err := book.Rows(sheet)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for line := 1; rows.Next(); line++ {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil || !visit(line, cells) {
			return err
		}
	}
	return rows.Error()
}
