// Package xvfb gives a test an X server of its own.
package xvfb

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Start runs a private Xvfb until the test ends, and returns the value for DISPLAY. Further arguments go to Xvfb,
// such as "-fbdir" and a folder. It skips the test where Xvfb is not installed.
func Start(t testing.TB, widthPx, heightPx int, arguments ...string) string {
	t.Helper()
	display, _ := StartProcess(t, widthPx, heightPx, arguments...)
	return display
}

// StartProcess is Start for a test that signals the server.
func StartProcess(t testing.TB, widthPx, heightPx int, arguments ...string) (string, *os.Process) {
	t.Helper()
	program, err := exec.LookPath("Xvfb")
	if err != nil {
		t.Skip("needs Xvfb: install the packages xvfb and libgl1-mesa-dri")
	}
	ready, announce, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = ready.Close() }()

	var messages bytes.Buffer
	server := exec.Command(program, append([]string{
		"-displayfd", "3", "-screen", "0", fmt.Sprintf("%dx%dx24", widthPx, heightPx), "-nolisten", "tcp", "-noreset",
	}, arguments...)...)
	server.ExtraFiles, server.Stderr = []*os.File{announce}, &messages
	err = server.Start()
	_ = announce.Close()
	if err != nil {
		t.Fatal(err)
	}
	stop := func() {
		_ = server.Process.Signal(os.Interrupt) // unlike a kill, this lets it remove its socket
		_ = server.Wait()
	}
	number, err := bufio.NewReader(ready).ReadString('\n')
	if err != nil {
		stop()
		t.Fatalf("Xvfb did not start: %s", &messages)
	}
	t.Cleanup(stop)
	return ":" + strings.TrimSpace(number), server.Process
}
