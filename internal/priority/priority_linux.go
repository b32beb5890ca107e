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
	// inputName marks a thread that was claimed, in case the process is raised only later.
	inputName = "handeye-input"
)

// Remedy says how a user gets the right to real-time priority.
const Remedy = "run `sudo usermod -aG handeye $USER` if handeye came from its Debian package, or else " +
	`add the line "YOUR_USER - rtprio 20" to /etc/security/limits.conf; then log in again`

// RaiseProcess gives every thread real-time priority. Go hands work from thread to thread, so raising the render
// thread alone would leave it waiting on the others. Later threads inherit the priority.
func RaiseProcess() error {
	raised := map[string]bool{}
	// A thread that is not yet raised may start another meanwhile.
	for known := -1; len(raised) > known; {
		known = len(raised)
		threads, err := os.ReadDir("/proc/self/task")
		if err != nil {
			return fmt.Errorf("listing threads: %w", err)
		}
		for _, thread := range threads {
			if err := raise(thread.Name()); err != nil && !errors.Is(err, unix.ESRCH) {
				return fmt.Errorf("real-time priority was refused: %w", err)
			}
			raised[thread.Name()] = true
		}
	}
	return nil
}

func raise(thread string) error {
	id, _ := strconv.Atoi(thread) // the kernel names them by number
	err := set(id, processLevel)
	if name, _ := os.ReadFile("/proc/self/task/" + thread + "/comm"); err == nil && string(name) == inputName+"\n" {
		raiseInput(id)
	}
	return err
}

// ClaimInputThread keeps the calling goroutine on its thread for good and, if the process is ever raised, raises it further.
func ClaimInputThread() {
	runtime.LockOSThread()
	if unix.Gettid() != unix.Getpid() { // the first thread's name is the program's
		_ = os.WriteFile("/proc/thread-self/comm", []byte(inputName), 0) // without /proc, no thread is raised
	}
	if current, err := unix.SchedGetAttr(0, 0); err == nil && current.Policy == unix.SCHED_RR {
		raiseInput(0)
	}
}

func raiseInput(thread int) { _ = set(thread, inputLevel) } // under a lower limit it keeps the process's level

func set(thread int, level uint32) error {
	return unix.SchedSetAttr(thread, &unix.SchedAttr{Policy: unix.SCHED_RR, Priority: level}, 0)
}
