// Package cli is handeye's command line, one file a command. A program with tasks of its own calls Main too.
package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"slices"
	"syscall"

	"github.com/alecthomas/kong"

	"handeye/protocol/catalog"
	"handeye/sessions"
)

// ownTasks are those that the program adds to the built-in ones. A command's Run asks for them as an argument.
type ownTasks []catalog.Entry

// Main runs the command that the arguments name. Call it from the main goroutine, which alone may open a window.
func Main(own ...catalog.Entry) {
	parsed := parse(os.Args[1:], own)
	interrupted, release := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// The first signal asks for a clean stop. A second one ends the program at once.
	context.AfterFunc(interrupted, release)
	// A closed pipe on the terminal's side must not end a participant's session.
	signal.Ignore(syscall.SIGPIPE)
	parsed.BindTo(interrupted, (*context.Context)(nil))
	if err := parsed.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "handeye:", err)
		os.Exit(1)
	}
}

// parse ends the program if the arguments are wrong, or ask only for help or the version.
func parse(args []string, own ownTasks) *kong.Context {
	parser := kong.Must(&commands{}, kong.Name("handeye"),
		kong.Description("Runs hand-eye experiments, scores each trial as it happens, and proves afterwards what happened."),
		kong.ShortUsageOnError(), kong.ConfigureHelp(kong.HelpOptions{Compact: true}), kong.ExplicitGroups(commandGroups()),
		kong.TypeMapper(reflect.TypeFor[int](), kong.MapperFunc(decimal)), kong.TypeMapper(reflect.TypeFor[uint64](), kong.MapperFunc(decimal)),
		kong.Vars{"version": sessions.Version()}, kong.Bind(own))
	if len(args) == 0 {
		args = []string{"--help"}
	} else if args[0] == "help" {
		args = append(slices.Clone(args[1:]), "--help")
	}
	parsed, err := parser.Parse(args)
	// From here the usage goes with an error, so it must not land in a file of results.
	parser.Stdout = os.Stderr
	parser.FatalIfErrorf(err)
	return parsed
}
