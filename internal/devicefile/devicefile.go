// Package devicefile holds what serial ports, evdev and hidraw nodes have in common.
package devicefile

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
)

// Explain words a failure to open a device, with its remedy.
func Explain(path string, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no %s: plug the device in, and see `handeye devices` for its name", path)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("no permission to open %s: %s", path, PermissionRemedy(path))
	case errors.Is(err, syscall.EBUSY), errors.Is(err, syscall.EWOULDBLOCK):
		return fmt.Errorf("%s is in use: close the other program (`fuser -v %[1]s` names it), and name it only once in the rig file", path)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot open %s (%w): see `handeye devices` for what is plugged in", path, err)
}

// PermissionRemedy says how a user gains access to a device.
func PermissionRemedy(path string) string {
	const rule = "run `handeye devices --udev-rule | sudo tee /etc/udev/rules.d/70-handeye.rules`, " +
		"then `sudo udevadm control --reload && sudo udevadm trigger`"
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	switch {
	case strings.HasPrefix(path, "/dev/hidraw"):
		return rule
	case strings.HasPrefix(path, "/dev/input/"):
		return rule + "; for a keyboard, run `sudo usermod -aG input $USER` and log in again"
	case strings.HasPrefix(path, "/dev/"):
		return "run `sudo usermod -aG dialout $USER` and log in again, or " + rule
	}
	return "close any other program that uses it, and check that this user may read it"
}
