package tomlfile

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// entry is a key or a table header, where it stands in the file.
type entry struct {
	key      []string
	line     int
	header   bool
	infinite bool
}

// entries lists the file's keys in order, as far as it can be parsed.
func (f *File) entries() []entry {
	var (
		parser unstable.Parser
		found  []entry
		table  []string
		lines  = lineCounter{text: f.Text, line: 1}
		visit  func(node *unstable.Node, parent []string)
	)
	visit = func(node *unstable.Node, parent []string) {
		e := entry{key: slices.Clone(parent), header: node.Kind != unstable.KeyValue}
		for parts := node.Key(); parts.Next(); {
			e.key = append(e.key, strings.ToLower(string(parts.Node().Data)))
			e.line = lines.at(int(parts.Node().Raw.Offset))
		}
		e.infinite = !e.header && holdsNonFinite(node.Value())
		found = append(found, e)
		if e.header {
			table = e.key
		} else if node.Value().Kind == unstable.InlineTable {
			for children := node.Value().Children(); children.Next(); {
				visit(children.Node(), e.key)
			}
		}
	}
	for parser.Reset(f.Text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			visit(node, table)
		} else {
			visit(node, nil)
		}
	}
	return found
}

// lineCounter turns rising offsets into line numbers in one pass.
type lineCounter struct {
	text         []byte
	offset, line int
}

func (c *lineCounter) at(offset int) int {
	for ; c.offset < offset; c.offset++ {
		if c.text[c.offset] == '\n' {
			c.line++
		}
	}
	return c.line
}

func holdsNonFinite(value *unstable.Node) bool {
	if value.Kind == unstable.Array {
		for children := value.Children(); children.Next(); {
			if holdsNonFinite(children.Node()) {
				return true
			}
		}
	}
	return value.Kind == unstable.Float && strings.Contains(string(value.Data), "n")
}

func (f *File) refuseNonFinite() {
	for _, e := range f.entries() {
		if e.infinite {
			f.problems = append(f.problems, f.errorAt(e.line, "%s must be an ordinary number, not inf or nan", strings.Join(e.key, ".")))
		}
	}
}

// lineOf returns the line of a dotted key, else that of the nearest table that would hold it, else 0.
func (f *File) lineOf(dotted string) int {
	key := strings.Split(dotted, ".")
	line, matched := 0, 0
	for _, e := range f.entries() {
		if len(e.key) > matched && hasPrefix(key, e.key) {
			line, matched = e.line, len(e.key)
		}
	}
	return line
}

// keyOnLine returns the full key on a line: the one that ends as hint does or, with no hint, the first.
func (f *File) keyOnLine(line int, hint []string) []string {
	for _, e := range f.entries() {
		if e.line == line && (len(hint) == 0 || strings.EqualFold(e.key[len(e.key)-1], hint[len(hint)-1])) {
			return e.key
		}
	}
	return hint
}

// Has reports whether the file itself sets a dotted key or something within it.
func (f *File) Has(dotted string) bool {
	key := strings.Split(dotted, ".")
	return slices.ContainsFunc(f.entries(), func(e entry) bool { return hasPrefix(e.key, key) })
}

func hasPrefix(key, prefix []string) bool {
	return len(key) >= len(prefix) && slices.Equal(key[:len(prefix)], prefix)
}

// KeysOf lists the keys of a top-level table in lower case, in the order in which the file first names them.
func (f *File) KeysOf(table string) (keys []string) {
	seen := map[string]bool{}
	for _, e := range f.entries() {
		if len(e.key) > 1 && e.key[0] == table && !seen[e.key[1]] {
			keys, seen[e.key[1]] = append(keys, e.key[1]), true
		}
	}
	return keys
}
