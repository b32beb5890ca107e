// Package disk holds the few file operations whose safety depends on the platform.
package disk

import (
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Replace writes a file whole or not at all, even through a power cut.
func Replace(path string, write func(io.Writer) error) error {
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".draft")
	file, err := os.Create(draft)
	if err != nil {
		return err
	}
	if err := errors.Join(write(file), file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return Rename(draft, path)
}

// Rename moves a file or folder, and makes the new name durable.
func Rename(from, to string) error {
	if err := os.Rename(from, to); err != nil {
		return err
	}
	SyncFolder(filepath.Dir(to))
	return nil
}

// SyncFolder makes the names in a folder durable, where the system can.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync() // Windows and some network disks refuse, and order their own writes
		_ = folder.Close()
	}
}
