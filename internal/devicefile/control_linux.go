package devicefile

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Control makes an ioctl whose argument is a pointer.
func Control(descriptor int, request uint, argument unsafe.Pointer) error {
	if _, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(descriptor), uintptr(request), uintptr(argument)); errno != 0 {
		return errno
	}
	return nil
}
