// Package disk holds the few file operations whose safety depends on the platform.
package disk

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Replace writes a file whole or not at all, even through a power cut or beside another writer.
func Replace(path string, write func(io.Writer) error) error {
	folder, prefix := filepath.Dir(path), "."+filepath.Base(path)+".draft-"
	draft := filepath.Join(folder, prefix+rand.Text()[:8])
	file, err := os.Create(draft)
	if err == nil {
		err = cmp.Or(write(file), file.Sync(), file.Close())
	}
	if err == nil {
		err = Rename(draft, path)
	}
	if err != nil {
		_ = os.Remove(draft)
		if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == draft {
			failure.Path = path // the user has never heard of the draft
		}
		return err
	}
	// Drafts of writers that were killed. One that is still at work fails, and leaves this file alone.
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
	return nil
}

// WriteFile is Replace for content that is already in memory.
func WriteFile(path string, content []byte) error {
	return Replace(path, func(out io.Writer) error {
		_, err := out.Write(content)
		return err
	})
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
