package export

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/parquet-go/parquet-go"

	"handeye/sessions"
)

const (
	// rowsPerGroup bounds what each open table holds in memory.
	rowsPerGroup = 1 << 17
	rowsPerWrite = 256
	// rowsPerBatch are enough to be worth handing to another core.
	rowsPerBatch = 8 * rowsPerWrite
)

// parquetSink keeps every float whole and every text as it was typed: nothing opens Parquet as formulas.
type parquetSink struct {
	out     *file
	writer  *parquet.GenericWriter[any]
	columns []parquetColumn
	// held counts the rows that wait to be written, and grouped those of the open row group.
	held, grouped int
	// writing has the writer, grouped, err and the columns' earlier values until it is done.
	writing sync.WaitGroup
	err     error
}

type parquetColumn struct {
	kind            kind
	values, earlier []parquet.Value
	// last is the cell that known stands for, which the next row mostly repeats.
	last        any
	null, known parquet.Value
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
	p := &parquetSink{out: out, writer: writer, columns: make([]parquetColumn, len(columns))}
	for i, c := range columns {
		p.columns[i].kind, p.columns[i].null = c.stored(), parquet.NullValue().Level(0, 0, i)
	}
	return p
}

func (p *parquetSink) add(row []any, numbers ...float64) error {
	for i, cell := range row {
		switch c := &p.columns[i]; cell.(type) {
		case nil:
			c.values = append(c.values, c.null)
		case string, bool, int64:
			if cell != c.last {
				c.last, c.known = cell, parquetValue(cell, c.kind).Level(0, 1, i)
			}
			c.values = append(c.values, c.known)
		default:
			c.values = append(c.values, parquetValue(cell, c.kind).Level(0, 1, i))
		}
	}
	for i, value := range numbers {
		if c := &p.columns[len(row)+i]; math.IsNaN(value) {
			c.values = append(c.values, c.null)
		} else {
			c.values = append(c.values, parquet.DoubleValue(value).Level(0, 1, len(row)+i))
		}
	}
	if p.held++; p.held < rowsPerBatch {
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

// flush has the rows that wait encoded while the next are gathered.
func (p *parquetSink) flush() error {
	if p.writing.Wait(); p.err != nil {
		return p.err
	}
	for i := range p.columns {
		c := &p.columns[i]
		c.values, c.earlier = c.earlier[:0], c.values
	}
	rows := p.held
	p.held = 0
	p.writing.Go(func() { p.err = p.write(rows) })
	return nil
}

func (p *parquetSink) write(rows int) (err error) {
	for i, writer := range p.writer.ColumnWriters() {
		for values := range slices.Chunk(p.columns[i].earlier, rowsPerWrite) {
			_, failure := writer.WriteRowValues(values)
			err = cmp.Or(err, failure)
		}
	}
	if p.grouped += rows; p.grouped >= rowsPerGroup && err == nil {
		p.grouped, err = 0, p.writer.Flush()
	}
	return err
}

func (p *parquetSink) close() error {
	err := p.flush()
	p.writing.Wait()
	return cmp.Or(err, p.err, p.writer.Close(), p.out.Close())
}
