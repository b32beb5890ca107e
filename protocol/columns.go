package protocol

import (
	"cmp"
	"iter"
	"math"
	"reflect"
	"strconv"
)

// Column is one column of trials.csv.
type Column struct {
	Name string `json:"name"`
	// Decimals is how many places a float is written to, or -1 for as many as it has.
	Decimals int    `json:"decimals,omitempty"`
	Meaning  string `json:"meaning"`
}

// Unknown is the value of a float that could not be measured. It is written as an empty cell.
func Unknown[T ~float64]() T { return T(math.NaN()) }

// Columns reads the tags of a trial's struct. Embedded structs are flattened. A field may be a string, a bool, an
// int, a float, or a slice of those whose columns are numbered from 1. Such a slice must be as long on every trial as
// it is here. A float with no decimals is written in full, and a field with no column keeps its own name:
//
//	Hit   bool    `column:"hit" doc:"The touch was in time and on target"`
//	Error float64 `column:"error_cm" decimals:"3" doc:"From the target to the touch"`
func Columns(trial any) []Column {
	var columns []Column
	eachCell(reflect.ValueOf(trial), func(field reflect.StructField, index int, value reflect.Value) {
		tag := field.Tag
		name := cmp.Or(tag.Get("column"), field.Name)
		if index > 0 {
			name += "_" + strconv.Itoa(index)
		}
		decimals, err := strconv.Atoi(tag.Get("decimals"))
		if err != nil && value.CanFloat() {
			decimals = -1
		}
		columns = append(columns, Column{Name: name, Decimals: decimals, Meaning: tag.Get("doc")})
	})
	return columns
}

// Row is a trial whose columns depend on the protocol, given straight as Cells would return it.
type Row []any

// Cells returns a trial's values in the order of Columns: each a string, a bool, an int64, a float64, or nil if unknown.
func Cells(trial any) []any {
	if row, ok := trial.(Row); ok {
		return row
	}
	cells := make([]any, 0, 64)
	eachCell(reflect.ValueOf(trial), func(_ reflect.StructField, _ int, value reflect.Value) {
		var cell any
		switch {
		case value.Kind() == reflect.String:
			cell = value.String()
		case value.Kind() == reflect.Bool:
			cell = value.Bool()
		case value.CanInt():
			cell = value.Int()
		case value.CanUint():
			cell = int64(value.Uint())
		case !math.IsNaN(value.Float()):
			cell = value.Float()
		}
		cells = append(cells, cell)
	})
	return cells
}

func eachCell(trial reflect.Value, visit func(field reflect.StructField, index int, value reflect.Value)) {
	for field, value := range reflect.Indirect(trial).Fields() {
		switch {
		case field.Anonymous:
			eachCell(value, visit)
		case value.Kind() == reflect.Slice:
			for i := range value.Len() {
				visit(field, i+1, value.Index(i))
			}
		default:
			visit(field, 0, value)
		}
	}
}

// Table is a further CSV file of a session, derived afresh at the end of each sitting.
type Table struct {
	Name    string
	Columns []Column
	// Rows yields structs tagged as for Columns. It may reuse one.
	Rows iter.Seq[any]
}

// Tabulator is a Task that offers tables besides its trials.
type Tabulator interface {
	Tables() []Table
}
