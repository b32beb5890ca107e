package lsl

import "golang.org/x/sys/windows"

func libraryNames() []string { return []string{"lsl.dll"} }

func openLibrary(name string) (uintptr, error) {
	library, err := windows.LoadLibrary(name)
	return uintptr(library), err
}

func findSymbol(library uintptr, name string) (uintptr, error) {
	return windows.GetProcAddress(windows.Handle(library), name)
}

func goString(text *byte) string { return windows.BytePtrToString(text) }
