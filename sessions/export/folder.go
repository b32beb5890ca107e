package export

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"handeye/internal/disk"
)

const draftName = "unfinished-export"

// folder collects an export out of the way, so that one which fails or is killed never passes for whole. The draft of
// a new folder lies beside it, and takes its name in one step. That of an empty one, which may be a whole disk, lies inside.
type folder struct {
	path, draft string
	isNew       bool

	mutex sync.Mutex
	files []*file
}

// checkFree refuses a folder that is in use, before any time is spent.
func checkFree(path string) error {
	entries, err := os.ReadDir(path)
	switch {
	case len(entries) > 0:
		return fmt.Errorf("%s already holds %s, and an export overwrites nothing: name a new or empty folder with --out", path, entries[0].Name())
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w: name a new or empty folder with --out", err)
	}
	return nil
}

func newFolder(path string) (*folder, error) {
	f := &folder{path: filepath.Clean(path), draft: filepath.Join(path, draftName)}
	if _, err := os.Lstat(f.path); err != nil {
		f.draft, f.isNew = f.path+"."+draftName, true
	}
	err := os.MkdirAll(filepath.Dir(f.draft), 0o777)
	if err == nil {
		err = os.Mkdir(f.draft, 0o777)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s is from an export that was killed, or is still running: delete it, or name another folder with --out", f.draft)
	} else if err != nil {
		return nil, fmt.Errorf("%w: name a new or empty folder with --out", err)
	}
	return f, nil
}

// create begins a file, which is compressed if its name says so. Names have forward slashes.
func (f *folder) create(name string) (*file, error) {
	local, err := filepath.Localize(name)
	if err != nil {
		return nil, fmt.Errorf("%q cannot name a file: rename the session's folder", name)
	}
	path := filepath.Join(f.draft, local)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	onDisk, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	created := newFile(onDisk)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.files = append(f.files, created)
	return created, nil
}

func (f *folder) write(name string, content func(*file) error) error {
	out, err := f.create(name)
	if err != nil {
		return err
	}
	return cmp.Or(content(out), out.Close())
}

func (f *folder) writeJSON(name string, value any) error {
	return f.write(name, func(out *file) error {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	})
}

func (f *folder) publish() error {
	// Each file was synced as it was closed, and this does the same for its name.
	err := filepath.WalkDir(f.draft, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			disk.SyncFolder(path)
		}
		return err
	})
	if err != nil {
		return err
	} else if f.isNew {
		return disk.Rename(f.draft, f.path)
	}
	entries, err := os.ReadDir(f.draft)
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		if err = os.Rename(filepath.Join(f.draft, name), filepath.Join(f.path, name)); err != nil {
			for _, moved := range entries[:i] {
				_ = os.RemoveAll(filepath.Join(f.path, moved.Name())) // the first failure is the one to report
			}
		}
	}
	if err != nil {
		return err
	}
	defer disk.SyncFolder(f.path)
	return os.Remove(f.draft)
}

// discard follows a failure, which is the one to report.
func (f *folder) discard() {
	for _, created := range f.files {
		_ = created.onDisk.Close()
	}
	_ = os.RemoveAll(f.draft)
}
