package sessions

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

// version is set by the linker in `make build`.
var version string

// Version names this build of the program, as journals record it.
func Version() string {
	module := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok {
		module = cmp.Or(info.Main.Version, module)
	}
	return cmp.Or(version, module) + " " + runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH
}
