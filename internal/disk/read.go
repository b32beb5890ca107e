package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

// Why ReadFile refuses.
var (
	ErrNotPlain = errors.New("it is not a plain file")
	ErrTooLarge = errors.New("it is too large")
)

// ReadFile reads a plain file of at most so many bytes. It never waits on a pipe or reads a device.
func ReadFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s: %w", path, ErrNotPlain)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	// The stated size is only a hint: the file may be growing.
	content := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, fmt.Errorf("%s: %w", path, ErrTooLarge)
	}
	return content.Bytes(), nil
}
