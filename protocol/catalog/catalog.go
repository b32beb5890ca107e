// Package catalog turns the name of a task, or a protocol file, into a protocol. A program that has tasks of its own
// passes them to each function.
package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"handeye/internal/tomlfile"
	"handeye/protocol"
	"handeye/protocol/catching"
	"handeye/protocol/pointing"
	"handeye/protocol/timed"
)

// Entry is a task: one that is built in, or a lab's own.
type Entry struct {
	Name string
	// Template is its commented protocol file. A task that has no defaults to run by has none.
	Template []byte
	handKey  string
	load     func(*tomlfile.File) (protocol.Protocol, error)
}

// Checker is a protocol whose settings can be wrong in more than their types.
type Checker interface {
	// Check calls require for each thing that must hold. The words follow the key's name, and give the remedy.
	Check(require func(ok bool, key, format string, args ...any))
}

// Own makes an entry of a task written in Go. The template is its protocol file with every default, and begins
// task = "NAME". Settings returns a pointer to a new struct whose fields, task among them, are tagged for TOML.
func Own(name string, template []byte, settings func() protocol.Protocol) Entry {
	return Entry{Name: name, Template: template, load: func(f *tomlfile.File) (protocol.Protocol, error) {
		p := settings()
		if err := f.DecodeOver(template, p); err != nil {
			return nil, err
		}
		if checker, ok := p.(Checker); ok {
			checker.Check(f.Require)
		}
		return p, f.Err()
	}}
}

func entries(own []Entry) []Entry {
	return slices.Concat(own, []Entry{
		{"pointing", pointing.Template, "hand", pointing.Load},
		{"catching", catching.Template, "participant.hand", catching.Load},
		{timed.Name, nil, "hand", timed.Load},
	})
}

// Names lists the tasks that can be run by name alone.
func Names(own ...Entry) (names []string) {
	for _, entry := range entries(own) {
		if entry.Template != nil {
			names = append(names, entry.Name)
		}
	}
	return names
}

// Find returns the task of that name.
func Find(name string, own ...Entry) (Entry, bool) {
	for _, entry := range entries(own) {
		if entry.Name == name {
			return entry, true
		}
	}
	return Entry{}, false
}

// Open reads a protocol file or, given the name of a built-in task, its template.
func Open(nameOrPath string, own ...Entry) (*tomlfile.File, error) {
	if entry, ok := Find(nameOrPath, own...); ok && entry.Template != nil {
		return &tomlfile.File{Name: entry.Name, Text: entry.Template}, nil
	}
	f, err := tomlfile.Read(nameOrPath)
	if err != nil && !strings.ContainsAny(nameOrPath, `./\`) {
		return nil, fmt.Errorf("there is no task or file %q: %s", nameOrPath, tomlfile.Suggest(nameOrPath, Names(own...)))
	}
	return f, err
}

func taskOf(f *tomlfile.File) (string, error) {
	var head struct {
		Task string `toml:"task"`
	}
	err := f.Peek(&head)
	return head.Task, err
}

// HandKey returns the setting that names the participant's hand in a file that Load has taken.
func HandKey(f *tomlfile.File) string {
	task, _ := taskOf(f)
	entry, _ := Find(task)
	return cmp.Or(entry.handKey, "hand")
}

// Load checks a protocol file by the rules of the task that it names.
func Load(f *tomlfile.File, own ...Entry) (protocol.Protocol, error) {
	task, err := taskOf(f)
	if err != nil {
		return nil, err
	}
	entry, ok := Find(task, own...)
	if ok {
		return entry.load(f)
	}
	if task == "" {
		f.Require(false, "task", `is missing: begin the file with a line such as task = "pointing", or task = "timed" for a study of your own`)
	} else {
		tomlfile.OneOf(f, "task", task, append(Names(own...), timed.Name)...)
	}
	return nil, f.Err()
}

// Amend applies changes such as "timeline.deadline_ms=650", and checks the result as it would a file.
func Amend(p protocol.Protocol, changes []string, own ...Entry) (protocol.Protocol, error) {
	text, err := toml.Marshal(p)
	if err != nil {
		return nil, err
	}
	var settings map[string]any
	if err := toml.Unmarshal(text, &settings); err != nil {
		return nil, err
	}
	for _, change := range changes {
		key, value, ok := strings.Cut(change, "=")
		if !ok {
			return nil, fmt.Errorf("--set %s has no value: write it as key=value, such as timeline.deadline_ms=650", change)
		}
		if strings.Count(key, ".") >= tomlfile.MaxDepth {
			return nil, fmt.Errorf("--set %.60s is nested over %d deep, as no setting is: write it as in timeline.deadline_ms=650", key, tomlfile.MaxDepth)
		}
		set(settings, strings.ToLower(strings.TrimSpace(key)), parseValue(value))
	}
	if text, err = toml.Marshal(settings); err != nil {
		return nil, err
	}
	return Load(&tomlfile.File{Name: "--set", Text: text, Generated: true}, own...)
}

func set(table map[string]any, key string, value any) {
	first, rest, nested := strings.Cut(key, ".")
	if !nested {
		table[key] = value
		return
	}
	inner, ok := table[first].(map[string]any)
	if !ok {
		inner = map[string]any{}
		table[first] = inner
	}
	set(inner, rest, value)
}

// parseValue reads a TOML value, or else takes bare words as text, since a shell eats quotes.
func parseValue(written string) any {
	var parsed struct{ Value any }
	if (&tomlfile.File{Text: []byte("Value = " + written)}).Peek(&parsed) != nil {
		return written
	}
	return parsed.Value
}
