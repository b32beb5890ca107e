package sessions

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"handeye/internal/disk"
)

const (
	// leastRoom is minutes of the fastest streams, and the tables after them.
	leastRoom = 25e6
	// mostUnsynced bounds what is held in memory through a long rest.
	mostUnsynced = 4 << 20
	slowDisk     = 2 * time.Second
	// deadDisk is well within the time that the recorder's batches can bridge.
	deadDisk = 30 * time.Second
)

var (
	errStalled  = fmt.Errorf("the disk has not answered for %v", deadDisk)
	errVanished = errors.New("the journal was moved, replaced or deleted")
)

// store is a session's disk during a sitting. It holds every byte until it is synced, so a failure loses none.
type store struct {
	dir      string
	file     *os.File
	messages io.Writer

	// pending is the journal from the offset safe on. The file has been given its first written bytes.
	pending bytes.Buffer
	safe    int64
	written int
	// failure, once set, ends all use of the disk, so that the journal ends in a torn record and not in damage.
	failure error

	// The disk is used on a goroutine of its own, which may hang.
	requests chan request
	answers  chan answer
	patience *time.Timer
	// rowsLeft means that trials.csv could not be added to. It is written whole when the sitting ends.
	rowsLeft bool
}

type request struct {
	records []byte
	sync    bool
	// rows follow the records into trials.csv.
	rows []byte
}

type answer struct {
	err        error
	nearlyFull bool
}

func openStore(dir string, size int64, messages io.Writer) (*store, error) {
	file, err := os.OpenFile(filepath.Join(dir, JournalFile), os.O_RDWR|os.O_APPEND, 0)
	if err != nil {
		return nil, fmt.Errorf("%w: copy the session to a folder that you can write to", err)
	}
	s := &store{dir: dir, file: file, messages: messages, safe: size, requests: make(chan request), answers: make(chan answer, 1), patience: time.NewTimer(slowDisk)}
	s.pending.Grow(mostUnsynced * 5 / 4)
	go func() {
		for r := range s.requests {
			s.answers <- s.serve(r)
		}
	}()
	return s, nil
}

// save writes what is pending. It reports whether the disk is nearly full, and leaves any error in failure.
func (s *store) save(sync bool, rows []byte) (nearlyFull bool) {
	if s.failure != nil {
		return false
	}
	sync = sync || s.pending.Len() > mostUnsynced
	s.requests <- request{s.pending.Bytes()[s.written:], sync, rows}
	a := s.await()
	if s.failure, s.written = a.err, s.pending.Len(); sync && a.err == nil {
		s.safe, s.written = s.safe+int64(s.written), 0
		s.pending.Reset()
	}
	return a.nearlyFull
}

func (s *store) await() answer {
	for _, wait := range [...]time.Duration{slowDisk, deadDisk - slowDisk} {
		s.patience.Reset(wait)
		select {
		case a := <-s.answers:
			return a
		case <-s.patience.C:
		}
		if wait == slowDisk {
			fmt.Fprintf(s.messages, "The disk is slow. The next trial waits for it, up to %v: stop whatever else is using it.\n", deadDisk)
		}
	}
	return answer{err: errStalled}
}

func (s *store) serve(r request) answer {
	if _, err := s.file.Write(r.records); err != nil || !r.sync {
		return answer{err: err}
	}
	if err := cmp.Or(s.file.Sync(), s.checkInPlace()); err != nil {
		return answer{err: err}
	}
	if len(r.rows) > 0 && !s.rowsLeft {
		s.rowsLeft = appendFile(filepath.Join(s.dir, TrialsFile), r.rows) != nil
	}
	free, err := disk.Free(s.dir)
	return answer{nearlyFull: err == nil && free < leastRoom}
}

// checkInPlace notices a journal that has lost its name, to which every write would still succeed.
func (s *store) checkInPlace() error {
	named, err := os.Stat(s.file.Name())
	if errors.Is(err, fs.ErrNotExist) {
		return errVanished
	} else if err != nil {
		return err
	}
	own, err := s.file.Stat()
	if err == nil && !os.SameFile(named, own) {
		return errVanished
	}
	return err
}

// appendFile opens by name each time, as a spreadsheet may have locked or replaced the file.
func appendFile(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return cmp.Or(err, file.Close())
}

// rest returns what the journal's own place lacks after a failure, and the offset at which it belongs.
func (s *store) rest() (offset int64, write func(io.Writer) error) {
	offset = s.safe
	if errors.Is(s.failure, errVanished) {
		offset = 0
	}
	return offset, func(out io.Writer) error {
		_, err := io.Copy(out, io.MultiReader(io.NewSectionReader(s.file, offset, s.safe-offset), bytes.NewReader(s.pending.Bytes())))
		return err
	}
}

func (s *store) close() {
	close(s.requests)
	if !errors.Is(s.failure, errStalled) {
		_ = s.file.Close() // all that counts as saved has been synced
	}
}
