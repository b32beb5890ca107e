// Package faultydisk gives tests a real mounted disk that fills up, stalls, fails and loses its power.
package faultydisk

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	loopback "github.com/hanwen/go-fuse/v2/fs"
	"github.com/hanwen/go-fuse/v2/fuse"
)

// Fault is what is wrong with a disk. The zero value is nothing.
type Fault struct {
	// Change is the error of every change to the disk, and Sync that of syncing alone.
	Change, Sync syscall.Errno
	// Delay is added to each sync.
	Delay time.Duration
	// Free, unless 0, is how many bytes the disk says it has left.
	Free uint64
}

// Disk shows a folder at another path, through FUSE.
type Disk struct {
	// Path is for the program under test. The test itself reads the folder, since it would wait on itself here.
	Path string

	fuse.RawFileSystem
	folder string
	mutex  sync.Mutex
	fault  Fault
	synced map[uint64]int64 // sizes by inode
}

// Mount skips the test where FUSE may not be used.
func Mount(t *testing.T, folder string) *Disk {
	t.Helper()
	root, err := loopback.NewLoopbackRoot(folder)
	if err != nil {
		t.Fatal(err)
	}
	options := &loopback.Options{MountOptions: fuse.MountOptions{DirectMount: true, DisabledCapabilities: fuse.CAP_PASSTHROUGH}}
	d := &Disk{Path: t.TempDir(), RawFileSystem: loopback.NewNodeFS(root, options), folder: folder, synced: map[uint64]int64{}}
	server, err := fuse.NewServer(d, d.Path, &options.MountOptions)
	if err != nil {
		t.Skipf("no disk can be mounted: %v", err)
	}
	go server.Serve()
	t.Cleanup(func() {
		d.Set(Fault{})
		// Only root may force it. Otherwise it waits for any process that has copied the mount into a namespace.
		if syscall.Unmount(d.Path, syscall.MNT_FORCE|syscall.MNT_DETACH) == nil {
			return
		}
		if err := server.Unmount(); err != nil {
			t.Error(err)
		}
	})
	return d
}

// Set replaces the fault, and ends any delay.
func (d *Disk) Set(fault Fault) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.fault = fault
}

func (d *Disk) now() Fault {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.fault
}

// LoseUnsynced spoils all that was written and not synced, as a power cut does: each file is cut short somewhere
// in that part, and may have a hole of zeros there.
func (d *Disk) LoseUnsynced(random *rand.Rand) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return filepath.Walk(d.folder, func(path string, info fs.FileInfo, err error) error {
		if err != nil || info.IsDir() {
			return err
		}
		safe := d.synced[info.Sys().(*syscall.Stat_t).Ino]
		if info.Size() <= safe {
			return nil
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		content = content[:safe+random.Int64N(info.Size()-safe+1)]
		if doubtful := content[safe:]; random.IntN(2) == 0 {
			clear(doubtful[:random.IntN(len(doubtful)+1)])
		}
		return os.WriteFile(path, content, 0o666)
	})
}

// Write stores half of what it fails to.
func (d *Disk) Write(cancel <-chan struct{}, in *fuse.WriteIn, data []byte) (uint32, fuse.Status) {
	if failure := d.now().Change; failure != 0 {
		d.RawFileSystem.Write(cancel, in, data[:len(data)/2])
		return 0, fuse.Status(failure)
	}
	return d.RawFileSystem.Write(cancel, in, data)
}

// Fsync notes how much of the file is safe.
func (d *Disk) Fsync(cancel <-chan struct{}, in *fuse.FsyncIn) fuse.Status {
	for began := time.Now(); time.Since(began) < d.now().Delay; {
		time.Sleep(10 * time.Millisecond)
	}
	if fault := d.now(); fault.Sync != 0 || fault.Change != 0 {
		return fuse.Status(max(fault.Sync, fault.Change))
	}
	var file fuse.AttrOut
	status := d.GetAttr(cancel, &fuse.GetAttrIn{InHeader: in.InHeader}, &file)
	d.setSynced(file.Ino, int64(file.Size))
	return status
}

func (d *Disk) setSynced(inode uint64, size int64) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.synced[inode] = size
}

// Create implements fuse.RawFileSystem.
func (d *Disk) Create(cancel <-chan struct{}, in *fuse.CreateIn, name string, out *fuse.CreateOut) fuse.Status {
	if failure := d.now().Change; failure != 0 {
		return fuse.Status(failure)
	}
	status := d.RawFileSystem.Create(cancel, in, name, out)
	d.setSynced(out.Ino, 0) // the number may have been another file's
	return status
}

// Mkdir implements fuse.RawFileSystem.
func (d *Disk) Mkdir(cancel <-chan struct{}, in *fuse.MkdirIn, name string, out *fuse.EntryOut) fuse.Status {
	if failure := d.now().Change; failure != 0 {
		return fuse.Status(failure)
	}
	return d.RawFileSystem.Mkdir(cancel, in, name, out)
}

// StatFs implements fuse.RawFileSystem.
func (d *Disk) StatFs(cancel <-chan struct{}, in *fuse.InHeader, out *fuse.StatfsOut) fuse.Status {
	status := d.RawFileSystem.StatFs(cancel, in, out)
	if free := d.now().Free; free != 0 {
		out.Bavail = free / uint64(out.Bsize)
	}
	return status
}
