package sessions

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"handeye/internal/disk"
	"handeye/sessions/journal"
)

// maxUnsavedBytes is far more than a recorder holds in memory.
const maxUnsavedBytes = 1 << 30

// unsaved is the end of a journal, from an offset on, that its own disk would not take. It has a folder to itself.
type unsaved struct {
	folder string
	offset int64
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

func unsavedPrefix(header *journal.Session) string {
	return fmt.Sprintf("%s-%d-", header.Plan.Participant, header.Created.UnixNano())
}

// shelter keeps a journal's end in the first place that takes it, and returns the folder.
func shelter(header *journal.Session, offset int64, write func(io.Writer) error) (folder string, err error) {
	for _, place := range shelters() {
		folder = filepath.Join(place, unsavedPrefix(header)+strconv.FormatInt(offset, 10))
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
			number, ours := strings.CutPrefix(entry.Name(), unsavedPrefix(header))
			if offset, err := strconv.ParseInt(number, 10, 64); ours && err == nil && offset > 0 {
				found = append(found, unsaved{filepath.Join(place, entry.Name()), offset})
			}
		}
	}
	return found
}

// restoreUnsaved gives a journal back the end that was sheltered.
func restoreUnsaved(dir string, messages io.Writer) error {
	scan, err := OpenScan(dir)
	if err != nil {
		return err
	}
	scan.Close()
	for _, end := range findUnsaved(&scan.Header) {
		switch err := end.restore(filepath.Join(dir, JournalFile)); {
		case errors.Is(err, errWentOn):
			fmt.Fprintf(messages, "%s is not used, as %v. You may delete it.\n", end.folder, err)
		case err != nil:
			return fmt.Errorf("the trials kept in %s cannot be brought in: %w; make room, or copy the session to a sound disk and try there", end.folder, err)
		default:
			fmt.Fprintf(messages, "The journal has got back its end from %s.\n", end.folder)
			_ = os.RemoveAll(end.folder) // if it stays, restoring it again changes nothing
			_ = os.Remove(filepath.Dir(end.folder))
		}
	}
	return nil
}

var errWentOn = errors.New("this journal went on without it")

func (u unsaved) restore(path string) error {
	end, err := disk.ReadFile(filepath.Join(u.folder, JournalFile), maxUnsavedBytes)
	if errors.Is(err, os.ErrNotExist) {
		return errWentOn
	} else if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // after the sync it has nothing to report
	// One byte before the offset shows that the journal reaches it.
	have := make([]byte, 1+len(end))
	n, err := file.ReadAt(have, u.offset-1)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if n == 0 {
		return errWentOn
	}
	for i, b := range have[1:n] {
		if b != end[i] && b != 0 { // zeros are what a disk gives for data that it never stored
			return errWentOn
		}
	}
	_, err = file.WriteAt(end, u.offset)
	return cmp.Or(err, file.Sync())
}
