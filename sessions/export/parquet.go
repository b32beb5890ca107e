package export

import (
	"cmp"
	"strings"

	"github.com/parquet-go/parquet-go"

	"handeye/sessions"
)

const (
	// rowsPerGroup bounds what each open table holds in memory.
	rowsPerGroup = 1 << 17
	rowsPerWrite = 256
)

// parquetSink keeps every float whole and every text as it was typed: nothing opens Parquet as formulas.
type parquetSink struct {
	out     *file
	writer  *parquet.GenericWriter[any]
	columns []column
	// values holds rows that wait to be written, column by column. grouped counts those of the open row group.
	values  [][]parquet.Value
	grouped int
	// texts holds each column's last, which the next row mostly repeats.
	texts []parquetText
}

type parquetText struct {
	words string
	value parquet.Value
}

// orderedGroup keeps its columns in the table's order, where a parquet.Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func newParquet(out *file, columns []column) sink {
	leaves := map[kind]parquet.Node{
		boolean: parquet.Leaf(parquet.BooleanType), integer: parquet.Int(64), number: parquet.Leaf(parquet.DoubleType),
		text: parquet.Encoded(parquet.String(), &parquet.RLEDictionary),
	}
	root := orderedGroup{Group: parquet.Group{}}
	for _, c := range columns {
		root.Group[c.Name] = parquet.Optional(leaves[c.stored()])
		root.fields = append(root.fields, parquet.Group{c.Name: root.Group[c.Name]}.Fields()[0])
	}
	writer := parquet.NewGenericWriter[any](out, parquet.NewSchema("handeye", root), parquet.Compression(&parquet.Snappy))
	return &parquetSink{out: out, writer: writer, columns: columns, texts: make([]parquetText, len(columns)), values: make([][]parquet.Value, len(columns))}
}

func (p *parquetSink) add(row []any) error {
	for i, cell := range row {
		value := parquet.NullValue().Level(0, 0, i)
		if words, isText := cell.(string); isText && words == p.texts[i].words && words != "" {
			value = p.texts[i].value
		} else if cell != nil {
			if value = parquetValue(cell, p.columns[i].stored()).Level(0, 1, i); isText {
				p.texts[i] = parquetText{words, value}
			}
		}
		p.values[i] = append(p.values[i], value)
	}
	if len(p.values[0]) < rowsPerWrite {
		return nil
	}
	return p.flush()
}

// parquetValue widens a cell to its column's kind.
func parquetValue(cell any, to kind) parquet.Value {
	if words, isText := cell.(string); isText {
		return parquet.ByteArrayValue([]byte(strings.ToValidUTF8(words, "\uFFFD")))
	}
	if to == text {
		return parquet.ByteArrayValue([]byte(sessions.FormatCell(cell, exact)))
	}
	var whole int64
	switch value := cell.(type) {
	case float64:
		return parquet.DoubleValue(value)
	case int64:
		whole = value
	case bool:
		if to == boolean {
			return parquet.BooleanValue(value)
		} else if value {
			whole = 1
		}
	}
	if to == number {
		return parquet.DoubleValue(float64(whole))
	}
	return parquet.Int64Value(whole)
}

func (p *parquetSink) flush() (err error) {
	p.grouped += len(p.values[0])
	for i, writer := range p.writer.ColumnWriters() {
		_, failure := writer.WriteRowValues(p.values[i])
		p.values[i], err = p.values[i][:0], cmp.Or(err, failure)
	}
	if p.grouped >= rowsPerGroup && err == nil {
		p.grouped, err = 0, p.writer.Flush()
	}
	return err
}

func (p *parquetSink) close() error { return cmp.Or(p.flush(), p.writer.Close(), p.out.Close()) }
