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

// ClaimInputThread keeps the calling goroutine on its thread for good, and puts it ahead of drawing.
func ClaimInputThread() {
	const highest = 2
	runtime.LockOSThread()
	setPriority := windows.NewLazySystemDLL("kernel32.dll").NewProc("SetThreadPriority")
	_, _, _ = setPriority.Call(uintptr(windows.CurrentThread()), highest) // refused, it keeps the process's level
}
