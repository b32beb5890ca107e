package clock

import (
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"handeye/units"
)

var (
	kernel    = windows.NewLazySystemDLL("kernel32.dll")
	counter   = kernel.NewProc("QueryPerformanceCounter").Addr()
	frequency = query(kernel.NewProc("QueryPerformanceFrequency").Addr())
)

func query(function uintptr) (value int64) {
	_, _, _ = syscall.SyscallN(function, uintptr(unsafe.Pointer(&value))) // documented never to fail
	return value
}

// Now reads the performance counter: Go's own clock is too coarse on Windows.
func Now() units.Time { return FromCounter(query(counter)) }

// FromCounter converts a reading of the performance counter.
func FromCounter(ticks int64) units.Time {
	return units.Time(ticks/frequency*1e9 + ticks%frequency*1e9/frequency)
}
