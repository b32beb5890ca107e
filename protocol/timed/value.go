package timed

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// value is what a variable holds on one trial. A number has its text too.
type value struct {
	text    string
	number  float64
	numeric bool
	// written is a table's own spelling of a number, such as 1.50.
	written string
}

// words returns what a participant reads.
func (v value) words() string { return cmp.Or(v.written, v.text) }

func numberValue(x float64) value {
	return value{text: strconv.FormatFloat(x, 'f', -1, 64), number: x, numeric: true}
}

// valueOf converts a TOML number, text or truth.
func valueOf(raw any) (value, bool) {
	switch raw := raw.(type) {
	case int:
		return numberValue(float64(raw)), true
	case int64:
		return numberValue(float64(raw)), true
	case float64:
		return numberValue(raw), !math.IsNaN(raw - raw)
	case string:
		return value{text: raw}, true
	case bool:
		return value{text: strconv.FormatBool(raw)}, true
	}
	return value{}, false
}

// values holds one trial's, in the order of the study's variables.
type values []value

// number is a setting that is either constant, or a variable times 1 or -1.
type number struct {
	factor   float64
	variable *variable
}

func (n number) of(trial values) float64 {
	if n.variable == nil {
		return n.factor
	}
	return n.factor * trial[n.variable.index].number
}

// extremes returns the least and the most that it can be.
func (n number) extremes() (least, most float64) {
	if n.variable == nil {
		return n.factor, n.factor
	}
	least, most = math.Inf(1), math.Inf(-1)
	for _, v := range n.variable.possible() {
		least, most = min(least, n.factor*v.number), max(most, n.factor*v.number)
	}
	return least, most
}

var reference = regexp.MustCompile(`^\s*(-?)\{\s*([^{}\s]+)\s*\}\s*$`)

// number reads a number or "{variable}". Every value that the variable can take must be within the range.
func (c *section) number(key string, usual any, within span) number {
	if raw := c.get(key, usual); raw != nil {
		return c.numberFrom(key, raw, within)
	}
	return number{}
}

func (c *section) numberFrom(key string, raw any, within span) number {
	text, isText := raw.(string)
	if !isText {
		return number{factor: c.fixedFrom(key, raw, within)}
	}
	n, parts := number{factor: 1}, reference.FindStringSubmatch(text)
	if parts == nil {
		c.complain(key, `is %.60q: write %v with no quotes or unit, or a variable's name in braces like "{name}"`, text, within)
		return number{factor: within.low}
	}
	if parts[1] != "" {
		n.factor = -1
	}
	if n.variable = c.variable(key, parts[2]); n.variable == nil {
		return number{factor: within.low}
	}
	if within.whole && n.variable.kind == jittered && n.variable.values == nil {
		c.complain(key, "needs whole numbers: add step = 1 to variables.%s", n.variable.name)
	}
	c.checkValues(key, n.variable, func(v value) string {
		if !v.numeric {
			return "use " + within.String() + ", with no unit, quotes or thousands separator"
		}
		if !within.holds(n.factor * v.number) {
			return "use " + within.String()
		}
		return ""
	})
	return n
}

// variable finds a variable that a setting depends on.
func (c *section) variable(key, name string) *variable {
	v, ok := named(c, key, strings.Trim(name, "{} "), "variables", c.study.variables)
	if ok {
		v.used = true
	}
	return v
}

// grouping finds a variable by whose values trials are told apart.
func (c *section) grouping(key, name string) *variable {
	v := c.variable(key, name)
	if v != nil {
		c.remarkOnCase(key, v)
	}
	return v
}

// checkValues complains of the first few values of a variable for which judge gives a remedy.
func (c *section) checkValues(key string, v *variable, judge func(value) string) {
	const enough = 5
	found := 0
	for i, possible := range v.possible() {
		if remedy := judge(possible); remedy != "" {
			c.complain(key, "would be %.60q, from %s: %s", possible.text, v.origin(i), remedy)
			if found++; found == enough || v.source == nil {
				return
			}
		}
	}
}

// word is a setting that is either constant text, or a variable's.
type word struct {
	constant string
	variable *variable
}

func (w word) of(trial values) string {
	if w.variable == nil {
		return w.constant
	}
	return trial[w.variable.index].text
}

// wordFrom reads text or "{variable}", and gives judge each text that it can be.
func (c *section) wordFrom(key string, raw any, judge func(text string) (remedy string)) word {
	v, ok := valueOf(raw)
	if parts := reference.FindStringSubmatch(v.text); parts != nil && parts[1] == "" {
		w := word{variable: c.variable(key, parts[2])}
		if w.variable != nil {
			c.checkValues(key, w.variable, func(v value) string { return judge(v.text) })
		}
		return w
	}
	if !ok {
		c.complain(key, `must be text in quotes, like "this"`)
	} else if remedy := judge(v.text); remedy != "" {
		c.complain(key, "is %.60q: %s", v.text, remedy)
	}
	return word{constant: v.text}
}

// describe words the values of some variables, for a message.
func describe(trial values, variables []*variable) string {
	var parts []string
	for _, v := range variables {
		if v == nil {
			continue
		}
		if part := fmt.Sprintf("%s = %s", v.name, trial[v.index].text); !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		return ""
	}
	return " when " + strings.Join(parts, ", ")
}
