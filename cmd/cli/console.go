package cli

import (
	"os"
	"os/exec"

	"handeye/sessions"
	"handeye/sessions/web"
)

// viewCommands show a session.
type viewCommands struct {
	Replay       replayCommand       `cmd:"" help:"Look through a session in the browser, or show it again on the rig."`
	ServeConsole serveConsoleCommand `cmd:"" hidden:""`
}

// consoleFlags place the live console.
type consoleFlags struct {
	Console string `placeholder:"ADDRESS" help:"Where the console listens: a port, HOST:PORT to reach it from another computer, or off. The default is a free port on this computer alone."`
}

func (f consoleFlags) lab(own ownTasks) *sessions.Lab {
	lab := newLab(own)
	if lab.Console = consoleAt(f.Console); f.Console == "off" {
		lab.Console = nil
	}
	return lab
}

func consoleAt(address string) func() *exec.Cmd {
	return func() *exec.Cmd {
		program, _ := os.Executable() // without it, the command fails to start and says so
		return exec.Command(program, "serve-console", "--address="+address)
	}
}

// serveConsoleCommand is the console's own process, which a session starts and talks to.
type serveConsoleCommand struct{ Address string }

func (c *serveConsoleCommand) Run(own ownTasks) error {
	return web.Console(c.Address, os.Stdin, os.Stdout, own...)
}
