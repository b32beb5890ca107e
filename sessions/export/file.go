package export

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/klauspost/compress/gzip"
)

// writeBehind lets the next bytes be made while the last are packed and written. Its first failure stays.
type writeBehind struct {
	out     io.Writer
	held    []byte
	writing sync.WaitGroup
	err     error
}

func (w *writeBehind) Write(bytes []byte) (int, error) {
	if err := w.wait(); err != nil {
		return 0, err
	}
	w.held = append(w.held[:0], bytes...)
	w.writing.Go(func() { _, w.err = w.out.Write(w.held) })
	return len(bytes), nil
}

func (w *writeBehind) wait() error {
	w.writing.Wait()
	return w.err
}

// file remembers a failed write until it is closed.
type file struct {
	*bufio.Writer
	behind *writeBehind
	packer *gzip.Writer
	onDisk *os.File
}

// newFile compresses if the name says so.
func newFile(onDisk *os.File) *file {
	f := &file{onDisk: onDisk, behind: &writeBehind{out: onDisk}}
	if strings.HasSuffix(onDisk.Name(), ".gz") {
		f.packer, _ = gzip.NewWriterLevel(onDisk, gzip.BestSpeed) // the level is valid, and higher ones gain little on digits
		f.behind.out = f.packer
	}
	f.Writer = bufio.NewWriterSize(f.behind, 256<<10)
	return f
}

func (f *file) Close() error {
	err := cmp.Or(f.Flush(), f.behind.wait())
	if f.packer != nil {
		err = cmp.Or(err, f.packer.Close())
	}
	f.Writer, f.behind, f.packer = nil, nil, nil // a study has thousands of files, each with its buffers
	return cmp.Or(err, f.onDisk.Sync(), f.onDisk.Close())
}
