//go:build unix

package disk

import "golang.org/x/sys/unix"

// Free returns how many bytes this user may still write in a folder.
func Free(folder string) (uint64, error) {
	var stat unix.Statfs_t
	err := unix.Statfs(folder, &stat)
	return stat.Bavail * uint64(stat.Bsize), err
}
