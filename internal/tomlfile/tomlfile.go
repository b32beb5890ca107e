// Package tomlfile reads the TOML files that users write, and words each mistake with its line and a remedy.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"reflect"
	"regexp"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// File is a user's TOML text, and the mistakes found in it so far.
type File struct {
	Name string
	Text []byte
	// Generated marks text that the user never saw, whose line numbers would mean nothing.
	Generated bool
	// Stored marks the protocol that a session keeps. It once ran, so no later check or default may apply to it.
	Stored bool

	listed   []entry
	problems []error
}

// Read loads a file, with or without a byte order mark.
func Read(path string) (*File, error) {
	// Opened in the usual way, a named pipe with no writer would wait for ever.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s is over %d MiB, too large for a settings file: check that it is the right file", path, MaxBytes>>20)
	}
	if info, err := file.Stat(); err == nil && len(text) == 0 && info.Mode()&fs.ModeNamedPipe != 0 {
		return nil, fmt.Errorf("%s is a pipe that gave nothing: name the settings file itself", path)
	}
	return &File{Name: path, Text: text}, nil
}

// Decode sets the fields that the file names, and leaves the others. It refuses keys that into does not have.
func (f *File) Decode(into any) error {
	if err := f.checkShape(); err != nil {
		return err
	}
	schema := reflect.TypeOf(into)
	// The decoder goes through the whole file again for each key that it refuses.
	if strays := f.strays(schema); len(strays) > maxProblems {
		return f.refuseKeys(strays, schema)
	}
	err := toml.NewDecoder(bytes.NewReader(f.Text)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		var strays []entry
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			strays = append(strays, entry{key: f.keyOnLine(line, e.Key()), line: line})
		}
		return f.refuseKeys(strays, schema)
	}
	if err != nil {
		return f.explain(err, schema)
	}
	f.refuseNonFinite()
	return f.Err()
}

func (f *File) refuseKeys(strays []entry, schema reflect.Type) error {
	var problems []error
	for _, e := range strays[:min(len(strays), maxProblems)] {
		problems = append(problems, f.errorAt(e.line, "unknown key %.200q: %s", strings.Join(e.key, "."), suggestKey(schema, e.key)))
	}
	return errors.Join(problems...)
}

// DecodeOver sets every field from a built-in template, and then those that the file names.
func (f *File) DecodeOver(template []byte, into any) error {
	if err := (&File{Name: "the built-in defaults", Text: template}).Decode(into); err != nil {
		return err
	}
	return f.Decode(into)
}

// Peek is Decode for a part of the file: other keys are ignored.
func (f *File) Peek(into any) error {
	if err := f.checkShape(); err != nil {
		return err
	}
	if err := toml.Unmarshal(f.Text, into); err != nil {
		return f.explain(err, reflect.TypeOf(into))
	}
	return nil
}

var bareVariable = regexp.MustCompile(`^[^#]*[=\[,]\s*(-?\{\s*[\pL\pN_]+\s*\})\s*(?:[,\]}#]|$)`)

func (f *File) explain(err error, schema reflect.Type) error {
	bad, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fmt.Errorf("%s: %s", f.Name, strings.TrimPrefix(err.Error(), "toml: "))
	}
	line, _ := bad.Position()
	written := strings.Split(string(f.Text), "\n")[line-1]
	if key := f.keyOnLine(line, nil); strings.Contains(err.Error(), "cannot ") && key != nil {
		if strings.HasPrefix(strings.TrimSpace(written), "[[") {
			return f.errorAt(line, "%s is one table: write [%[1]s], with single brackets", strings.Join(key, "."))
		}
		if field := typeAt(schema, key); field != nil {
			return f.errorAt(line, "%s must be %s", strings.Join(key, "."), describe(field))
		}
	}
	if strings.ContainsRune(strings.TrimSuffix(written, "\r"), '\r') {
		return f.errorAt(line, "lines end in a carriage return alone: save the file with Unix (LF) or Windows (CRLF) line ends")
	}
	if strings.ContainsRune(written, '\u00a0') {
		return f.errorAt(line, "the line has a no-break space, as text pasted from a document does: type its spaces again")
	}
	if found := bareVariable.FindStringSubmatch(written); found != nil {
		return f.errorAt(line, "a variable's braces need quotes around them: write %q", found[1])
	}
	if strings.Contains(err.Error(), "escape") || strings.Contains(err.Error(), "hex") && strings.Contains(written, `\`) {
		return f.errorAt(line, `a backslash in double quotes begins an escape, such as \n: write a path with / or in 'single quotes'`)
	}
	return f.errorAt(line, "%s, in %#.80q: write key = value once for each key, with text in straight quotes and numbers like 0.5, with no unit",
		strings.TrimPrefix(err.Error(), "toml: "), strings.TrimSpace(written))
}

// Require notes a mistake at a dotted key unless ok. The words follow the key's name, and give the remedy.
func (f *File) Require(ok bool, key, format string, args ...any) {
	if ok || len(f.problems) > maxProblems {
		return
	}
	words := fmt.Sprintf(format, args...)
	if len(f.problems) == maxProblems {
		words = "and further keys have mistakes too: mend those above, and check again"
	}
	f.problems = append(f.problems, f.errorAt(f.lineOf(key), "%.200s %s", key, words))
}

// Between requires a number to lie from low to high.
func Between[T ~int | ~float64](f *File, key string, value, low, high T) {
	f.Require(value >= low && value <= high, key, "is %v: use a value from %v to %v", value, low, high)
}

// OneOf requires a word to be among the choices.
func OneOf[T ~string](f *File, key string, value T, choices ...T) {
	words := make([]string, len(choices))
	for i, choice := range choices {
		if choice == value {
			return
		}
		words[i] = string(choice)
	}
	f.Require(false, key, "is %.60q: %s", value, Suggest(string(value), words))
}

// Err returns all the mistakes noted, or nil.
func (f *File) Err() error { return errors.Join(f.problems...) }

func (f *File) errorAt(line int, format string, args ...any) error {
	if line == 0 || f.Generated {
		return fmt.Errorf("%s: %s", f.Name, fmt.Sprintf(format, args...))
	}
	return fmt.Errorf("%s:%d: %s", f.Name, line, fmt.Sprintf(format, args...))
}
