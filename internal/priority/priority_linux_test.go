package priority

import (
	"runtime"
	"testing"

	"golang.org/x/sys/unix"
)

// As in the program, the first thread is kept for the main goroutine.
func init() { runtime.LockOSThread() }

func TestInputOutranksTheRestWheneverItWasClaimed(t *testing.T) {
	claim := func() int {
		thread := make(chan int)
		go func() {
			ClaimInputThread()
			thread <- unix.Gettid()
			<-t.Context().Done()
		}()
		return <-thread
	}
	early := claim()
	if err := RaiseProcess(); err != nil {
		t.Skip(err)
	}
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_RTPRIO, &limit); err != nil || limit.Cur > 0 && limit.Cur < inputLevel {
		t.Skip("needs an rtprio limit of 20")
	}
	for name, thread := range map[string]struct{ id, want int }{"early": {early, inputLevel}, "late": {claim(), inputLevel}, "other": {unix.Getpid(), processLevel}} {
		if got, err := unix.SchedGetAttr(thread.id, 0); err != nil || int(got.Priority) != thread.want {
			t.Errorf("the %s thread has %+v, %v", name, got, err)
		}
	}
}
