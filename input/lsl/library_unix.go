//go:build unix

package lsl

import (
	"os"
	"path/filepath"
	"runtime"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

func libraryNames() []string {
	names := []string{"liblsl.so.2", "liblsl.so"}
	if runtime.GOOS == "darwin" {
		names = []string{"liblsl.dylib"}
	}
	if conda := os.Getenv("CONDA_PREFIX"); conda != "" {
		return append([]string{filepath.Join(conda, "lib", names[0])}, names...)
	}
	return names
}

func openLibrary(name string) (uintptr, error) {
	return purego.Dlopen(name, purego.RTLD_NOW|purego.RTLD_LOCAL)
}

func findSymbol(library uintptr, name string) (uintptr, error) { return purego.Dlsym(library, name) }

func goString(text *byte) string { return unix.BytePtrToString(text) }
