package disk

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// Checksum returns the SHA-256 of what is written, in hexadecimal.
func Checksum(write func(io.Writer) error) (string, error) {
	sum := sha256.New()
	err := write(sum)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// FileChecksum is empty where there is no plain file.
func FileChecksum(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", nil //nolint:nilerr // having no file is the answer
	}
	return Checksum(func(out io.Writer) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		_, err = io.Copy(out, file)
		return err
	})
}
