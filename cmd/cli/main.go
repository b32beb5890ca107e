// Package cli is handeye's command line, one file a command. A program with tasks of its own calls Main too.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"syscall"

	"github.com/alecthomas/kong"

	"handeye/protocol/catalog"
	"handeye/sessions"
)

type commands struct {
	Demo     demoCommand     `cmd:"" help:"Try ten trials with the mouse."`
	New      newCommand      `cmd:"" help:"Write a protocol or rig file to edit."`
	Run      runCommand      `cmd:"" help:"Run a session."`
	Resume   resumeCommand   `cmd:"" help:"Go on with a session at its next trial."`
	Simulate simulateCommand `cmd:"" help:"Run a session with a simulated person, no window and a virtual clock."`
	Verify   verifyCommand   `cmd:"" help:"Prove a session's results from its journal."`
	Check    checkCommand    `cmd:"" help:"Say whether the rig is fit to run."`
	setupCommands
	analysisCommands
	viewCommands

	Version kong.VersionFlag `help:"Print the version."`
}

// ownTasks are those that the program adds to the built-in ones. A command's Run asks for them as an argument.
type ownTasks []catalog.Entry

// Main runs the command that the arguments name. Call it from the main goroutine, which alone may open a window.
func Main(own ...catalog.Entry) {
	parsed := kong.Parse(&commands{}, kong.Name("handeye"), kong.ShortUsageOnError(),
		kong.TypeMapper(reflect.TypeFor[int](), kong.MapperFunc(decimal)), kong.TypeMapper(reflect.TypeFor[uint64](), kong.MapperFunc(decimal)),
		kong.Vars{"version": sessions.Version()},
		kong.Description("Runs hand-eye experiments, scores each trial as it happens, and proves afterwards what happened."))
	interrupted, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal asks for a clean stop. A second one ends the program at once.
	context.AfterFunc(interrupted, release)
	// A closed pipe on the terminal's side must not end a participant's session.
	signal.Ignore(syscall.SIGPIPE)
	parsed.BindTo(interrupted, (*context.Context)(nil))
	if err := parsed.Run(ownTasks(own)); err != nil {
		fmt.Fprintln(os.Stderr, "handeye:", err)
		os.Exit(1)
	}
}
