// Package examples holds the protocol files that `handeye new` starts a study from.
package examples

import (
	"embed"
	"strings"
)

//go:embed *.toml
var files embed.FS

// ByName returns each example, under its file's name less the extension.
func ByName() map[string][]byte {
	byName := map[string][]byte{}
	entries, _ := files.ReadDir(".") // embedded files cannot fail to be read
	for _, entry := range entries {
		byName[strings.TrimSuffix(entry.Name(), ".toml")], _ = files.ReadFile(entry.Name())
	}
	return byName
}
