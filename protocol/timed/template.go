package timed

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"handeye/display"
	"handeye/protocol"
)

var (
	// misnamed is a column's title in braces, or a name that lacks its closing one.
	misnamed    = regexp.MustCompile(`\{\pL[\pL\pN_ ()-]*\}|\{\pL[\pL\pN_]+`)
	placeholder = regexp.MustCompile(`\{\s*[\pL\pN_]+\s*\}`)
)

// template is text in which {names} stand for variables, or for what a session has counted.
type template string

// counters are the names that a text may use besides the variables.
func counters() []string {
	return []string{"key", "points", "total", "pay", "block", "blocks", "trial", "reaction_ms", "movement_ms"}
}

func (c *section) template(key string, usual any) template {
	raw := c.get(key, usual)
	v, ok := valueOf(raw)
	if raw != nil && !ok {
		c.complain(key, `must be text in quotes, like "this"`)
	}
	if len([]rune(v.text)) > protocol.MaxTextLength {
		c.complain(key, "is over %d characters: shorten it", protocol.MaxTextLength)
		return ""
	}
	if found := misnamed.FindString(placeholder.ReplaceAllString(v.text, "")); found != "" {
		c.complain(key, "has %.60q, which would be shown as it is: to use a variable, write {%.60s}", found, columnName(found))
	}
	texts, plain := &c.study.texts, placeholder.ReplaceAllString(v.text, "")
	texts.all = append(texts.all, plain)
	length := utf8.RuneCountInString(plain)
	if name := strings.ToLower(strings.Trim(v.text, "$[]%")); c.study.hasVariable(name) {
		c.study.remark(c.path+"."+key, "is shown as the word %q: to show that variable, write \"{%s}\"", v.text, name)
	}
	for _, name := range template(v.text).names() {
		if counter := strings.Replace(name, "_time", "", 1); slices.Contains(counters(), counter) && !c.study.hasVariable(name) {
			c.complain(key, "has {%s}, which is not a variable: write {%s}", name, counter)
		} else if variable := c.variable(key, name); variable != nil {
			length += texts.include(variable)
		}
	}
	if length > display.MaxCharacters && !c.study.file.Stored {
		c.complain(key, "could have %d characters with its variables filled in, too many for a screen: keep to %d", length, display.MaxCharacters)
	}
	return template(v.text)
}

// include notes that a variable's values may be read, and returns the length of the longest.
func (x *texts) include(v *variable) int {
	if _, known := x.longest[v]; !known {
		longest := 0
		for _, possible := range v.possible() {
			x.all, longest = append(x.all, possible.words()), max(longest, utf8.RuneCountInString(possible.words()))
		}
		x.longest[v] = longest
	}
	return x.longest[v]
}

// names lists the variables that it uses, as often as it does.
func (t template) names() (names []string) {
	for _, found := range placeholder.FindAllString(string(t), -1) {
		if !slices.Contains(counters(), nameIn(found)) {
			names = append(names, nameIn(found))
		}
	}
	return names
}

// remarkOnEmptyCells points to a cell that may have been forgotten, and leaves a participant nothing to read.
func (c *section) remarkOnEmptyCells(text template) {
	names, isEmpty := text.names(), func(cell value) bool { return cell.text == "" }
	for _, v := range c.study.variables {
		if v.source == nil || !slices.Contains(names, v.name) {
			continue
		}
		if first := slices.IndexFunc(v.values, isEmpty); first >= 0 {
			more := ""
			if count := len(v.values) - len(slices.DeleteFunc(slices.Clone(v.values), isEmpty)); count > 1 {
				more = fmt.Sprintf(", and in %d more of its rows", count-1)
			}
			c.study.remark(c.path, "shows an empty cell in %s%s", v.origin(first), more)
		}
	}
}

func nameIn(placeholder string) string {
	return strings.ToLower(strings.Trim(placeholder, "{} \t\r\n"))
}

// fill puts in what each name stands for.
func (t template) fill(meaning func(name string) string) string {
	return placeholder.ReplaceAllStringFunc(string(t), func(found string) string { return meaning(nameIn(found)) })
}
