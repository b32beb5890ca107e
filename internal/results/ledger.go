package results

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"handeye/internal/disk"
)

// entry is a file as Replace wrote it. No other content is ever removed.
type entry struct{ sum, name string }

// noSum matches no content.
const noSum = "-"

// ledger is kept in the folder. One that is lost or damaged only has more files set aside.
type ledger map[entry]bool

func (f *Folder) readLedger() ledger {
	listed, err := disk.ReadFile(f.hidden("files"), 64<<20)
	if err != nil {
		return f.unlisted()
	}
	written := ledger{}
	for line := range strings.Lines(string(listed)) {
		if sum, name, _ := strings.Cut(strings.TrimSpace(line), " "); name == filepath.Base(name) {
			written[entry{sum, name}] = true
		}
	}
	return written
}

// unlisted has the figures of an earlier run that left no ledger, so that none stays among the new run's.
func (f *Folder) unlisted() ledger {
	figures := ledger{}
	if _, err := os.Stat(f.shown("results.txt")); err != nil {
		return figures
	}
	entries, _ := os.ReadDir(f.Path) // a folder that cannot be listed has none to move
	for _, e := range entries {
		if name, isOwn := strings.CutPrefix(e.Name(), f.prefix); isOwn && slices.Contains([]string{".svg", ".pdf", ".png"}, filepath.Ext(name)) {
			figures[entry{noSum, name}] = true
		}
	}
	return figures
}

func (f *Folder) writeLedger(written ledger) error {
	var lines []string
	for e := range written {
		lines = append(lines, e.sum+" "+e.name+"\n")
	}
	slices.Sort(lines)
	return disk.WriteFile(f.hidden("files"), []byte(strings.Join(lines, "")))
}

func (l ledger) names() (names []string) {
	for e := range l {
		names = append(names, e.name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// Written lists the files of the last Replace.
func (f *Folder) Written() []string { return f.readLedger().names() }

// Disown has the next Replace set every earlier file aside, as it does a user's.
func (f *Folder) Disown() error {
	disowned := ledger{}
	for _, name := range f.Written() {
		disowned[entry{noSum, name}] = true
	}
	return f.explain(f.writeLedger(disowned))
}

// vacate removes what was written before or is about to be, and sets aside anything else that has such a name.
func (f *Folder) vacate(fresh ledger) error {
	known := f.readLedger()
	maps.Copy(known, fresh)
	for _, name := range known.names() {
		info, err := os.Lstat(f.shown(name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			continue
		case err == nil && info.Mode().IsRegular() && known.vouchesFor(name, f.shown(name)):
			err = os.Remove(f.shown(name))
		case err == nil:
			err = f.setAside(f.prefix + name)
		}
		if err != nil {
			return err
		}
	}
	return f.writeLedger(fresh)
}

// vouchesFor is false for a file that cannot be read.
func (l ledger) vouchesFor(name, path string) bool {
	sum, err := disk.FileChecksum(path)
	return err == nil && l[entry{sum, name}]
}

// SetAside moves a file, named with no prefix added, into a folder where nothing is ever replaced.
func (f *Folder) SetAside(name string) error { return f.explain(f.setAside(name)) }

func (f *Folder) setAside(name string) error {
	for n := 1; f.kept == ""; n++ {
		path := f.shown(fmt.Sprint("kept-", n))
		if err := os.Mkdir(path, 0o777); err == nil {
			f.kept = path
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	err := disk.Rename(filepath.Join(f.Path, name), filepath.Join(f.kept, name))
	if err == nil {
		fmt.Fprintf(f.messages, "%s may have been edited, or be hard to make again, so it is kept in %s\n", name, f.kept)
	}
	return err
}
