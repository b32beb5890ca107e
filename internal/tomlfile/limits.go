package tomlfile

import (
	"reflect"

	"github.com/pelletier/go-toml/v2/unstable"
)

// The limits of a file.
const (
	MaxBytes = 1 << 20
	// MaxDepth counts the parts of a key, with those of its tables, and the lists within lists.
	MaxDepth = 16
	maxKeys  = 20_000
	// maxProblems is how many mistakes are told at once.
	maxProblems = 50
)

// checkShape comes before any decoding, whose cost grows faster than the depth and the number of keys.
func (f *File) checkShape() error {
	entries := f.entries()
	if len(entries) == 0 || f.Stored {
		return nil
	}
	switch last := entries[len(entries)-1]; {
	case last.depth > MaxDepth:
		return f.errorAt(last.line, "tables or lists are nested over %d deep, as no setting is: look for a bracket that is not closed, or check that it is the right file", MaxDepth)
	case len(entries) > maxKeys:
		return f.errorAt(last.line, "there are over %d keys, too many for a settings file: check that it is the right file, and keep conditions in a table", maxKeys)
	}
	return nil
}

// strays lists the first keys that a schema has no field for, up to one more than are told.
func (f *File) strays(schema reflect.Type) (found []entry) {
	for _, e := range f.entries() {
		if len(found) <= maxProblems && typeAt(schema, e.key) == nil {
			found = append(found, e)
		}
	}
	return found
}

// depthOf returns how deeply lists and keys are nested in a value.
func depthOf(value *unstable.Node) (depth int) {
	own := 0
	if value.Kind == unstable.Array {
		own++
	}
	for children := value.Children(); children.Next(); {
		if children.Node().Kind == unstable.Key {
			own++
		}
		depth = max(depth, depthOf(children.Node()))
	}
	return own + depth
}
