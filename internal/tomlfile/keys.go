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
	depth    int
	infinite bool
}

// entries lists the file's keys in order, as far as it can be parsed. It ends with the first that is past a limit.
func (f *File) entries() []entry {
	if f.listed != nil {
		return f.listed
	}
	var (
		parser unstable.Parser
		found  []entry
		table  []string
		lines  = lineCounter{text: f.Text, line: 1}
		visit  func(node *unstable.Node, parent []string) (within bool)
	)
	visit = func(node *unstable.Node, parent []string) bool {
		e := entry{key: slices.Clone(parent)}
		for parts := node.Key(); parts.Next(); {
			e.key = append(e.key, strings.ToLower(string(parts.Node().Data)))
			e.line = lines.at(int(parts.Node().Raw.Offset))
		}
		if e.depth = len(e.key); node.Kind == unstable.KeyValue {
			e.depth, e.infinite = e.depth+depthOf(node.Value()), holdsNonFinite(node.Value())
		} else {
			table = e.key
		}
		found = append(found, e)
		within := f.Stored || e.depth <= MaxDepth && len(found) <= maxKeys
		if node.Kind == unstable.KeyValue && node.Value().Kind == unstable.InlineTable {
			for children := node.Value().Children(); within && children.Next(); {
				within = visit(children.Node(), e.key)
			}
		}
		return within
	}
	parser.Reset(f.Text)
	for within := true; within && parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			within = visit(node, table)
		} else {
			within = visit(node, nil)
		}
	}
	f.listed = found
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
			f.Require(false, strings.Join(e.key, "."), "must be an ordinary number, not inf or nan")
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
