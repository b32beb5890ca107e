package tomlfile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"handeye/internal/disk"
)

// ReplaceTable sets a dotted table of a user's file to a toml-tagged value, where it stood or else at the end.
// All other lines, and every comment, are kept. The file is replaced whole or not at all, and comes out as UTF-8.
func ReplaceTable(path, table string, value any) error {
	file, err := Read(path)
	if err != nil {
		return err
	}
	if err := file.Peek(&map[string]any{}); err != nil {
		return err
	}
	body, err := toml.Marshal(value)
	if err != nil {
		return err
	}
	edited := File{Name: path, Text: file.withTable(table, body)}
	if edited.Peek(&map[string]any{}) != nil {
		parent, _, _ := strings.Cut(table, ".")
		return file.errorAt(file.lineOf(table), "[%s] cannot be added to a table written in {braces}: write it as [%s] with one key a line", table, parent)
	}
	return replaceFile(path, edited.Text)
}

// statement is a run of whole lines that holds a header or a key with its value.
type statement struct {
	start, end int
	key        []string
	header     bool
	comment    string
}

func (f *File) statements() []statement {
	var (
		parser = unstable.Parser{KeepComments: true}
		found  []statement
		table  []string
	)
	for parser.Reset(f.Text); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.Comment {
			continue
		}
		s := statement{header: node.Kind != unstable.KeyValue}
		span := node.Raw
		if !s.header {
			s.key = slices.Clone(table)
		}
		for parts := node.Key(); parts.Next(); {
			s.key = append(s.key, strings.ToLower(string(parts.Node().Data)))
			if s.header {
				table, span = s.key, parts.Node().Raw
			}
		}
		if next := node.Next(); next != nil {
			s.comment = strings.TrimSpace(string(next.Data))
		}
		s.start, s.end = bytes.LastIndexByte(f.Text[:span.Offset], '\n')+1, int(span.Offset+span.Length)
		rest, _, ended := bytes.Cut(f.Text[s.end:], []byte("\n"))
		if s.end += len(rest); ended {
			s.end++
		}
		found = append(found, s)
	}
	return found
}

func (f *File) withTable(table string, body []byte) []byte {
	newline := "\n"
	if bytes.Contains(f.Text, []byte("\r\n")) {
		newline = "\r\n"
	}
	key := strings.Split(table, ".")
	fresh := (&File{Text: body}).underTable(table)
	var text []byte
	copied, place := 0, -1
	for _, s := range f.statements() {
		if !hasPrefix(s.key, key) {
			continue
		}
		text, copied = append(text, f.Text[copied:s.start]...), s.end
		if s.header && place < 0 {
			place = len(text)
		}
		if s.comment != "" {
			text = append(text, s.comment+newline...)
		}
	}
	text = append(text, f.Text[copied:]...)
	if place < 0 {
		if text = bytes.TrimRight(text, "\r\n"); len(text) > 0 {
			fresh = "\n\n" + fresh
		}
		place = len(text)
	}
	return slices.Insert(text, place, []byte(strings.ReplaceAll(fresh, "\n", newline))...)
}

// underTable rewrites a whole marshalled document as one table of another.
func (f *File) underTable(table string) string {
	text, copied := "["+table+"]\n", 0
	for _, s := range f.statements() {
		if s.header {
			name := s.start + len(f.Text[s.start:]) - len(bytes.TrimLeft(f.Text[s.start:], "["))
			text, copied = text+string(f.Text[copied:name])+table+".", name
		}
	}
	return text + string(f.Text[copied:])
}

// replaceFile follows a link, and keeps the file's permissions.
func replaceFile(path string, text []byte) error {
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	if err != nil {
		return err
	}
	if err := disk.WriteFile(path, text); err != nil {
		return fmt.Errorf("cannot save %s, which is unchanged: %w; keep it in a folder that you may write to", path, err)
	}
	return os.Chmod(path, old.Mode().Perm())
}
