package sessions

import (
	"path"
	"runtime"
	"runtime/debug"
)

// release is the newest heading of CHANGELOG.md.
const release = "0.2.0"

// commit is set by the linker under make. Go's own record of it can be switched off.
var commit string

// Version names this build of the program, as journals record it: "0.2.0+7e50a4e go1.26.0 linux/amd64".
func Version() string {
	name := release
	if commit != "" {
		name += "+" + commit
	} else if build, ok := debug.ReadBuildInfo(); ok {
		name += recordedCommit(build)
	}
	return name + " " + runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH
}

// recordedCommit is empty for a build from outside git. A program with tasks of its own has its own commits, so it is named too.
func recordedCommit(build *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range build.Settings {
		settings[setting.Key] = setting.Value
	}
	revision := settings["vcs.revision"]
	if revision == "" {
		return ""
	}
	revision = revision[:min(7, len(revision))]
	if settings["vcs.modified"] == "true" {
		revision += ".dirty"
	}
	if build.Main.Path != "handeye" {
		revision = path.Base(build.Main.Path) + "." + revision
	}
	return "+" + revision
}
