package feed

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"
)

// startHumbly gives the process a low priority, and a group of its own so that Ctrl-C spares it.
func startHumbly(process *exec.Cmd) error {
	process.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.BELOW_NORMAL_PRIORITY_CLASS | windows.CREATE_NEW_PROCESS_GROUP}
	return process.Start()
}
