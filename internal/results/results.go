// Package results keeps a command's output in a folder, so that no fault spoils an earlier run's files, no mixture
// of two runs passes for one, and nothing that a user made or edited is lost.
package results

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/gofrs/flock"
	"golang.org/x/sync/errgroup"

	"handeye/internal/disk"
)

// File is one output, named without a folder or a prefix.
type File struct {
	Name  string
	Write func(io.Writer) error
}

// Text returns a file that holds a text.
func Text(name, text string) File {
	return File{name, func(out io.Writer) error {
		_, err := io.WriteString(out, text)
		return err
	}}
}

// Folder is one that this process alone may write such results to. Their names begin with a prefix.
type Folder struct {
	Path     string
	prefix   string
	lock     *flock.Flock
	messages io.Writer
	// kept is the folder of what was set aside, once there is any.
	kept string
}

// Open makes the folder if need be, and fails at once if it cannot be written to.
func Open(path, prefix string, messages io.Writer) (*Folder, error) {
	f := &Folder{Path: path, prefix: prefix, messages: messages}
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, f.explain(err)
	}
	f.lock = flock.New(f.hidden("lock"), flock.SetPermissions(0o666))
	// Some network disks have no locks, and are used all the same.
	if got, err := f.lock.TryLock(); err == nil && !got {
		return nil, fmt.Errorf("another handeye is writing into %s: wait for it, or name another folder with --out", path)
	}
	if err := cmp.Or(os.RemoveAll(f.hidden("drafts")), os.Mkdir(f.hidden("drafts"), 0o777)); err != nil {
		f.Close()
		return nil, f.explain(err)
	}
	return f, nil
}

// Close lets others write.
func (f *Folder) Close() {
	_ = os.RemoveAll(f.hidden("drafts")) // or else the next Open does
	_ = f.lock.Close()
}

func (f *Folder) hidden(name string) string { return filepath.Join(f.Path, "."+f.prefix+name) }

func (f *Folder) shown(name string) string { return filepath.Join(f.Path, f.prefix+name) }

func (f *Folder) explain(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot write into %s (%w): free some space there, or name a folder of your own with --out", f.Path, err)
}

// Put replaces one file now, whole or not at all. It takes the name as it is, with no prefix.
func (f *Folder) Put(file File) error {
	return f.explain(disk.Replace(filepath.Join(f.Path, file.Name), file.Write))
}

// Mark is the name, after the prefix, of the file that MarkIncomplete leaves.
const Mark = "INCOMPLETE.txt"

// MarkIncomplete warns, until Replace has succeeded, that the folder's files may not belong together.
func (f *Folder) MarkIncomplete() error {
	return f.Put(Text(f.prefix+Mark, "handeye has not finished writing here. Each file is whole, but some may be missing or from an earlier run.\n"+
		"If it is not still running, give the same command again.\n"))
}

// Discard clears the folder of the last Replace's files, and leaves it marked incomplete.
func (f *Folder) Discard() error {
	if err := f.MarkIncomplete(); err != nil {
		return err
	}
	return f.explain(f.vacate(nil))
}

// Replace writes every file before it puts any in place of an earlier Replace's.
func (f *Folder) Replace(ctx context.Context, files []File) error {
	fresh, err := f.writeDrafts(ctx, files)
	if ctx.Err() != nil {
		return fmt.Errorf("stopped before any %s* file in %s was replaced", f.prefix, f.Path)
	} else if err != nil {
		return f.explain(err)
	}
	if err := f.MarkIncomplete(); err != nil {
		return err
	}
	return f.explain(f.swap(fresh))
}

func (f *Folder) writeDrafts(ctx context.Context, files []File) (ledger, error) {
	writers, stopped := errgroup.WithContext(ctx)
	writers.SetLimit(min(runtime.GOMAXPROCS(0), 8)) // a figure's pixels take tens of megabytes
	entries := make([]entry, len(files))
	for i := 0; i < len(files) && stopped.Err() == nil; i++ {
		writers.Go(func() error {
			draft, err := os.Create(filepath.Join(f.hidden("drafts"), files[i].Name))
			if err != nil {
				return err
			}
			sum, err := disk.Checksum(func(hash io.Writer) error {
				out := bufio.NewWriterSize(io.MultiWriter(draft, hash), 64<<10)
				return cmp.Or(files[i].Write(out), out.Flush(), draft.Sync(), draft.Close())
			})
			entries[i] = entry{sum, files[i].Name}
			return err
		})
	}
	err, fresh := writers.Wait(), ledger{}
	for _, e := range entries {
		fresh[e] = true
	}
	return fresh, err
}

func (f *Folder) swap(fresh ledger) error {
	if err := f.vacate(fresh); err != nil {
		return err
	}
	for e := range fresh {
		if err := os.Rename(filepath.Join(f.hidden("drafts"), e.name), f.shown(e.name)); err != nil {
			return err
		}
	}
	disk.SyncFolder(f.Path)
	return os.Remove(f.shown(Mark))
}
