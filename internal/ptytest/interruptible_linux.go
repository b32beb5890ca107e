package ptytest

import (
	"os"

	"golang.org/x/sys/unix"
)

// interruptible trades a file for one whose Close ends a Read, and so really hangs up.
func interruptible(file *os.File) *os.File {
	defer func() { _ = file.Close() }()
	descriptor, _ := unix.FcntlInt(file.Fd(), unix.F_DUPFD_CLOEXEC, 0) // a failure shows at the first use
	_ = unix.SetNonblock(descriptor, true)
	return os.NewFile(uintptr(descriptor), file.Name())
}
