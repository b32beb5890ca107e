package sessions

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	usertable "handeye/internal/table"
	"handeye/protocol"
	"handeye/sessions/journal"
)

// stampColumns end every table of a session, so that no row can travel without them.
func stampColumns() []protocol.Column {
	return []protocol.Column{
		{Name: "simulated", Meaning: "No person made this data"},
		{Name: "sitting", Meaning: "From 1; each resume begins another"},
		{Name: "overrides", Meaning: "The rig's failures in spite of which the data was collected: sync, geometry"},
	}
}

func stamps(session *journal.Session, sitting *journal.Sitting) []any {
	return []any{session.Simulated != nil, int64(sitting.Number), strings.Join(sitting.Overrides, " ")}
}

// table formats rows as CSV into a buffer.
type table struct {
	bytes.Buffer
	columns []protocol.Column
	csv     *csv.Writer
	fields  []string
	rows    int
}

// newTable begins with the header.
func newTable(columns []protocol.Column) *table {
	t := &table{columns: columns}
	t.csv = csv.NewWriter(&t.Buffer)
	for _, column := range columns {
		t.fields = append(t.fields, column.Name)
	}
	t.addFields()
	return t
}

func (t *table) addRow(cells []any) {
	t.fields, t.rows = t.fields[:0], t.rows+1
	for i, cell := range cells {
		t.fields = append(t.fields, FormatCell(cell, t.columns[i].Decimals))
	}
	t.addFields()
}

func (t *table) addFields() {
	_ = t.csv.Write(t.fields) // a bytes.Buffer never fails
	t.csv.Flush()
}

// FormatCell gives a value as trials.csv does.
func FormatCell(cell any, decimals int) string {
	if text, isText := cell.(string); isText {
		return usertable.Inert(text)
	}
	var room [32]byte
	return string(AppendCell(room[:0], cell, decimals))
}

// AppendCell appends what FormatCell gives.
func AppendCell(into []byte, cell any, decimals int) []byte {
	switch value := cell.(type) {
	case nil:
		return into
	case bool:
		if value {
			return append(into, '1')
		}
		return append(into, '0')
	case int64:
		return strconv.AppendInt(into, value, 10)
	case float64:
		return AppendNumber(into, value, decimals)
	}
	return append(into, usertable.Inert(fmt.Sprint(cell))...)
}

// AppendNumber rounds to so many decimals, or with -1 gives as many as it takes. Zero has no sign.
func AppendNumber(into []byte, value float64, decimals int) []byte {
	if decimals <= 0 || decimals > 15 {
		return appendRounded(into, value, decimals)
	}
	// Whole numbers are quicker to write. The product rounds as the value does, unless it is within its own
	// error of a tie.
	scale := math.Pow10(decimals)
	scaled := math.Abs(value) * scale
	whole := math.Floor(scaled + 0.5)
	if !(scaled < 1<<50 && math.Abs(scaled-whole) < 0.5-scaled*0x1p-51) {
		return appendRounded(into, value, decimals)
	}
	if value < 0 && whole > 0 {
		into = append(into, '-')
	}
	into = strconv.AppendUint(into, uint64(whole)/uint64(scale), 10)
	point := len(into)
	into = strconv.AppendUint(into, uint64(scale)+uint64(whole)%uint64(scale), 10) // its leading 1 keeps the zeros
	into[point] = '.'
	return into
}

func appendRounded(into []byte, value float64, decimals int) []byte {
	out := strconv.AppendFloat(into, value, 'f', decimals, 64)
	if text := out[len(into):]; (decimals >= 0 || value == 0) && text[0] == '-' && len(bytes.Trim(text, "-0.")) == 0 {
		return append(into, text[1:]...)
	}
	return out
}

// WriteTable writes a derived table as CSV. Its rows span sittings, so it carries only the first stamp.
func WriteTable(out io.Writer, derived protocol.Table, simulated bool) error {
	t := newTable(slices.Concat(derived.Columns, stampColumns()[:1]))
	for row := range derived.Rows {
		t.addRow(append(slices.Clip(protocol.Cells(row)), simulated))
	}
	_, err := t.WriteTo(out)
	return err
}
