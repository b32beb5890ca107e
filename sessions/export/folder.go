package export

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

const draftName = "unfinished-export"

// folder collects an export out of the way, so that one which fails or is killed never passes for whole.
type folder struct {
	path, draft string
	created     bool

	mutex sync.Mutex
	files []*file
}

func newFolder(path string) (*folder, error) {
	entries, err := os.ReadDir(path)
	f := &folder{path: path, draft: filepath.Join(path, draftName), created: errors.Is(err, fs.ErrNotExist)}
	if len(entries) > 0 {
		return nil, fmt.Errorf("%s already holds %s, and an export overwrites nothing: name a new or empty folder with --out", path, entries[0].Name())
	}
	if err = os.MkdirAll(path, 0o777); err == nil {
		err = os.Mkdir(f.draft, 0o777)
	}
	if err != nil {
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
	created := &file{onDisk: onDisk}
	var out io.Writer = onDisk
	if strings.HasSuffix(name, ".gz") {
		created.packer = gzip.NewWriter(onDisk)
		out = created.packer
	}
	created.Writer = bufio.NewWriterSize(out, 1<<16)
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
	return errors.Join(content(out), out.Close())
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
	entries, err := os.ReadDir(f.draft)
	for _, entry := range entries {
		err = errors.Join(err, os.Rename(filepath.Join(f.draft, entry.Name()), filepath.Join(f.path, entry.Name())))
	}
	return errors.Join(err, os.Remove(f.draft))
}

// discard follows a failure, which is the one to report.
func (f *folder) discard() {
	for _, created := range f.files {
		_ = created.onDisk.Close()
	}
	_ = os.RemoveAll(f.draft)
	if f.created {
		_ = os.Remove(f.path)
	}
}

// file remembers a failed write until it is closed.
type file struct {
	*bufio.Writer
	packer *gzip.Writer
	onDisk *os.File
}

func (f *file) Close() error {
	err := f.Flush()
	if f.packer != nil {
		err = errors.Join(err, f.packer.Close())
	}
	f.Writer, f.packer = nil, nil // a study has thousands of files, each with its buffers
	return errors.Join(err, f.onDisk.Close())
}
