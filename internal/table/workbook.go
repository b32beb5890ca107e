package table

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"
)

// The limits of a workbook. A million rows of twenty numbers come to about 150 MB, and 800 MB unpacked.
const (
	maxPackedBytes   = 256 << 20
	maxUnpackedBytes = 1 << 30
	// maxPartBytes is for a part that is decoded whole, such as the list of texts.
	maxPartBytes = 64 << 20
	// A spreadsheet program's sheets unpack to under 40 times their size.
	maxExpansion, expansionAllowance = 100, 16 << 20
)

// CheckWorkbook refuses an xlsx file that is damaged or unpacks to too much, and passes any other kind of file. Excelize
// ignores checksums, and reads a damaged sheet as one with other values or fewer rows.
func CheckWorkbook(name string, content []byte) error {
	if !bytes.HasPrefix(content, []byte(zipMark)) {
		return nil
	}
	if len(content) > maxPackedBytes {
		return errTooLarge(name, maxPackedBytes)
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return errDamaged(name, err)
	}
	room := uint64(min(maxUnpackedBytes, expansionAllowance+maxExpansion*int64(len(content))))
	for _, part := range archive.File {
		size := part.UncompressedSize64
		if size > room || size > maxPartBytes && !strings.HasPrefix(part.Name, "xl/worksheets/") {
			return fmt.Errorf("%s unpacks to too much (%.60s alone is %d MB): save the table as CSV", name, part.Name, size>>20)
		}
		room -= size
	}
	for _, part := range archive.File {
		unpacked, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, unpacked)
		}
		if err != nil {
			return errDamaged(name, err)
		}
	}
	return nil
}

func errDamaged(name string, cause error) error {
	return fmt.Errorf("%s is damaged, or is no xlsx workbook (%w): restore it from a copy, or save it again", name, cause)
}

func parseWorkbook(name string, content []byte, options Options) (*Table, error) {
	// Raw values, since a cell's format may round it. A sheet within the XML limit is not spilled to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{RawCellValue: true, UnzipSizeLimit: maxUnpackedBytes, UnzipXMLSizeLimit: maxUnpackedBytes})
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
