package timed

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"handeye/internal/tomlfile"
)

var namePattern = regexp.MustCompile(`^\pL[\pL\pN_]*$`)

func isName(name string) bool {
	return namePattern.MatchString(name) && utf8.RuneCountInString(name) <= 60
}

// section reads one table of the file. It writes the defaults that it uses into the table, and remembers which keys
// it was asked for, so that any others can be refused.
type section struct {
	study      *Study
	path, name string
	table      map[string]any
	known      []string
}

func (s *Study) section(path string, table map[string]any) *section {
	return &section{study: s, path: path, table: table}
}

// entries returns the named tables within a table, in the order of the file where that matters.
func (s *Study) entries(path string, table map[string]any, example string) (found []*section) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		switch entry, isTable := table[name].(map[string]any); {
		case !isName(name):
			s.complain(path+"."+name, "cannot be a name: begin with a letter, and use up to 60 letters, digits and _")
		case !isTable:
			s.complain(path+"."+name, "must be a table, such as %s = { %s }", name, example)
		default:
			found = append(found, &section{study: s, path: path + "." + name, name: name, table: entry})
		}
	}
	position := func(c *section) int64 {
		number, _ := c.table[positionKey].(int64)
		return number
	}
	slices.SortStableFunc(found, func(a, b *section) int { return cmp.Compare(position(a), position(b)) })
	return found
}

func (c *section) complain(key, format string, args ...any) {
	c.study.complain(strings.TrimSuffix(c.path+"."+key, "."), format, args...)
}

// get returns a key's value, or else the default, which may be nil.
func (c *section) get(key string, usual any) any {
	c.known = append(c.known, key)
	if c.table[key] == nil && usual != nil {
		c.table[key] = usual
	}
	return c.table[key]
}

func (c *section) has(key string) bool { return c.get(key, nil) != nil }

// require complains unless the key is there.
func (c *section) require(key, example string) bool {
	if !c.has(key) {
		c.complain("", "lacks %s: add it, as in %s = %s", key, key, example)
	}
	return c.has(key)
}

// close refuses the keys that nothing asked for.
func (c *section) close() {
	slices.Sort(c.known)
	c.known = slices.Compact(c.known)
	for _, key := range slices.Sorted(maps.Keys(c.table)) {
		if key == positionKey && c.hasPosition() || slices.Contains(c.known, key) {
			continue
		}
		stem, _, _ := strings.Cut(key, "_")
		if withUnit := c.knownAs(key); withUnit != "" {
			c.complain(key, "needs its unit: write %s", withUnit)
		} else if ours := c.knownAs(ourWord(stem)); ours != "" {
			c.complain(key, "is not a key here: write %s", ours)
		} else {
			c.complain(key, "is not a key here: %s", tomlfile.Suggest(key, c.known))
		}
	}
}

// hasPosition tells an entry's place in its table from a place on the screen under the wrong key.
func (c *section) hasPosition() bool {
	_, whole := c.table[positionKey].(int64)
	return c.name != "" && (c.study.file.Stored || whole && !strings.HasPrefix(c.path, "stimuli."))
}

// knownAs lists the keys that are a stem, with or without a unit.
func (c *section) knownAs(stem string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(c.known), func(known string) bool { return !strings.HasPrefix(known+"_", stem+"_") }), " or ")
}

// ourWord translates the stem of a key as other programs have it.
func ourWord(stem string) string {
	return map[string]string{
		"duration": "for", "onset": "on", "start": "on", "position": "at", "pos": "at", "x": "at", "y": "at", "diameter": "size",
		"min": "from", "max": "to", "trials": "repeats", "reps": "repeats", "conditions": "table", "timeout": "give_up", "feedback": "say",
	}[stem]
}

// word returns plain text. With choices, it is one of them or else empty.
func (c *section) word(key string, usual any, choices ...string) string {
	raw := c.get(key, usual)
	text, ok := raw.(string)
	switch {
	case raw == nil:
	case !ok:
		c.complain(key, `must be text in quotes, like "this"`)
	case len(choices) == 0:
		return text
	case slices.Contains(choices, strings.ToLower(text)):
		return strings.ToLower(text)
	default:
		c.complain(key, "is %.60q: %s", text, tomlfile.Suggest(text, choices))
	}
	return ""
}

// list returns a key's entries. A single value is a list of one.
func (c *section) list(key string) []any {
	switch raw := c.get(key, nil).(type) {
	case nil:
		return nil
	case []any:
		return raw
	default:
		return []any{raw}
	}
}

// names returns a list of words in lower case.
func (c *section) names(key string) (names []string) {
	for _, raw := range c.list(key) {
		if v, ok := valueOf(raw); ok && !strings.Contains(strings.Trim(v.text, ","), ",") {
			names = append(names, strings.ToLower(v.text))
		} else {
			c.complain(key, `must be a name in quotes, or a list of them like ["this", "that"]`)
		}
	}
	return names
}

func (c *section) flag(key string, usual bool) bool {
	yes, ok := c.get(key, usual).(bool)
	if !ok {
		c.complain(key, "must be true or false, with no quotes")
	}
	return yes
}

// span is the range of a number.
type span struct {
	low, high float64
	whole     bool
}

func (r span) holds(x float64) bool {
	return x >= r.low && x <= r.high && (!r.whole || x == math.Round(x))
}

func (r span) String() string {
	kind := "a number"
	if r.whole {
		kind = "a whole number"
	}
	return fmt.Sprintf("%s from %s to %s", kind, numberValue(r.low).text, numberValue(r.high).text)
}

// fixed returns a number that cannot be a variable. After a mistake, it is the lowest of its range.
func (c *section) fixed(key string, usual any, within span) float64 {
	if raw := c.get(key, usual); raw != nil {
		return c.fixedFrom(key, raw, within)
	}
	return 0
}

func (c *section) fixedFrom(key string, raw any, within span) float64 {
	v, ok := valueOf(raw)
	switch {
	case !ok || !v.numeric:
		c.complain(key, "must be %v, with no quotes or unit", within)
	case !within.holds(v.number):
		c.complain(key, "is %s: use %v", v.text, within)
	default:
		return v.number
	}
	return within.low
}

func (c *section) count(key string, usual any, low, high int) int {
	return int(c.fixed(key, usual, span{float64(low), float64(high), true}))
}

// unit returns which of the units a quantity is given in, as in size_deg, or "" if it is not given.
func (c *section) unit(stem string, units ...string) (found string) {
	for _, unit := range units {
		if !c.has(stem + "_" + unit) {
			continue
		}
		if found != "" {
			c.complain(stem+"_"+unit, "cannot stand beside %s_%s: keep one", stem, found)
		}
		found = cmp.Or(found, unit)
	}
	return found
}

// named looks an entry up, and complains at the key if there is none.
func named[T interface{ label() string }](c *section, key, name, kind string, among []T) (found T, ok bool) {
	var names []string
	for _, entry := range among {
		if entry.label() == strings.ToLower(name) {
			return entry, true
		}
		names = append(names, entry.label())
	}
	remedy := "define it under [" + kind + "]"
	if len(names) > 0 {
		remedy = tomlfile.Suggest(name, names)
	}
	c.complain(key, "names %.60q, which is not among the %s: %s", name, kind, remedy)
	return found, false
}
