//go:build unix

package priority

import (
	"os/signal"
	"syscall"
)

// RefuseSuspension keeps Ctrl-Z from freezing a trial, whose input would be stamped when it thawed.
func RefuseSuspension() (allow func()) {
	signal.Ignore(syscall.SIGTSTP)
	return func() { signal.Reset(syscall.SIGTSTP) }
}
