package report

import (
	"math"
	"slices"
)

// cells is one column of a session's table. A study has millions, so each takes a byte if the column has few
// different values, and otherwise eight if it is a number.
type cells struct {
	// values has each different one if there are codes, and otherwise each row's, unless there are numbers.
	values  []any
	codes   []uint8
	numbers []float64
}

func newCells(rows [][]any, place int) *cells {
	if c := coded(rows, place); c != nil {
		return c
	}
	c := &cells{}
	if slices.ContainsFunc(rows, func(row []any) bool { _, isText := row[place].(string); return isText }) {
		for _, row := range rows {
			c.values = append(c.values, row[place])
		}
		return c
	}
	c.numbers = make([]float64, len(rows))
	for i, row := range rows {
		c.numbers[i] = numberOf(row[place])
	}
	return c
}

// coded returns nil if the column has too many different values.
func coded(rows [][]any, place int) *cells {
	type key struct {
		text   string
		number uint64
	}
	c, codes := &cells{codes: make([]uint8, len(rows))}, map[key]uint8{}
	var last key
	for i, row := range rows {
		text, _ := row[place].(string)
		own := key{text, math.Float64bits(numberOf(row[place]))}
		if i > 0 && own == last {
			c.codes[i] = c.codes[i-1]
			continue
		}
		code, seen := codes[own]
		if !seen && len(c.values) > math.MaxUint8 {
			return nil
		} else if !seen {
			code = uint8(len(c.values))
			codes[own], c.values = code, append(c.values, row[place])
		}
		c.codes[i], last = code, own
	}
	return c
}

// value is nil in a column of numbers alone.
func (c *cells) value(row int) any {
	switch {
	case c == nil || c.numbers != nil:
		return nil
	case c.codes != nil:
		return c.values[c.codes[row]]
	}
	return c.values[row]
}

func (c *cells) number(row int) float64 {
	if c != nil && c.numbers != nil {
		return c.numbers[row]
	}
	return numberOf(c.value(row))
}

// numberOf is NaN for an unknown or a text.
func numberOf(cell any) float64 {
	switch value := cell.(type) {
	case float64:
		return value
	case int64:
		return float64(value)
	case bool:
		if value {
			return 1
		}
		return 0
	}
	return math.NaN()
}
