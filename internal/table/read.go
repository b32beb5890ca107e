package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// The limits of every table.
const (
	maxBytes = 512 << 20
	maxRows  = 5_000_000
	// The header is sought so far down.
	headerWithin      = 100
	headerWithinBytes = 1 << 20
)

// The further limits of Read. Parse lacks them, because stored sessions hold tables and must always open.
const (
	maxColumns   = 16_384
	maxRowBytes  = 4 << 20
	maxCellBytes = 1000
)

const zipMark = "PK\x03\x04"

// Read reads a file that a command was given, which may be a pipe.
func Read(path string, options Options) (*Table, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".xls", ".xlsb", ".ods", ".numbers", ".sav", ".mat", ".gz", ".zip":
		return nil, fmt.Errorf("%s: %s files cannot be read: save the table as .xlsx or as CSV", path, extension)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil {
		return nil, err
	} else if info.Size() > maxBytes {
		return nil, errTooLarge(path, maxBytes)
	}
	options.limited = true
	content := bufio.NewReader(file)
	if start, _ := content.Peek(len(zipMark)); string(start) != zipMark { // an error comes again with the next read
		return parseText(path, content, options)
	}
	packed, err := io.ReadAll(io.LimitReader(content, maxPackedBytes+1))
	if err == nil {
		err = CheckWorkbook(path, packed)
	}
	if err != nil {
		return nil, err
	}
	t, err := parseWorkbook(path, packed, options)
	if errors.Is(err, ErrManySheets) {
		err = fmt.Errorf("%w with --sheet NAME", err)
	}
	return t, err
}

// Parse reads a file's content.
func Parse(name string, content []byte, options Options) (*Table, error) {
	if bytes.HasPrefix(content, []byte(zipMark)) {
		return parseWorkbook(name, content, options)
	}
	return parseText(name, bytes.NewReader(content), options)
}

func errTooLarge(name string, limit int) error {
	return fmt.Errorf("%s is larger than %d MB: split it, or remove columns that are not needed", name, limit>>20)
}
