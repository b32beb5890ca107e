package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"strings"
)

// The limits of a workbook. A million rows of twenty numbers come to about 150 MB, and 800 MB unpacked.
const (
	maxPackedBytes   = 256 << 20
	maxUnpackedBytes = 1 << 30
	// maxPartBytes is for what is decoded whole: a sheet's row, or a part such as the list of texts.
	maxPartBytes = 64 << 20
	// maxHeldBytes is for all the parts that are not sheets together, and for the sheets that are held in memory.
	maxHeldBytes = 128 << 20
	// A spreadsheet program's sheets unpack to under 40 times their size.
	maxExpansion, expansionAllowance = 100, 16 << 20
)

func isSheet(part *zip.File) bool { return strings.HasPrefix(part.Name, "xl/worksheets/sheet") }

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
	tooMuch := func(part *zip.File) error {
		return fmt.Errorf("%s unpacks to too much (%.60s alone is %d MB): save the table as CSV", name, part.Name, part.UncompressedSize64>>20)
	}
	room, held := uint64(min(maxUnpackedBytes, expansionAllowance+maxExpansion*int64(len(content)))), uint64(0)
	for _, part := range archive.File {
		size := part.UncompressedSize64
		if !isSheet(part) {
			held += size
		}
		if size > room || !isSheet(part) && (size > maxPartBytes || held > maxHeldBytes) {
			return tooMuch(part)
		}
		room -= size
	}
	for _, part := range archive.File {
		if err := readThrough(part); errors.Is(err, bufio.ErrTooLong) {
			return tooMuch(part)
		} else if err != nil {
			return errDamaged(name, err)
		}
	}
	return nil
}

// readThrough has the part's checksum tried, and fails if the tags of two rows lie too far apart.
func readThrough(part *zip.File) error {
	unpacked, err := part.Open()
	if err != nil {
		return err
	}
	rows := bufio.NewScanner(unpacked)
	rows.Buffer(nil, maxPartBytes+1)
	rows.Split(func(data []byte, _ bool) (int, []byte, error) {
		if len(data) < cap(data) {
			return 0, nil, nil // a search after each short read would be quadratic
		}
		return bytes.LastIndex(data, []byte("row")) + 1, nil, nil
	})
	rows.Scan() // which goes to the end, as it is given no token
	return rows.Err()
}

// largestHeld returns the size above which a sheet must be read from a temporary file, or 0 if none need be.
func largestHeld(content []byte) int64 {
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return 0
	}
	var sheets, size uint64
	for _, part := range archive.File {
		if isSheet(part) {
			sheets, size = sheets+1, size+part.UncompressedSize64
		}
	}
	if size <= maxHeldBytes {
		return 0
	}
	return int64(maxHeldBytes/sheets + 1)
}

func errDamaged(name string, cause error) error {
	return fmt.Errorf("%s is damaged, or is no xlsx workbook (%w): restore it from a copy, or save it again", name, cause)
}
