package priority

import (
	"fmt"
	"runtime"

	"golang.org/x/sys/windows"
)

// Remedy says how a user gets the right to a high priority.
const Remedy = "run handeye as an administrator"

// RaiseProcess puts the process in the high priority class.
func RaiseProcess() error {
	if err := windows.SetPriorityClass(windows.CurrentProcess(), windows.HIGH_PRIORITY_CLASS); err != nil {
		return fmt.Errorf("high priority was refused: %w", err)
	}
	return nil
}

// ClaimInputThread keeps the calling goroutine on its thread for good.
func ClaimInputThread() { runtime.LockOSThread() }
