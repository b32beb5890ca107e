package export

import (
	"iter"
	"math"
	"slices"
	"strings"

	"handeye/protocol"
)

// kind is a column's type, as the dictionary names it.
type kind string

const (
	boolean kind = "boolean"
	integer kind = "integer"
	number  kind = "number"
	text    kind = "text"
)

const (
	// exact writes as many decimals as it takes to read the same float back.
	exact       = -1
	nanoseconds = 9
)

// column is one of any table. A cell is a string, a bool, an int64, a float64, or nil if unknown.
type column struct {
	protocol.Column
	kind kind
}

func newColumn(name string, of kind, meaning string) column {
	return column{protocol.Column{Name: name, Decimals: exact, Meaning: meaning}, of}
}

func seconds(name, meaning string) column {
	return column{protocol.Column{Name: name, Decimals: nanoseconds, Meaning: meaning}, number}
}

// axes gives a column for each letter, which takes the place of the star.
func axes(pattern, letters, meaning string) (columns []column) {
	for _, letter := range letters {
		columns = append(columns, newColumn(strings.Replace(pattern, "*", string(letter), 1), number, meaning))
	}
	return columns
}

// typed gives a task's columns the narrowest types that hold its rows, and meanings that stand alone.
func typed(declared []protocol.Column, rows iter.Seq[[]any]) []column {
	columns := make([]column, len(declared))
	like := ""
	for i, c := range declared {
		if rest, refers := strings.CutPrefix(c.Meaning, "The same"); refers && like != "" {
			c.Meaning = "As " + like + rest
		} else {
			like = c.Name
		}
		columns[i].Column = c
	}
	for row := range rows {
		for i, cell := range row {
			columns[i].kind = columns[i].kind.with(kindOf(cell))
		}
	}
	return columns
}

func kindOf(cell any) kind {
	switch cell.(type) {
	case nil:
		return ""
	case bool:
		return boolean
	case int64:
		return integer
	case float64:
		return number
	}
	return text
}

// with returns the kind that holds the values of both.
func (k kind) with(other kind) kind {
	if k == other {
		return k
	}
	order := []kind{"", boolean, integer, number, text}
	return order[max(slices.Index(order, k), slices.Index(order, other))]
}

// stored takes a column in which nothing is known for one of floats, as only those can be unknown.
func (c column) stored() kind {
	if c.kind == "" {
		return number
	}
	return c.kind
}

// unit reads the end of the column's name.
func (c column) unit() string {
	for _, ending := range []string{"deg_s", "rad_s", "cm_s", "m_s", "m_s2", "ns", "ms", "s", "cm", "m", "deg", "hz", "bits", "px"} {
		if strings.HasSuffix(c.Name, "_"+ending) {
			return strings.NewReplacer("_s2", "/s^2", "_", "/", "hz", "Hz").Replace(ending)
		}
	}
	return ""
}

// after puts a task's columns after ours. One that the task calls as we do gets the prefix task_.
func after(ours, theirs []column) []column {
	all, taken := slices.Clone(ours), names{}
	for _, c := range ours {
		taken.claim(c.Name, "")
	}
	for _, c := range theirs {
		if taken[strings.ToLower(c.Name)] {
			c.Name = "task_" + c.Name
		}
		c.Name = taken.claim(c.Name, "_")
		all = append(all, c)
	}
	return all
}

// known is the cell of a float.
func known(value float64) any {
	if math.IsNaN(value) {
		return nil
	}
	return value
}

// cellsOf yields the rows of a task's further table.
func cellsOf(table protocol.Table) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		for row := range table.Rows {
			if !yield(protocol.Cells(row)) {
				return
			}
		}
	}
}
