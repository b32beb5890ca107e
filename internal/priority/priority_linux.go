package priority

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"

	"golang.org/x/sys/unix"
)

const (
	processLevel = 10
	// inputLevel is higher, so that drawing never delays a stamp.
	inputLevel = 20
)

// Remedy says how a user gets the right to real-time priority.
const Remedy = "run `sudo usermod -aG handeye $USER` if handeye came from its Debian package, or else " +
	`add the line "YOUR_USER - rtprio 20" to /etc/security/limits.conf; then log in again`

// RaiseProcess gives every thread real-time priority. Go hands work from thread to thread, so raising the render
// thread alone would leave it waiting on the others. Later threads inherit the priority.
func RaiseProcess() error {
	threads, err := os.ReadDir("/proc/self/task")
	if err != nil {
		return fmt.Errorf("listing threads: %w", err)
	}
	for _, thread := range threads {
		id, _ := strconv.Atoi(thread.Name()) // the kernel names them by number
		if err := set(id, processLevel); err != nil && !errors.Is(err, unix.ESRCH) {
			return fmt.Errorf("real-time priority was refused: %w", err)
		}
	}
	return nil
}

// ClaimInputThread keeps the calling goroutine on its thread for good and, if the process was raised, raises it further.
func ClaimInputThread() {
	runtime.LockOSThread()
	if current, err := unix.SchedGetAttr(0, 0); err == nil && current.Policy == unix.SCHED_RR {
		_ = set(0, inputLevel) // under a lower limit it keeps the process's level
	}
}

func set(thread int, level uint32) error {
	return unix.SchedSetAttr(thread, &unix.SchedAttr{Policy: unix.SCHED_RR, Priority: level}, 0)
}
