//go:build !linux && !windows

package priority

import (
	"errors"
	"runtime"
)

// Remedy says how a user gets real-time priority.
const Remedy = "collect data on Linux or Windows"

// RaiseProcess always fails here.
func RaiseProcess() error {
	return errors.New("real-time priority is not supported on " + runtime.GOOS)
}

// ClaimInputThread keeps the calling goroutine on its thread for good.
func ClaimInputThread() { runtime.LockOSThread() }
