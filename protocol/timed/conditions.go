package timed

import (
	"math"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"handeye/internal/table"
	"handeye/protocol"
)

// exactBelow is where a float64 begins to change the digits of a whole number.
const exactBelow = 1 << 53

// readTable makes a variable of each column of the conditions table. Its rows are the levels of one factor.
func (s *Study) readTable(design *section) bool {
	name, sheet := design.word("table", nil), design.word("sheet", nil)
	if name == "" {
		return true
	}
	options := table.Options{Sheet: sheet, MaxCells: maxTableCells}
	if s.file.Stored {
		options.MaxCells = 0
	}
	content, err := s.read(name)
	var conditions *table.Table
	if err == nil {
		conditions, err = table.Parse(name, content, options)
	}
	switch {
	case err != nil:
		design.complain("table", "cannot be read: %v", err)
	case conditions.Rows() == 0 || conditions.Rows() > protocol.MaxTrials || len(conditions.Columns) > maxEntries:
		design.complain("table", "has %d rows and %d columns: give it a row of up to %d names, then 1 to %d conditions",
			conditions.Rows(), len(conditions.Columns), maxEntries, protocol.MaxTrials)
	default:
		for _, column := range conditions.Columns {
			s.readColumn(design, conditions, column)
		}
		return true
	}
	return false
}

func (s *Study) readColumn(design *section, conditions *table.Table, column *table.Column) {
	v := &variable{name: columnName(column.Name), key: "design.table", source: conditions}
	if len(s.variables) > 0 {
		v.kind, v.leader = following, s.variables[0]
	}
	if !isName(v.name) {
		design.complain("table", "has a column called %.60q: give each column a short name that begins with a letter, in a row above the conditions", column.Name)
	}
	// A column is numbers only if all its cells are, so that texts such as 007 and 1e3 stay as they were written.
	numbers, allNumbers := make([]float64, conditions.Rows()), true
	for row := range numbers {
		var err error
		if numbers[row], err = column.Number(row); err != nil {
			numbers[row], allNumbers = math.NaN(), false
		}
	}
	for row, number := range numbers {
		text, err := column.Text(row)
		if err != nil {
			design.complain("table", "cannot be read: %v", err)
		}
		cell := value{text: text, number: number, numeric: !math.IsNaN(number)}
		if cell.numeric && allNumbers && !hasLeadingZero(text) && math.Abs(number) < exactBelow {
			// A workbook stores a number, and not the way that it was typed.
			if cell = numberValue(number); !strings.HasSuffix(strings.ToLower(conditions.Name), ".xlsx") {
				cell.written = text
			}
		}
		v.values = append(v.values, cell)
	}
	s.addVariable(v)
}

func hasLeadingZero(text string) bool {
	return len(text) > 1 && text[0] == '0' && unicode.IsDigit(rune(text[1]))
}

// columnName turns "Target X (cm)" into target_x_cm.
func columnName(title string) string {
	words := strings.FieldsFunc(norm.NFKC.String(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.ToLower(strings.Join(words, "_"))
}
