package station

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"handeye/internal/disk"
	"handeye/internal/priority"
	"handeye/sessions/rig"
)

const (
	leastSpace = 50e6
	// ampleSpace holds some hours of four trackers at 1 kHz.
	ampleSpace = 5e9
)

func (s *Station) checkDisk(*rig.Rig) {
	if s.needs.Data == "" {
		return
	}
	const remedy = "make room, or name another folder with --data"
	folder := nearestExisting(s.needs.Data)
	free, err := disk.Free(folder)
	if err == nil {
		err = tryWriting(folder)
	}
	switch found := fmt.Sprintf("%.1f GB free for %s", float64(free)/1e9, s.needs.Data); {
	case err != nil:
		s.fail("disk", fmt.Sprintf("%s cannot be written to: %v", s.needs.Data, err), "name a folder of your own with --data", "")
	case free < leastSpace:
		s.fail("disk", found, remedy, "")
	case free < ampleSpace:
		s.warn("disk", found, remedy)
	default:
		s.good("disk", "%s", found)
	}
}

func nearestExisting(path string) string {
	for {
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || path == filepath.Dir(path) {
			return path
		}
		path = filepath.Dir(path)
	}
}

func tryWriting(folder string) error {
	file, err := os.CreateTemp(folder, ".handeye-*")
	if err != nil {
		return errors.Unwrap(err)
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

func (s *Station) raisePriority(*rig.Rig) {
	if !s.needs.Spatial && !s.needs.Animated { // openScreen decides for a task that animates, once it knows the renderer
		s.askForPriority()
	}
}

func (s *Station) askForPriority() {
	if err := priority.RaiseProcess(); err != nil {
		s.warn("priority", err.Error(), priority.Remedy)
	} else {
		s.good("priority", "ahead of other programs")
	}
}
