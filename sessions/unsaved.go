package sessions

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"handeye/internal/disk"
	"handeye/sessions/journal"
)

// maxUnsavedBytes is far more than a recorder holds in memory.
const maxUnsavedBytes = 1 << 30

// unsaved is the end of a journal, from an offset on, that its own disk would not take. It has a folder to itself.
type unsaved struct {
	folder  string
	sitting int
	offset  int64
}

// shelters lists where such an end may be kept, the most lasting first. They are often on different disks.
func shelters() (folders []string) {
	home, _ := os.UserHomeDir() // empty if there is none
	for _, base := range []string{home, os.TempDir(), os.Getenv("XDG_RUNTIME_DIR")} {
		if base != "" {
			folders = append(folders, filepath.Join(base, "handeye-unsaved"))
		}
	}
	return folders
}

const unsavedSuffix = "sitting-%d-from-%d"

func unsavedPrefix(header *journal.Session) string {
	return fmt.Sprintf("%s-%d-", header.Plan.Participant, header.Created.UnixNano())
}

// shelter keeps a journal's end in the first place that takes it, and returns the folder.
func shelter(header *journal.Session, sitting int, offset int64, write func(io.Writer) error) (folder string, err error) {
	for _, place := range shelters() {
		folder = filepath.Join(place, unsavedPrefix(header)+fmt.Sprintf(unsavedSuffix, sitting, offset))
		if err = os.MkdirAll(folder, 0o700); err == nil {
			err = disk.Replace(filepath.Join(folder, JournalFile), write)
		}
		if err == nil {
			disk.SyncFolder(place)
			return folder, nil
		}
		_ = os.Remove(folder)
	}
	return "", err
}

func findUnsaved(header *journal.Session) (found []unsaved) {
	for _, place := range shelters() {
		entries, _ := os.ReadDir(place) // there is usually no such folder
		for _, entry := range entries {
			end := unsaved{folder: filepath.Join(place, entry.Name())}
			suffix, ours := strings.CutPrefix(entry.Name(), unsavedPrefix(header))
			if _, err := fmt.Sscanf(suffix, unsavedSuffix, &end.sitting, &end.offset); ours && err == nil {
				if _, err := os.Stat(filepath.Join(end.folder, JournalFile)); err == nil {
					found = append(found, end)
				}
			}
		}
	}
	return found
}

// readWithUnsaved reads a journal, once it has been given back any end that was sheltered.
func readWithUnsaved(dir string, messages io.Writer) (*Record, error) {
	record, err := Read(dir)
	if err != nil {
		return nil, err
	}
	for _, end := range findUnsaved(&record.Header) {
		switch err := end.restore(record); {
		case errors.Is(err, errWentOn):
			fmt.Fprintf(messages, "%s is not used, as %v. It holds the first attempt at trials that were run again.\n", end.folder, err)
		case err != nil:
			return nil, fmt.Errorf("the trials kept in %s cannot be brought in: %w\nMake room, or copy the whole session to a sound disk and try there. To do without them, move that folder away", end.folder, err)
		default:
			fmt.Fprintf(messages, "The journal has got back its end from %s.\n", end.folder)
			_ = os.RemoveAll(end.folder) // if it stays, restoring it again changes nothing
			_ = os.Remove(filepath.Dir(end.folder))
			if record, err = Read(dir); err != nil {
				return nil, err
			}
		}
	}
	return record, nil
}

var errWentOn = errors.New("this journal went on without it")

func (u unsaved) restore(record *Record) error {
	end, err := disk.ReadFile(filepath.Join(u.folder, JournalFile), maxUnsavedBytes)
	if err != nil {
		return err
	}
	if record.size < u.offset {
		return errors.New("this journal lacks what came before them")
	}
	file, err := os.OpenFile(filepath.Join(record.Dir, JournalFile), os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // after the sync it has nothing to report
	have := make([]byte, min(record.size-u.offset, int64(len(end))))
	if _, err := file.ReadAt(have, u.offset); err != nil {
		return err
	}
	// All of it is written even where it seems to be there, as after a failed sync it may be only in the cache.
	write := func(file *os.File) error {
		_, err := file.WriteAt(end, u.offset)
		return cmp.Or(err, file.Sync())
	}
	if bytes.HasPrefix(end, have) {
		return write(file)
	}
	if last := record.lastSitting(); last != nil && last.Number > u.sitting {
		return errWentOn
	}
	_, err = changeJournal(record.Dir, write)
	return err
}
