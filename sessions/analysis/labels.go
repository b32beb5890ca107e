package analysis

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"handeye/internal/table"
)

// labels numbers the distinct values of a column. Values that differ only in letter case, letter width or a final
// full stop are one, and in a numeric column so are 1, 01 and 1.0.
type labels struct {
	column *table.Column
	// absent is the only name, if there is no column.
	absent  string
	numeric bool
	most    int

	names []string
	// numbers holds NaN for a name that is not a number.
	numbers       []float64
	byCell, byKey map[string]int32
	respelled     int
}

// mostRespelled is how many of a column's other spellings get a note.
const mostRespelled = 100

func (r *reading) label(l *labels, row int) int32 {
	if l.column == nil {
		if l.names == nil {
			l.names = []string{l.absent}
		}
		return 0
	}
	cell := l.column.Cell(row)
	if index, seen := l.byCell[cell]; seen {
		return index
	}
	name, err := l.column.Text(row)
	r.fail(err)
	if name == "" || l.numeric && l.column.Missing(row) {
		r.fail(l.column.Errorf(row, "the value is missing: every trial needs one, so fill it in, or delete the row if it is not a trial"))
	}
	// A line break or an escape code would pass for part of a report.
	if strings.ContainsFunc(name, unicode.IsControl) {
		r.fail(l.column.Errorf(row, "%.40q holds a line break or another control character: remove it", name))
	}
	number := math.NaN()
	if parsed, err := l.column.Number(row); err == nil && l.numeric {
		number, name = parsed, strconv.FormatFloat(parsed, 'f', -1, 64)
	}
	index := l.intern(name, number)
	if l.names[index] != name && l.respelled < mostRespelled {
		l.respelled++
		r.study.note("In column %q, %q is read as %q.", l.column.Name, name, l.names[index])
	}
	if len(l.names) > l.most {
		r.fail(l.column.Errorf(row, "%.40q makes more than %d different values: is this the right column? Name another with --column", name, l.most))
	}
	if len(l.byCell) < 2*l.most {
		l.byCell[cell] = index
	}
	return index
}

func (l *labels) intern(name string, number float64) int32 {
	if l.byKey == nil {
		l.byCell, l.byKey = map[string]int32{}, map[string]int32{}
	}
	key := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(name)), ".")
	index, seen := l.byKey[key]
	if !seen {
		index = int32(len(l.names))
		l.byKey[key], l.names, l.numbers = index, append(l.names, strings.Clone(name)), append(l.numbers, number) // or it would keep the table in memory
	}
	return index
}
