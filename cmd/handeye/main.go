// Command handeye runs hand-eye experiments, and proves afterwards what happened.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

type commands struct {
}

func main() {
	parsed := kong.Parse(&commands{}, kong.Name("handeye"), kong.ShortUsageOnError(),
		kong.Description("Runs hand-eye experiments, scores each trial as it happens, and proves afterwards what happened."))
	interrupted, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal asks for a clean stop. A second one ends the program at once.
	context.AfterFunc(interrupted, release)
	parsed.BindTo(interrupted, (*context.Context)(nil))
	if err := parsed.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "handeye:", err)
		os.Exit(1)
	}
}
