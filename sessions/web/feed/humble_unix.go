//go:build unix

package feed

import (
	"os/exec"
	"syscall"
)

// niceness yields to a session that was refused real-time priority, and still leaves the console a share of a busy core.
const niceness = 10

// startHumbly gives the process a group of its own, so that one call lowers all its threads, and Ctrl-C spares it.
func startHumbly(process *exec.Cmd) error {
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := process.Start(); err != nil {
		return err
	}
	_ = syscall.Setpriority(syscall.PRIO_PGRP, process.Process.Pid, niceness) // refused only if it is lower already
	return nil
}
